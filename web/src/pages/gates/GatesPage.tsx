import { useGates, type Gate } from "../../api/gates";
import { Ago } from "../../components/Ago";
import { DataTable, type Column } from "../../components/DataTable";
import { CommitLink, PageLink } from "../../components/Links";
import { Await, Empty } from "../../components/Notice";
import { PageHeader } from "../../components/PageHeader";
import { Pager, useCursor } from "../../components/Pager";
import { GateStatus, tally } from "./GateStatus";

const COLUMNS: Column<Gate>[] = [
  { heading: "Gate", cell: ({ id }) => <PageLink to={`gates/${id}`}>#{id}</PageLink> },
  { heading: "Verdict", cell: (gate) => <GateStatus gate={gate} /> },
  { heading: "Summary", cell: tally, className: "elastic" },
  { heading: "Ref", cell: ({ ref }) => ref, className: "nowrap wide-only" },
  {
    heading: "Base",
    cell: ({ base }) => base && <CommitLink sha={base} />,
    className: "wide-only",
  },
  { heading: "Head", cell: ({ head }) => head && <CommitLink sha={head} /> },
  {
    heading: "When",
    cell: ({ created_at }) => <Ago time={created_at} />,
    className: "numeric wide-only",
  },
];

export function GatesPage() {
  const gates = useGates({ limit: 40, cursor: useCursor() });
  return (
    <>
      <PageHeader title="Gates" detail="Each change against its merge base" />
      <div className="panel">
        <Await query={gates} what="gates">
          {({ items, next }) =>
            items.length === 0 ? (
              <Empty title="No gates yet">
                Run <code>ringbench gate</code> in CI, or start one from{" "}
                <PageLink to="compare">Compare</PageLink>.
              </Empty>
            ) : (
              <>
                <DataTable label="Gates" columns={COLUMNS} rows={items} rowKey={({ id }) => id} />
                <Pager next={next} />
              </>
            )
          }
        </Await>
      </div>
    </>
  );
}
