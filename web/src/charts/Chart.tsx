import { useQuery } from "@tanstack/react-query";
import type { Data, Layout, PlotlyHTMLElement } from "plotly.js";
import { useEffect, useEffectEvent, useRef } from "react";
import { ErrorNotice, Loading } from "../components/Notice";
import { saveFile } from "../lib/download";
import { SVG_WIDTH } from "./style";

export interface Drawing {
  data: Data[];
  layout: Partial<Layout>;
}

interface Props {
  drawing: Drawing;
  label: string;
  height: number;
  /** Gets the clicked point's `customdata`. */
  onPick?: (key: string) => void;
}

const loadPlotly = async () => (await import("./plotly")).default;

/** Starts the download while a page still waits for its data. */
export function usePlotly() {
  return useQuery({
    queryKey: ["plotly"],
    queryFn: loadPlotly,
    staleTime: "static",
    gcTime: Infinity,
    refetchInterval: false,
  });
}

export function Chart({ drawing, label, height, onPick }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const { data: plotly, error } = usePlotly();
  const pick = useEffectEvent((key: unknown) => {
    if (typeof key === "string") onPick?.(key);
  });

  useEffect(() => {
    if (!plotly || !holder.current) return;
    const config = { responsive: true, displayModeBar: false, showTips: false };
    const layout = { ...drawing.layout, height };
    void plotly
      .react(holder.current, drawing.data, layout, config)
      .then((plot: PlotlyHTMLElement) => {
        plot.removeAllListeners("plotly_click");
        plot.on("plotly_click", (event) => pick(event.points[0]?.customdata));
      });
  }, [plotly, drawing, height]);

  useEffect(() => {
    const element = holder.current;
    return () => {
      if (element) plotly?.purge(element);
    };
  }, [plotly]);

  return (
    <div className="chart" style={{ height }}>
      <div ref={holder} role="img" aria-label={label} />
      {error ? <ErrorNotice error={error} /> : !plotly && <Loading what="the chart" />}
    </div>
  );
}

export async function saveSvg(name: string, drawing: Drawing): Promise<void> {
  const plotly = await loadPlotly();
  const url = await plotly.toImage(drawing, { format: "svg", width: SVG_WIDTH, height: 480 });
  const svg = decodeURIComponent(url.slice(url.indexOf(",") + 1));
  saveFile(`${name}.svg`, new Blob([svg], { type: "image/svg+xml" }));
}
