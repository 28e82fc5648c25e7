import { DataTable, type Column } from "../../components/DataTable";
import { Figure, ProvenanceLabel } from "../../components/Figure";
import { PageLink } from "../../components/Links";
import { distinct } from "../../lib/collections";
import { shortSha } from "../../lib/format";
import { metricLabel } from "../../lib/metrics";
import { tiesWith, type Ranking } from "./ranking";

export function RankingTable({ rankings }: { rankings: Ranking[] }) {
  const impls = distinct(rankings.flatMap(({ entries }) => entries.map(({ impl }) => impl)));
  const columns: Column<string>[] = [
    { heading: "Impl", cell: (impl) => impl, className: "nowrap sticky" },
    ...rankings.map((ranking) => ({
      heading: <Heading ranking={ranking} />,
      cell: (impl: string) => <Standing ranking={ranking} impl={impl} />,
      className: ranking.best.provenance === "published" ? "standing from-paper" : "standing",
    })),
  ];
  return (
    <DataTable
      label="Methods by processor"
      columns={columns}
      rows={impls}
      rowKey={(impl) => impl}
    />
  );
}

function Heading({ ranking: { best } }: { ranking: Ranking }) {
  return (
    <div title={best.commit ? `at ${shortSha(best.commit)}` : undefined}>
      <div className="processor">{best.testbed}</div>
      <div>{metricLabel(best)}</div>
      <ProvenanceLabel provenance={best.provenance} />
    </div>
  );
}

function Standing({ ranking, impl }: { ranking: Ranking; impl: string }) {
  const { best, entries, byImpl } = ranking;
  const entry = byImpl.get(impl);
  if (!entry) return null;
  const leads = entries.length > 1 && tiesWith(best, entry);
  const tied = entries[1] && tiesWith(best, entries[1]);
  const factor = entry.value / best.value;
  const figure = <Figure value={entry.value} provenance={entry.provenance} note={entry.note} />;
  return (
    <span className={leads ? "place leading" : "place"}>
      <small>
        {leads
          ? tied
            ? "tie"
            : "best"
          : entry !== best && `${factor.toFixed(factor < 10 ? 2 : 0)}×`}
      </small>
      {entry.series ? <PageLink to={`history?series=${entry.series}`}>{figure}</PageLink> : figure}
    </span>
  );
}
