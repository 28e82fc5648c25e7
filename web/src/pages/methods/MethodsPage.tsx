import type { ReactNode } from "react";
import { useTestbeds, type Testbed } from "../../api/fleet";
import { useSlug } from "../../api/projects";
import {
  EXPORT_FORMATS,
  exportLatest,
  useLatest,
  usePublished,
  type ExportFormat,
  type PublishedFigure,
  type Result,
} from "../../api/results";
import { usePlotly } from "../../charts/loading";
import { ActionButton } from "../../components/Actions";
import { Segments, Select } from "../../components/Controls";
import { ProvenanceKey } from "../../components/Figure";
import { Await, Empty } from "../../components/Notice";
import { PageHeader } from "../../components/PageHeader";
import { Panel } from "../../components/Panel";
import { SchemeChoice } from "../../components/SchemeChoice";
import { byName, distinct, groupBy } from "../../lib/collections";
import { choose, isSpeed, USUAL_OPERATIONS } from "../../lib/metrics";
import { useUrlParam } from "../../lib/urlState";
import { ParetoPanel } from "./ParetoPanel";
import { rank, type Ranking } from "./ranking";
import { RankingTable } from "./RankingTable";

export function MethodsPage() {
  usePlotly();
  return (
    <>
      <PageHeader
        title="Methods"
        detail="Which method wins on which processor, at each testbed's newest commit"
      />
      <SchemeChoice>
        {(scheme, select) => <Methods scheme={scheme} schemeSelect={select} />}
      </SchemeChoice>
    </>
  );
}

function Methods({ scheme, schemeSelect }: { scheme: string; schemeSelect: ReactNode }) {
  const project = useSlug();
  const latest = useLatest(scheme);
  const { data: published = [] } = usePublished(scheme);
  const [wanted, setWanted] = useUrlParam("op");
  const operations = distinct((latest.data ?? []).filter(isSpeed).map((r) => r.operation));
  const operation = choose(operations, wanted, USUAL_OPERATIONS);
  const chosen = (figure: { operation: string }) => figure.operation === operation;
  return (
    <>
      <div className="row spread">
        <div className="row">
          {schemeSelect}
          {operation && (
            <Segments
              label="Operation"
              value={operation}
              options={operations}
              onChange={setWanted}
            />
          )}
        </div>
        <div className="row" role="group" aria-label="Export">
          <span className="muted">Export</span>
          {Object.entries(EXPORT_FORMATS).map(([format, { label }]) => (
            <ActionButton
              key={format}
              action={() => exportLatest(project, scheme, format as ExportFormat)}
            >
              {label}
            </ActionButton>
          ))}
        </div>
      </div>
      <Await query={latest} what="figures">
        {(results) =>
          operation ? (
            <Standings
              name={`${scheme} ${operation}`}
              results={results.filter(chosen)}
              published={published.filter(chosen)}
            />
          ) : (
            <Empty title="No speed figures at the newest commit">
              Choose another scheme, or see under Checks whether this one failed.
            </Empty>
          )
        }
      </Await>
    </>
  );
}

interface StandingsProps {
  name: string;
  results: Result[];
  published: PublishedFigure[];
}

function Standings({ name, results, published }: StandingsProps) {
  const { data: testbeds = [] } = useTestbeds();
  const [wanted, setWanted] = useUrlParam("on");
  const ours = rank(results.filter(isSpeed));
  const columns = byProcessor([...ours, ...rank(published.filter(isSpeed))], testbeds, published);
  const keys = distinct(ours.map(({ key }) => key));
  const plotted = ours.find(({ key }) => key === choose(keys, wanted));
  const select = plotted && (
    <Select label="On" value={plotted.key} options={keys} onChange={setWanted} />
  );
  return (
    <>
      <Panel title={name}>
        <RankingTable rankings={columns} />
        <div className="stack tight padded footer">
          <ProvenanceKey />
          {[...groupBy(published, ({ paper }) => paper)].map(([paper, figures]) => (
            <p key={paper} className="muted key-entry">
              {distinct(figures.map(({ testbed }) => testbed)).join(", ")}: from “{paper}”
              {figures.some(({ rounded }) => rounded) && ", in thousands"}.
            </p>
          ))}
          <p className="muted key-entry">
            A factor is against the best in its column. Timed figures were taken one after another.
            To settle a close race, interleave the two with <code>ringbench versus</code>.
          </p>
        </div>
      </Panel>
      {plotted && (
        <>
          <div className="row">{select}</div>
          <div className="columns">
            <ParetoPanel
              name={name}
              ranking={plotted}
              results={results}
              size="stack-bytes"
              title="Speed against stack"
            />
            <ParetoPanel
              name={name}
              ranking={plotted}
              results={results}
              size="code-bytes"
              title="Speed against code size"
            />
          </div>
        </>
      )}
    </>
  );
}

/** Puts each paper's figures beside ours for the same instruction set. */
function byProcessor(rankings: Ranking[], testbeds: Testbed[], published: PublishedFigure[]) {
  const isas = new Map([
    ...testbeds.map(({ name, isa }) => [name, isa] as const),
    ...published.map(({ testbed, isa }) => [testbed, isa] as const),
  ]);
  const isa = ({ best }: Ranking) => isas.get(best.testbed) ?? "";
  const isPublished = ({ best }: Ranking) => Number(best.provenance === "published");
  return rankings.toSorted(
    (a, b) => byName(isa(b), isa(a)) || isPublished(a) - isPublished(b) || byName(a.key, b.key),
  );
}
