import type { Project } from "../../api/projects";
import type { FormValues } from "../../components/Actions";
import { Checkbox, TextField } from "../../components/Controls";

export function RepositoryFields({ project }: { project?: Project }) {
  return (
    <>
      <TextField
        label="Repository"
        name="repository"
        defaultValue={project?.repository ?? ""}
        placeholder="none: imported figures only"
      />
      <TextField
        label="Branch"
        name="branch"
        defaultValue={project?.branch ?? ""}
        placeholder="the repository's default"
      />
      <Checkbox
        label="Private: reading needs a token"
        name="private"
        defaultChecked={project?.private}
      />
    </>
  );
}

export function repositoryValues(field: FormValues) {
  return {
    repository: field("repository") || null,
    branch: field("branch") || null,
    private: field("private") !== "",
  };
}
