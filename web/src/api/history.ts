import { useQueries, type UseQueryResult } from "@tanstack/react-query";
import { http, type Schemas } from "./client";
import { useSlug } from "./projects";

export type Point = Schemas["Point"];
export type Level = Schemas["LevelOut"];

/** A series with its points and its levels, both oldest first. */
export type History = Schemas["SeriesHistory"] & { levels: Level[] };

async function fetchHistory(project: string, series_id: number, limit: number): Promise<History> {
  const params = { path: { project, series_id }, query: { limit } };
  const [series, levels] = await Promise.all([
    http.GET("/api/v1/projects/{project}/series/{series_id}", { params }),
    http.GET("/api/v1/projects/{project}/series/{series_id}/levels", { params }),
  ]);
  if (!series.data || !levels.data) throw new Error("the server's answer is empty");
  return { ...series.data, levels: levels.data.items.toReversed() };
}

function combine(queries: UseQueryResult<History>[]) {
  const loaded = queries.flatMap(({ data }) => data ?? []);
  return {
    data: loaded.length === queries.length ? loaded : undefined,
    error: queries.find(({ error }) => error)?.error,
  };
}

export function useHistories(ids: number[], limit: number) {
  const project = useSlug();
  const queries = ids.map((id) => ({
    queryKey: ["history", project, id, limit],
    queryFn: () => fetchHistory(project, id, limit),
  }));
  return useQueries({ queries, combine });
}
