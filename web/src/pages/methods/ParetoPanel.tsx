import { useMemo } from "react";
import type { Result } from "../../api/results";
import { Chart, saveSvg, type Drawing } from "../../charts/Chart";
import { axis, baseLayout, INK, logarithmic, plain, seriesColour } from "../../charts/style";
import { ActionButton } from "../../components/Actions";
import { PROVENANCES } from "../../components/Figure";
import { Empty } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { formatNumber } from "../../lib/format";
import { metricLabel } from "../../lib/metrics";
import { useTheme, type Theme } from "../../lib/theme";
import { labelSides } from "./labels";
import { paretoFront, type Entry, type Ranking } from "./ranking";

interface Props {
  name: string;
  title: string;
  ranking: Ranking;
  results: Result[];
  size: string;
}

interface Point {
  impl: string;
  size: number;
  time: number;
}

export function ParetoPanel({ name, title, ranking, results, size }: Props) {
  const theme = useTheme();
  const points = useMemo(
    () =>
      results.flatMap(({ impl, testbed, metric, value }) => {
        const speed =
          testbed === ranking.best.testbed && metric === size && ranking.byImpl.get(impl);
        return speed ? [{ impl, size: value, time: speed.value }] : [];
      }),
    [results, ranking, size],
  );
  const drawing = useMemo(
    () => draw(points, ranking.best, size, theme),
    [points, ranking, size, theme],
  );
  if (points.length === 0) {
    return (
      <Panel title={title}>
        <Empty title={`No ${size} on this testbed`}>Choose another one above.</Empty>
      </Panel>
    );
  }
  const front = paretoFront(points)
    .map(({ impl }) => impl)
    .join(", ");
  const save = () => saveSvg(`${name} ${size}`, draw(points, ranking.best, size, "light"));
  return (
    <Panel title={title} actions={<ActionButton action={save}>SVG</ActionButton>}>
      <Chart drawing={drawing} height={340} label={`${title}. On the Pareto front: ${front}`} />
      <p className="padded footer muted">On the Pareto front, smallest first: {front}</p>
    </Panel>
  );
}

function draw(points: Point[], speed: Entry, size: string, theme: Theme): Drawing {
  const front = paretoFront(points);
  const trace = (members: Point[], name: string, color: string) => ({
    type: "scatter" as const,
    name,
    x: members.map((point) => point.size),
    y: members.map((point) => point.time),
    hoverinfo: "text" as const,
    hovertext: members.map(
      (p) =>
        `<b>${plain(p.impl)}</b><br>${formatNumber(p.time)} ${plain(speed.metric)}<br>${formatNumber(p.size)} ${size}`,
    ),
    marker: { color, size: 9, symbol: PROVENANCES[speed.provenance].symbol },
    cliponaxis: false,
  });
  const rest = points.filter((point) => !front.includes(point));
  const colour = seriesColour(theme, 0);
  const sides = labelSides(front, points);
  return {
    data: [
      {
        ...trace(rest, "others", INK[theme].muted),
        mode: "markers",
      },
      {
        ...trace(front, "Pareto front", colour),
        mode: "text+lines+markers",
        text: front.map(({ impl }, index) => (sides[index] ? plain(impl) : "")),
        // Plotly takes one for each point, which its types do not know.
        textposition: sides.map((side) => side ?? "middle left") as unknown as "middle left",
        line: { color: colour, width: 1.5, shape: "hv" },
      },
    ],
    layout: {
      ...baseLayout(
        theme,
        points.map(({ time }) => time),
      ),
      showlegend: true,
      xaxis: { ...axis(theme, size), rangemode: "tozero" },
      yaxis: {
        ...axis(theme, `${metricLabel(speed)}, ${speed.provenance} on ${speed.testbed}`),
        automargin: true,
        ...logarithmic(points.map(({ time }) => time)),
      },
    },
  };
}
