import { expect, test } from "vitest";
import { distinct } from "./collections";

test("names sort by their numbers, whatever their case", () => {
  const names = ["c-ntt", "c-tmvp4", "ML-KEM-768", "ML-KEM-1024", "sntrup761", "sntrup1013"];
  expect(distinct([...names, ...names].reverse())).toEqual(names);
});
