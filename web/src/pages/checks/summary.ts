export type Statuses = Record<string, "pass" | "fail" | "unavailable">;
export type Summary = Statuses[string] | "not run";

const CONSTANT_TIME = "constant-time";

/** Every check but constant time, as one. It passes only if the known answers were checked. */
export function correctness(statuses: Statuses): Summary {
  const others = Object.entries(statuses).filter(([check]) => check !== CONSTANT_TIME);
  return others.some(([, status]) => status === "fail") ? "fail" : (statuses.kat ?? "not run");
}

export function constantTime(statuses: Statuses): Summary {
  return statuses[CONSTANT_TIME] ?? "not run";
}
