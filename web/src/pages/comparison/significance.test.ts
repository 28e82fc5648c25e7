import { expect, test } from "vitest";
import { bySignificance } from "./significance";

test("proven changes come first, by the nearer end of their interval", () => {
  const ordered = [
    { verdict: "regressed", ratio: 1.1 },
    { verdict: "regressed", ratio: 1.3, low: 1.04, high: 1.6 },
    { verdict: "improved", ratio: 0.5 },
    { verdict: "improved", ratio: 0.9 },
    { verdict: "inconclusive", ratio: 3 },
    { verdict: "unchanged", ratio: 1.001 },
  ];
  expect([...ordered].reverse().sort(bySignificance)).toEqual(ordered);
});
