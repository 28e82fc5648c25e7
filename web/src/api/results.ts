import { useQuery } from "@tanstack/react-query";
import { saveFile } from "../lib/download";
import { api, http, itemsOf, SLOW, type Schemas } from "./client";
import { useSlug } from "./projects";

export type Result = Schemas["StoredResult"];
export type PublishedFigure = Schemas["PublishedFigure"];
export type Series = Schemas["SeriesOut"];

export const EXPORT_FORMATS = {
  csv: { label: "CSV", suffix: "csv" },
  markdown: { label: "Markdown", suffix: "md" },
  latex: { label: "LaTeX", suffix: "tex" },
} as const;
export type ExportFormat = keyof typeof EXPORT_FORMATS;

/** The API's filters are globs, in which `?` is the nearest thing to a literal `*`. */
export function exactly(name: string): string[] {
  return [name.replaceAll("*", "?")];
}

export function schemesQuery(project: string) {
  const params = { path: { project } };
  return api.queryOptions("get", "/api/v1/projects/{project}/schemes", { params });
}

export function useSchemes() {
  return itemsOf(useQuery(schemesQuery(useSlug())));
}

export function useSeriesOf(scheme: string) {
  const query = { scheme: exactly(scheme), limit: 10_000 };
  const params = { path: { project: useSlug() }, query };
  return itemsOf(api.useQuery("get", "/api/v1/projects/{project}/series", { params }));
}

export function useLatest(scheme: string) {
  const params = { path: { project: useSlug() }, query: { scheme: exactly(scheme) } };
  return itemsOf(api.useQuery("get", "/api/v1/projects/{project}/latest", { params }, SLOW));
}

export function usePublished(scheme: string) {
  const params = { query: { scheme: exactly(scheme) } };
  const options = { refetchInterval: false } as const;
  return itemsOf(api.useQuery("get", "/api/v1/published", { params }, options));
}

export async function exportLatest(project: string, scheme: string, format: ExportFormat) {
  const { data } = await http.GET("/api/v1/projects/{project}/export", {
    params: { path: { project }, query: { scheme: exactly(scheme), format, published: true } },
    parseAs: "blob",
  });
  saveFile(`${scheme}.${EXPORT_FORMATS[format].suffix}`, data ?? new Blob());
}
