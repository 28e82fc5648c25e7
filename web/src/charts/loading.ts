import { useQuery } from "@tanstack/react-query";

export const loadPlotly = async () => (await import("./plotly")).default;

export const PLOTLY_QUERY = {
  queryKey: ["plotly"],
  queryFn: loadPlotly,
  staleTime: "static",
  gcTime: Infinity,
  refetchInterval: false,
} as const;

/** Starts the download while a page still waits for its data. */
export function usePlotly() {
  return useQuery(PLOTLY_QUERY);
}
