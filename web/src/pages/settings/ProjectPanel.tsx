import { changeProject, syncProject, type Project } from "../../api/projects";
import { ActionButton, ActionForm, type FormValues } from "../../components/Actions";
import { Ago } from "../../components/Ago";
import { Checkbox, SelectField, TextField } from "../../components/Controls";
import { Panel } from "../../components/Panel";
import { RepositoryFields, repositoryValues } from "./RepositoryFields";

const GLOBS = { schemes: "Schemes", impls: "Impls", operations: "Operations", targets: "Targets" };
const FULL_CHECKS = ["native", "always", "never"] as const;

export function ProjectPanel({ project }: { project: Project }) {
  const { slug, settings } = project;
  function save(field: FormValues) {
    const globs = Object.keys(GLOBS).map((name) => [
      name,
      field(name)
        .split(/[\s,]+/)
        .filter(Boolean),
    ]);
    return changeProject(slug, {
      ...repositoryValues(field),
      settings: {
        ...Object.fromEntries(globs),
        depth: Number(field("depth")),
        full_checks: field("full_checks"),
        constant_time: field("constant_time") !== "",
      },
    });
  }
  const fetching = project.repository && (
    <>
      <span className="muted">
        fetched <Ago time={project.synced_at} />
      </span>
      <ActionButton action={() => syncProject(slug)}>Fetch now</ActionButton>
    </>
  );
  return (
    <Panel title={`Project ${slug}`} actions={fetching}>
      <div className="stack tight padded">
        {project.sync_error && <p className="toned tone-bad">{project.sync_error}</p>}
        <ActionForm
          label="Project settings"
          buttons={["Save"]}
          action={save}
          success={() => "Saved."}
        >
          <RepositoryFields project={project} />
          {Object.entries(GLOBS).map(([name, label]) => (
            <TextField
              key={name}
              label={label}
              name={name}
              defaultValue={settings[name as keyof typeof GLOBS]?.join(" ")}
              placeholder="all; or globs with spaces between them"
            />
          ))}
          <TextField
            label="Newest commits to measure"
            name="depth"
            type="number"
            min={0}
            required
            defaultValue={settings.depth}
          />
          <SelectField
            label="Full checks"
            name="full_checks"
            options={FULL_CHECKS}
            defaultValue={settings.full_checks}
          />
          <Checkbox
            label="Check constant time"
            name="constant_time"
            defaultChecked={settings.constant_time}
          />
        </ActionForm>
      </div>
    </Panel>
  );
}
