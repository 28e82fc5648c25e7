import { expect, test } from "vitest";
import { constantTime, correctness } from "./summary";

test.each([
  [{ build: "pass", kat: "pass", "constant-time": "fail" }, "pass", "fail"],
  [{ kat: "pass", product: "fail", "constant-time": "unavailable" }, "fail", "unavailable"],
  [{ build: "pass" }, "not run", "not run"],
  [{ skipped: "unavailable" }, "not run", "not run"],
])("%j is %s and %s", (statuses, answers, time) => {
  expect([correctness(statuses), constantTime(statuses)]).toEqual([answers, time]);
});
