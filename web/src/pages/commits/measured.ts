import type { Commit } from "../../api/commits";

export function hasFigures({ imported, runs }: Commit): boolean {
  return imported || runs.some(({ state }) => state === "done");
}
