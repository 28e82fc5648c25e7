interface Place {
  size: number;
  time: number;
}

const SIDES = ["middle left", "top right"] as const;
type Side = (typeof SIDES)[number];

// A label's extent, as shares of the plot's width and height.
const [LABEL_WIDTH, LABEL_HEIGHT] = [0.25, 0.06];

/** For each point of the front, a side on which its name covers no other; null if none is free. */
export function labelSides(front: Place[], all: Place[]): (Side | null)[] {
  const times = all.map(({ time }) => time);
  const width = LABEL_WIDTH * Math.max(...all.map(({ size }) => size));
  const height = LABEL_HEIGHT * Math.log(Math.max(...times) / Math.min(...times));
  const collide = (a: Place, b: Place) =>
    Math.abs(a.size - b.size) < width && Math.abs(Math.log(a.time / b.time)) < height;
  const taken: Record<Side, Place[]> = { "middle left": [], "top right": [] };
  // The fastest choose first.
  return front
    .toReversed()
    .map((point) => {
      const clearOfAxis = point.size < width / 2 ? SIDES.slice(1) : SIDES;
      const side = clearOfAxis.find((side) => !taken[side].some((other) => collide(point, other)));
      if (side) taken[side].push(point);
      return side ?? null;
    })
    .reverse();
}
