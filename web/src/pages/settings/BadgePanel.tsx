import type { Project } from "../../api/projects";
import { projectPath } from "../../components/Links";
import { Log } from "../../components/Log";
import { Empty } from "../../components/Notice";
import { Panel } from "../../components/Panel";

export function BadgePanel({ project }: { project: Project }) {
  const image = `${location.origin}/api/v1/projects/${project.slug}/badge.svg`;
  const markdown = `[![Ringbench](${image})](${location.origin}${projectPath(project.slug)})`;
  return (
    <Panel title="Status badge">
      {project.private ? (
        <Empty title="A README cannot send a token">
          Make the project public to show its badge.
        </Empty>
      ) : (
        <div className="stack tight padded">
          <img src={image} alt="This project's status badge" height={20} />
          <Log label="Markdown for the badge" text={markdown} />
        </div>
      )}
    </Panel>
  );
}
