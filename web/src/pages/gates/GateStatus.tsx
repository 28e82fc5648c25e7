import type { Gate } from "../../api/gates";
import { Status } from "../../components/Status";

function passes({ verdict }: Gate): boolean {
  return verdict === "unchanged" || verdict === "improved";
}

export function GateStatus({ gate }: { gate: Gate }) {
  return <Status state={passes(gate) ? "passed" : (gate.verdict ?? gate.state)} />;
}

/** The summary without the verdict that it starts with, for use beside `GateStatus`. */
export function tally({ summary, verdict }: Gate): string {
  return summary.replace(`${verdict}: `, "");
}
