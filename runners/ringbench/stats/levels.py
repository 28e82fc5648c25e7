"""Fits a noisy history with constant levels.

The loss is the capped square of "Changepoint Detection in the Presence of Outliers": a spike costs
a fixed amount however tall it is, and less than a level of its own would.
"""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ringbench.stats.ratio import Floats

# Quiet boards drift by about 0.1% with code layout, which nobody wants to hear about.
MIN_STEP = 0.0025
MIN_NOISE = MIN_STEP / 4
NOISE_WINDOW = 31
# The next three are in standard deviations of the local noise, or their squares.
LOSS_CAP = 3.5**2
STEP_PENALTY = 20.0
MIN_STEP_DEVIATIONS = 2.0
MAX_CANDIDATE_LEVELS = 1024
MAD_TO_DEVIATION = 1.4826


def fit_levels(logs: Floats) -> tuple[list[int], Floats]:
    """The indices at which a new level starts, and each point's noise, for a history's logs."""
    # Differences give the noise without knowing the steps, but only that of its core. The residuals
    # of a first fit then show its tails too.
    jumps = np.abs(np.diff(logs))
    core = np.median(_windows(np.append(jumps, jumps[-1])), axis=1) * MAD_TO_DEVIATION / 2**0.5
    noise = np.maximum(core, MIN_NOISE)
    starts = _cheapest_partition(logs, noise)
    noise = _residual_noise(logs, starts, noise)
    starts = _drop_small_steps(logs, _cheapest_partition(logs, noise), noise)
    return _add_one_point_stairs(logs, starts, noise), noise


def _windows(values: Floats) -> Floats:
    """For each point, the NOISE_WINDOW values nearest to it."""
    width = min(NOISE_WINDOW, len(values))
    first = np.clip(np.arange(len(values)) - width // 2, 0, len(values) - width)
    return sliding_window_view(values, width)[first]


def _residual_noise(logs: Floats, starts: list[int], rough: Floats) -> Floats:
    residuals = np.concatenate([part - np.median(part) for part in np.split(logs, starts)])
    sizes = np.abs(_windows(residuals))
    ordinary = sizes <= 8 * np.maximum(rough, np.median(sizes, axis=1))[:, None]
    deviation = np.sqrt((sizes**2 * ordinary).sum(axis=1) / ordinary.sum(axis=1))
    return np.asarray(np.maximum(deviation, rough))


def _cheapest_partition(logs: Floats, noise: Floats) -> list[int]:
    """Minimise loss plus penalties by dynamic programming over a grid of candidate levels."""
    grid = float(noise.min()) / 2
    while len(levels := np.unique(np.round(logs / grid)) * grid) > MAX_CANDIDATE_LEVELS:
        grid *= 1.5
    noise = np.maximum(noise, grid)
    cost = np.zeros(len(levels))
    began = np.zeros(len(levels), dtype=np.intp)
    last_start = []
    best = 0.0
    for index, (value, deviation) in enumerate(zip(logs.tolist(), noise.tolist(), strict=True)):
        began[cost > best + STEP_PENALTY] = index
        np.minimum(cost, best + STEP_PENALTY, out=cost)
        distance = np.abs(levels - value)
        # The slight slope puts a spike at a step on the side that it is nearer to.
        cost += np.minimum((distance / deviation) ** 2, LOSS_CAP + distance / 100)
        winner = cost.argmin()
        best = cost[winner]
        last_start.append(int(began[winner]))
    starts = [len(logs)]
    while starts[-1]:
        starts.append(last_start[starts[-1] - 1])
    return starts[-2:0:-1]


def _drop_small_steps(logs: Floats, starts: list[int], noise: Floats) -> list[int]:
    starts = list(starts)
    levels = [np.median(part) for part in np.split(logs, starts)]
    while starts:
        sizes = np.abs(np.diff(levels)) / np.maximum(MIN_STEP, MIN_STEP_DEVIATIONS * noise[starts])
        smallest = int(sizes.argmin())
        if sizes[smallest] >= 1:
            break
        first, _, end = [0, *starts, len(logs)][smallest : smallest + 3]
        levels[smallest : smallest + 2] = [np.median(logs[first:end])]
        del starts[smallest]
    return starts


def _add_one_point_stairs(logs: Floats, starts: list[int], noise: Floats) -> list[int]:
    """A point well between the levels on its two sides is no spike: it is two steps in a row."""
    levels = [np.median(part) for part in np.split(logs, starts)]
    found = set(starts)
    for start, sides in zip(starts, pairwise(levels), strict=True):
        for index in (start - 1, start):
            margin = 12 * noise[index]
            if min(sides) + margin < logs[index] < max(sides) - margin:
                found |= {index, index + 1}
    return sorted(found - {0, len(logs)})
