import type { Comparison } from "../../api/gates";
import { Panel } from "../../components/Panel";
import { CheckList } from "../checks/CheckList";

export function ComparedChecks({ comparison: { checks = [] } }: { comparison: Comparison }) {
  const shown = checks
    .filter(({ head, verdict }) => head === "fail" || verdict === "inconclusive")
    .map(({ head, base, detail, log = "", ...check }) => ({
      ...check,
      status: head,
      log,
      detail: [detail, `at the base: ${base ?? "not run"}`].filter(Boolean).join(" · "),
    }));
  if (shown.length === 0) return null;
  return (
    <Panel title="Checks that do not pass">
      <CheckList checks={shown} />
    </Panel>
  );
}
