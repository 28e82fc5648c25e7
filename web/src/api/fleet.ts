import { api, http, itemsOf, SLOW, type Schemas } from "./client";
import { useSlug } from "./projects";

export type Runner = Schemas["RunnerOut"];
export type Testbed = Schemas["TestbedOut"];

const ALL = { limit: 1000 };

export function useRunners() {
  const params = { path: { project: useSlug() }, query: ALL };
  return itemsOf(api.useQuery("get", "/api/v1/projects/{project}/runners", { params }));
}

export function useTestbeds() {
  const params = { path: { project: useSlug() }, query: ALL };
  return itemsOf(api.useQuery("get", "/api/v1/projects/{project}/testbeds", { params }, SLOW));
}

export function pauseRunner(runner_id: number, paused: boolean) {
  const params = { path: { runner_id } };
  return http.PATCH("/api/v1/runners/{runner_id}", { params, body: { paused } });
}

export function removeRunner(runner_id: number) {
  return http.DELETE("/api/v1/runners/{runner_id}", { params: { path: { runner_id } } });
}
