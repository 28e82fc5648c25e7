import { Navigate } from "react-router";
import { useMe } from "../api/access";
import { useProjects } from "../api/projects";
import { projectPath, SignInLink } from "../components/Links";
import { Await, Empty } from "../components/Notice";
import { PageHeader } from "../components/PageHeader";
import { NewProject } from "./settings/NewProject";

export function HomePage() {
  const me = useMe();
  return (
    <Await query={useProjects()} what="projects">
      {([first]) =>
        first ? (
          <Navigate to={projectPath(first.slug)} replace />
        ) : (
          <>
            <PageHeader title="Projects" />
            {me?.role === "admin" ? (
              <NewProject />
            ) : (
              <Empty title="No public projects">
                <SignInLink /> to see a private project or, as an admin, to create one.
              </Empty>
            )}
          </>
        )
      }
    </Await>
  );
}
