import type { Gate } from "../../api/gates";
import { Status } from "../../components/Status";

export function passes({ verdict }: Gate): boolean {
  return verdict === "unchanged" || verdict === "improved";
}

export function GateStatus({ gate }: { gate: Gate }) {
  return <Status state={passes(gate) ? "passed" : (gate.verdict ?? gate.state)} />;
}
