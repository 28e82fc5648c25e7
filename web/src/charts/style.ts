import type { Layout, LayoutAxis } from "plotly.js";
import { formatNumber } from "../lib/format";
import type { Theme } from "../lib/theme";

export const SVG_WIDTH = 900;
const [TITLE_PIXELS, DIGIT_PIXELS, LEAST_LABEL_LENGTH] = [36, 7.5, 6];

/** Plotly writes colours into SVG attributes, which cannot use the style sheet's variables. */
export const INK = {
  light: {
    text: "#171c24",
    muted: "#566070",
    grid: "#e8ebef",
    surface: "#ffffff",
    bad: "#a83400",
    better: "#0b5cad",
  },
  dark: {
    text: "#e6eaf0",
    muted: "#9ca7b6",
    grid: "#262e39",
    surface: "#161b22",
    bad: "#ffa06b",
    better: "#7dbcff",
  },
} as const;

// Okabe and Ito's palette for colour-blind readers, shaded for each background.
const COLOURS = {
  light: ["#0072b2", "#d55e00", "#009e73", "#b5559a", "#b07c00", "#3a9fd6", "#444b55", "#7a5cc7"],
  dark: ["#56b4e9", "#f08a3c", "#2fc49b", "#dd93bf", "#e6c229", "#8f9cff", "#c9d1dc", "#b394f5"],
} as const;

export function seriesColour(theme: Theme, index: number): string {
  return COLOURS[theme][index % COLOURS[theme].length] ?? INK[theme].text;
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** Plotly reads a subset of HTML in every label. */
export function plain(text: string): string {
  return text.replace(/[&<>]/g, (sign) => ENTITIES[sign] ?? sign);
}

export function axis(theme: Theme, title: string): Partial<LayoutAxis> {
  const { grid, muted } = INK[theme];
  return {
    title: { text: plain(title), standoff: 10, font: { size: 12 } },
    color: muted,
    gridcolor: grid,
    linecolor: grid,
    zerolinecolor: muted,
    zeroline: false,
    // The margins have room for the labels, and measuring each one is slow.
    ticklabeloverflow: "allow",
    exponentformat: "none",
    separatethousands: true,
  };
}

/** `values` are those of the upright axis. If its labels overflow, Plotly draws everything twice. */
export function baseLayout(theme: Theme, values: number[]): Partial<Layout> {
  const largest = values.reduce((a, b) => Math.max(a, b), 0);
  const digits = Math.max(LEAST_LABEL_LENGTH, formatNumber(2 * largest).length);
  const { text, surface, muted } = INK[theme];
  const family = "Inter, system-ui, Helvetica, Arial, sans-serif";
  return {
    paper_bgcolor: surface,
    plot_bgcolor: surface,
    font: { family, size: 12, color: text },
    margin: { l: TITLE_PIXELS + digits * DIGIT_PIXELS, r: 44, t: 36, b: 52 },
    hovermode: "closest",
    hoverlabel: {
      align: "left",
      bgcolor: surface,
      bordercolor: muted,
      font: { family, color: text },
    },
    legend: { orientation: "h", x: 0, y: 1.04, yanchor: "bottom" },
  };
}

/** A logarithmic axis whose ticks are all written out in full. */
export function logarithmic(values: number[]): Partial<LayoutAxis> {
  const span = Math.max(...values) / Math.min(...values);
  return { type: "log", tickformat: ",~r", dtick: span > 1000 ? 1 : span > 8 ? "D2" : undefined };
}
