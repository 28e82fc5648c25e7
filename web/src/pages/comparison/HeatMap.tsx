import type { CSSProperties } from "react";
import type { CaseComparison } from "../../api/gates";
import { DataTable, type Column } from "../../components/DataTable";
import { PathName } from "../../components/PathName";
import { lookOf } from "../../components/Status";
import { distinct, groupBy } from "../../lib/collections";
import { caseName, formatChange } from "../../lib/format";
import { useUrlState } from "../../lib/urlState";
import { certainChange, groupOf, keyOf } from "./significance";

const HOTTEST = Math.log(1.25);

type Row = [name: string, findings: CaseComparison[]];

interface Props {
  /** All of them, most significant first. */
  cases: CaseComparison[];
  names: Set<string>;
}

/** The named cases by testbed. A cell shows its most significant metric. */
export function HeatMap({ cases, names }: Props) {
  const shown = cases.filter((finding) => names.has(caseName(finding)));
  const columns: Column<Row>[] = [
    { heading: "Case", cell: ([name]) => <PathName name={name} />, className: "sticky case-name" },
    ...distinct(shown.map(({ testbed }) => testbed)).map((testbed) => ({
      heading: testbed,
      className: "centred",
      cell: ([, findings]: Row) => {
        const finding = findings.find((finding) => finding.testbed === testbed);
        return finding && <Cell finding={finding} />;
      },
    })),
  ];
  return (
    <DataTable
      label="Heat map of cases by testbed"
      className="heat"
      columns={columns}
      rows={[...groupBy(shown, caseName)]}
      rowKey={([name]) => name}
      pageSize={12}
    />
  );
}

function Cell({ finding }: { finding: CaseComparison }) {
  const [, update] = useUrlState();
  const { verdict, ratio, metric } = finding;
  const [tone, sign] = lookOf(verdict);
  const heat = 25 + 75 * Math.min(1, certainChange(finding) / HOTTEST);
  return (
    <button
      className={`heat-cell tone-${tone}`}
      style={{ "--heat": `${heat}%` } as CSSProperties}
      title={verdict}
      onClick={() => update({ case: keyOf(finding), show: groupOf(finding) })}
    >
      <span role="img" aria-label={verdict}>
        {sign}
      </span>{" "}
      {ratio == null ? verdict : formatChange(ratio)} <small>{metric}</small>
    </button>
  );
}
