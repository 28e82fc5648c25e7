import type { CaseComparison } from "../../api/gates";
import { lookOf } from "../../components/Status";
import { formatChange } from "../../lib/format";

export function Change({
  finding: { ratio, verdict },
}: {
  finding: Pick<CaseComparison, "ratio" | "verdict">;
}) {
  if (ratio == null) return <span className="muted">–</span>;
  const proven = verdict === "regressed" || verdict === "improved";
  return (
    <span className={proven ? `toned tone-${lookOf(verdict)[0]}` : "muted"}>
      {formatChange(ratio)}
    </span>
  );
}
