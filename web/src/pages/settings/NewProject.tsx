import { useNavigate } from "react-router";
import { createProject } from "../../api/projects";
import { ActionForm, type FormValues } from "../../components/Actions";
import { TextField } from "../../components/Controls";
import { projectPath } from "../../components/Links";
import { Panel } from "../../components/Panel";
import { RepositoryFields, repositoryValues } from "./RepositoryFields";

export function NewProject() {
  const navigate = useNavigate();
  async function create(field: FormValues) {
    await createProject({ slug: field("slug"), ...repositoryValues(field) });
    await navigate(projectPath(field("slug")));
  }
  return (
    <Panel title="New project">
      <div className="padded">
        <ActionForm label="Create a project" buttons={["Create project"]} action={create}>
          <TextField
            label="Name"
            name="slug"
            required
            placeholder="lower-case letters, digits and hyphens"
          />
          <RepositoryFields />
        </ActionForm>
      </div>
    </Panel>
  );
}
