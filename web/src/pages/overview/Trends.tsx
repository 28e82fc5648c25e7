import type { ReactNode } from "react";
import { useHistories, type History } from "../../api/history";
import { useSeriesOf, type Series } from "../../api/results";
import { DataTable, hiddenHeading, type Column } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { PageLink } from "../../components/Links";
import { Await } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { SchemeChoice } from "../../components/SchemeChoice";
import { metricLabel } from "../../lib/metrics";
import { narrow, suggested } from "../history/selection";

const POINTS = 40;
const LEAST_POINTS = 8;
const SHOWN_SERIES = 5;
const [WIDTH, HEIGHT, INSET] = [150, 22, 3];
// Without a least range, a flat series' noise would fill the picture.
const LEAST_RANGE = 0.05;

const COLUMNS: Column<History>[] = [
  {
    heading: "Impl",
    cell: ({ id, impl }) => <PageLink to={`history?series=${id}`}>{impl}</PageLink>,
    className: "nowrap",
  },
  {
    heading: hiddenHeading("Recent commits"),
    cell: (history) => <Sparkline history={history} />,
    className: "numeric",
  },
  {
    heading: "Latest",
    className: "numeric",
    cell: ({ points }) => (
      <Figure value={points.at(-1)?.value} provenance={points.at(-1)?.provenance} />
    ),
  },
];

export function Trends() {
  return (
    <Panel title="Trends" actions={<PageLink to="history">Full history</PageLink>}>
      <SchemeChoice>
        {(scheme, select) => <SchemeTrends scheme={scheme} select={select} />}
      </SchemeChoice>
    </Panel>
  );
}

function SchemeTrends({ scheme, select }: { scheme: string; select: ReactNode }) {
  return (
    <Await query={useSeriesOf(scheme)} what="series">
      {(all) => {
        const series = suggested(narrow(all, new URLSearchParams()).series).slice(0, SHOWN_SERIES);
        const [first] = series;
        return (
          <>
            <div className="row spread padded">
              {select}
              {first && (
                <span className="muted">
                  {first.operation}, {metricLabel(first)} on {first.testbed}
                </span>
              )}
            </div>
            <TrendTable series={series} />
          </>
        );
      }}
    </Await>
  );
}

function TrendTable({ series }: { series: Series[] }) {
  const histories = useHistories(
    series.map(({ id }) => id),
    POINTS,
  );
  return (
    <Await query={histories} what="history">
      {(rows) => (
        <DataTable
          label="Recent figures"
          className="trends"
          columns={COLUMNS}
          rows={rows}
          rowKey={({ id }) => id}
        />
      )}
    </Await>
  );
}

function Sparkline({ history: { points, impl } }: { history: History }) {
  const values = points.map(({ value }) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const range = Math.max(high - low, high * LEAST_RANGE) || 1;
  const step = (WIDTH - 2 * INSET) / Math.max(LEAST_POINTS, values.length);
  const places = values.map((value, index) => [
    WIDTH - INSET - (values.length - 1 - index) * step,
    HEIGHT / 2 - ((value - (low + high) / 2) / range) * (HEIGHT - 2 * INSET),
  ]);
  const [x, y] = places.at(-1) ?? [];
  return (
    <svg
      className="sparkline"
      width={WIDTH}
      height={HEIGHT}
      role="img"
      aria-label={`${impl} over ${values.length} commits`}
    >
      <polyline points={places.join(" ")} />
      {x !== undefined && <circle cx={x} cy={y} r={2.5} />}
    </svg>
  );
}
