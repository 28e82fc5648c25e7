import { expect, test } from "vitest";
import { paretoFront, rank, tiesWith } from "./ranking";

const entry = (value, more = {}) => ({
  impl: `i${value}`,
  testbed: "a",
  metric: "cycles",
  value,
  provenance: "counted",
  ...more,
});

test("metrics and testbeds are ranked apart", () => {
  const entries = [entry(9), entry(5), entry(1, { metric: "ticks" }), entry(2, { testbed: "b" })];
  expect(rank(entries).map(({ best }) => best.value)).toEqual([5, 1, 2]);
});

test("what the figures cannot tell apart is a tie", () => {
  const timed = (value) => entry(value, { spread: { low: value - 3, high: value + 3 } });
  const estimated = (value) => entry(value, { provenance: "estimated" });
  expect([105, 107].map((value) => tiesWith(timed(100), timed(value)))).toEqual([true, false]);
  expect([101, 103].map((value) => tiesWith(estimated(100), estimated(value)))).toEqual([
    true,
    false,
  ]);
  expect(tiesWith(entry(100), entry(101))).toBe(false);
});

test("the Pareto front is exactly the points that nothing beats", () => {
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) % 12;
  const names = (points) => new Set(points.map(({ size, time }) => `${size} ${time}`));
  for (let round = 0; round < 200; round++) {
    const points = Array.from({ length: random() }, () => ({ size: random(), time: random() }));
    const beaten = (p) =>
      points.some((q) => q.size <= p.size && q.time <= p.time && q.size + q.time < p.size + p.time);
    expect(names(paretoFront(points))).toEqual(names(points.filter((p) => !beaten(p))));
  }
});
