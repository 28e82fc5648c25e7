import { api, itemsOf, SLOW, type Schemas } from "./client";
import { useSlug } from "./projects";
import { exactly } from "./results";

export type Check = Schemas["CheckOut"];
export type CheckMatrix = Schemas["CheckMatrix"];

export function useCheckMatrix(commit?: string) {
  const params = { path: { project: useSlug() }, query: { commit } };
  return api.useQuery("get", "/api/v1/projects/{project}/check-matrix", { params }, SLOW);
}

export function useChecksOf(commit: string, scheme: string, impl: string, testbed: string) {
  const query = { commit, scheme: exactly(scheme), impl: exactly(impl), testbed: [testbed] };
  const params = { path: { project: useSlug() }, query };
  return itemsOf(api.useQuery("get", "/api/v1/projects/{project}/checks", { params }));
}

export function useFailedChecks(commit: string) {
  const query = { commit, status: "fail", limit: 200 } as const;
  const params = { path: { project: useSlug() }, query };
  return api.useQuery("get", "/api/v1/projects/{project}/checks", { params });
}
