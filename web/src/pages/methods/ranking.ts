import type { Provenance } from "../../components/Figure";
import { groupBy } from "../../lib/collections";

export interface Entry {
  impl: string;
  testbed: string;
  metric: string;
  unit: string;
  value: number;
  provenance: Provenance;
  spread?: { low: number; high: number } | null;
  note?: string | null;
  series?: number;
  commit?: string | null;
}

/** One operation's figures in one metric on one processor, fastest first. */
export interface Ranking {
  key: string;
  best: Entry;
  entries: Entry[];
  byImpl: Map<string, Entry>;
}

// The timing model is good to about this much, so closer estimates have no winner.
const MODEL_ERROR = 0.02;

export function rank(entries: Entry[]): Ranking[] {
  const groups = groupBy(entries, (entry) => `${entry.testbed} · ${entry.metric}`);
  return [...groups].map(([key, group]) => {
    group.sort((a, b) => a.value - b.value);
    return { key, best: group[0], entries: group, byImpl: new Map(group.map((e) => [e.impl, e])) };
  });
}

/** Whether the figures cannot tell this entry from the best one. */
export function tiesWith(best: Entry, entry: Entry): boolean {
  if (entry.provenance === "estimated") return entry.value <= best.value * (1 + MODEL_ERROR);
  return (entry.spread?.low ?? entry.value) <= (best.spread?.high ?? best.value);
}

/** The points that no other matches or beats in both, by increasing size. */
export function paretoFront<Point extends { size: number; time: number }>(
  points: Point[],
): Point[] {
  const front: Point[] = [];
  for (const point of [...points].sort((a, b) => a.size - b.size || a.time - b.time)) {
    if (point.time < (front.at(-1)?.time ?? Infinity)) front.push(point);
  }
  return front;
}
