"""Change points: accuracy on steps planted in real noise, and speed."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ringbench.stats.changes import find_changes
from ringbench.stats.ratio import Floats

STRETCH_POINTS = 20
MIN_GAP = 12


def quiet_stretches(histories: Path) -> list[Floats]:
    """Stretches without a step, as multiples of their median, chosen without the detector."""
    series: dict[str, list[float]] = defaultdict(list)
    for path in sorted(histories.glob("*.csv")):
        with path.open(newline="") as file:
            for row in csv.DictReader(file):
                series[row["series"]].append(float(row["value"]))
    return [stretch for values in series.values() for stretch in _quiet(np.array(values))]


def _quiet(values: Floats) -> Iterator[Floats]:
    """Quiet: medians of five stay within three times the median jump between neighbours."""
    first = 0
    while first + STRETCH_POINTS <= len(values):
        stretch = values[first : first + STRETCH_POINTS]
        medians = np.median(sliding_window_view(stretch, 5), axis=1)
        edges = [np.median(stretch[:3]), np.median(stretch[-3:])]
        wander = np.ptp([*medians, *edges, stretch[:2].min(), stretch[-2:].min()])
        if stretch.min() > 0 and wander <= 3 * np.median(np.abs(np.diff(stretch))):
            yield stretch / np.median(stretch)
            first += STRETCH_POINTS
        else:
            first += 1


def plant(noise: Floats, points: int, random: np.random.Generator) -> tuple[Floats, list[int]]:
    """A resampled history with up to two steps and 1% of spikes, and where its steps are."""
    values = random.choice(noise, points) * 100_000
    count = random.integers(3)
    while True:
        steps = sorted(random.integers(1, points, count).tolist())
        if np.diff([0, *steps, points]).min() >= MIN_GAP:
            break
    for step in steps:
        size = 1 + random.uniform(1, 3) * max(4 * noise.std(), 0.005)
        values[step:] *= size ** random.choice([-1, 1])
    spikes = random.random(points) < 0.01
    values[spikes] *= 1 + random.uniform(0.05, 0.12, spikes.sum())
    return values, steps


def score(stretches: list[Floats], series: int, seed: int) -> tuple[float, float, float]:
    """Precision, recall and F1, a change counting if it is within one position of a step."""
    random = np.random.default_rng(seed)
    planted = reported = hits = 0
    for _ in range(series):
        values, steps = plant(stretches[random.integers(len(stretches))], 120, random)
        found = [change.index for change in find_changes(values)]
        planted += len(steps)
        reported += len(found)
        hits += sum(any(abs(index - step) <= 1 for index in found) for step in steps)
    return hits / reported, hits / planted, 2 * hits / (planted + reported)


def write_long_histories(stretches: list[Floats], path: Path, seed: int) -> None:
    """1,000 series of 1,000 points."""
    random = np.random.default_rng(seed)
    with path.open("w") as file:
        file.write("series,position,value\n")
        for name in range(1000):
            values, _ = plant(stretches[random.integers(len(stretches))], 1000, random)
            file.writelines(f"s{name},{index},{value:.0f}\n" for index, value in enumerate(values))
