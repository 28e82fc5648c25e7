import { api, http, LIVE, type Schemas } from "./client";
import { useSlug } from "./projects";

export type Job = Schemas["JobOut"];
export type JobAction = "approve" | "rerun" | "cancel";

export const WAITING: Job["state"][] = ["awaiting-approval", "queued"];
export const FINISHED: Job["state"][] = ["done", "failed", "cancelled"];

export function useJobs(state: Job["state"][], limit: number) {
  const params = { path: { project: useSlug() }, query: { state, limit } };
  return api.useQuery("get", "/api/v1/projects/{project}/jobs", { params }, LIVE);
}

export function useJob(job_id: number) {
  const params = { path: { project: useSlug(), job_id } };
  return api.useQuery("get", "/api/v1/projects/{project}/jobs/{job_id}", { params }, LIVE);
}

export function actOnJob(project: string, job_id: number, action: JobAction) {
  const params = { path: { project, job_id } };
  return http.POST(`/api/v1/projects/{project}/jobs/{job_id}/${action}`, { params });
}

export function measureCommit(project: string, commit: string) {
  const params = { path: { project } };
  return http.POST("/api/v1/projects/{project}/jobs", { params, body: { commit } });
}
