import { expect, test } from "vitest";
import { labelSides } from "./labels";

test("labels of points that nearly coincide take different sides, the fastest first", () => {
  const front = [
    { size: 100, time: 9000 },
    { size: 990, time: 102 },
    { size: 995, time: 101 },
    { size: 1000, time: 100 },
  ];
  expect(labelSides(front, front)).toEqual(["top right", null, "top right", "middle left"]);
});
