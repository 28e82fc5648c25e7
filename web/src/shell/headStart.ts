import { matchPath } from "react-router";
import { queryClient } from "../api/queryClient";
import { schemesQuery } from "../api/results";
import { PLOTLY_QUERY } from "../charts/loading";

const CHARTED = ["history", "methods"];

/** Starts a view's longest chain of requests before React's first render, instead of after it. */
export function giveHeadStart(path: string): void {
  const { project, view } = matchPath("/p/:project/:view?", path)?.params ?? {};
  if (!project || (view && !CHARTED.includes(view))) return;
  void queryClient.prefetchQuery(schemesQuery(project));
  if (view) void queryClient.prefetchQuery(PLOTLY_QUERY);
}
