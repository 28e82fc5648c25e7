import { expect, test } from "vitest";
import { formatChange, formatDuration, formatNumber } from "./format";

test.each([
  [1, "0%"],
  [1.00001, "+<0.01%"],
  [0.9977, "−0.23%"],
  [1.052, "+5.2%"],
  [3.5, "+250%"],
])("a ratio of %f reads %s", (ratio, text) => expect(formatChange(ratio)).toBe(text));

test("large figures keep every digit", () => {
  expect([138514606, 7100.5, 0.12345].map(formatNumber)).toEqual([
    "138,514,606",
    "7,101",
    "0.1235",
  ]);
});

test("a duration takes its largest unit", () => {
  expect([-3, 59, 60, 7300, 86400].map(formatDuration)).toEqual([
    "0 s",
    "59 s",
    "1 min",
    "2 h",
    "1 d",
  ]);
});
