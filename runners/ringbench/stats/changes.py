"""Change points: where a history steps to a new level."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ringbench.stats.levels import MIN_STEP, fit_levels
from ringbench.stats.ratio import Floats

MAX_SPIKE_POINTS = 2


@dataclass(frozen=True)
class Change:
    """`index` is the first point at the new level; `previous` is the last usable one before it."""

    index: int
    previous: int
    before: float
    after: float
    noise: float

    @property
    def ratio(self) -> float:
        return self.after / self.before


def find_changes(history: ArrayLike, exact: bool = False) -> list[Change]:
    """The steps of a history, in order. Zero, negative and NaN values are failed readings.

    With `exact` the figures are counts, so even a level that lasts for one point is a change.
    """
    values = np.asarray(history, dtype=np.float64)
    usable = np.flatnonzero(np.isfinite(values) & (values > 0))
    if len(usable) < 2:
        return []
    noise = np.zeros(len(usable))
    if exact:
        starts = _run_starts(values[usable])
    elif (steady := _without_spikes_if_noiseless(values[usable])) is not None:
        usable = usable[steady]
        starts = _run_starts(values[usable])
    else:
        starts, noise = fit_levels(np.log(values[usable]))
    levels = [float(np.median(part)) for part in np.split(values[usable], starts)]
    return [
        Change(int(usable[start]), int(usable[start - 1]), before, after, float(noise[start]))
        for start, (before, after) in zip(starts, pairwise(levels), strict=True)
    ]


def _run_starts(values: Floats) -> list[int]:
    return [int(index) + 1 for index in np.flatnonzero(np.diff(values))]


def _without_spikes_if_noiseless(values: Floats) -> list[int] | None:
    """The indices that are no spikes, if the history otherwise repeats exactly."""
    if np.mean(np.diff(values) == 0) < 0.5:
        return None
    steady = [0]
    for index in range(1, len(values)):
        level = values[steady[-1]]
        ahead = values[index : steady[-1] + MAX_SPIKE_POINTS + 2]
        repeats = len(ahead) > 1 and ahead[1] == ahead[0]
        if values[index] == level or repeats or level not in ahead:
            steady.append(index)
        elif abs(values[index] / level - 1) < MIN_STEP:
            return None  # Too small for a spike: this is noise on a coarse counter.
    return steady
