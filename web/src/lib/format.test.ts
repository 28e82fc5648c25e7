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
  expect([138514606, 7100.5, 0.12346].map(formatNumber)).toEqual([
    "138,514,606",
    "7,101",
    "0.1235",
  ]);
});

test("figures read as Intl would write them", () => {
  const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
  const fine = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 });
  const sweep = Array.from({ length: 500 }, (_, step) => 1e-5 * (-1.1) ** step);
  for (const value of [0, 999.96, 1000, 999999.5, ...sweep]) {
    expect(formatNumber(value)).toBe((Math.abs(value) >= 1000 ? whole : fine).format(value));
  }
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
