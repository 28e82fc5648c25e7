"""Ratios between neighbours, multiplied up. A noisy host moves stored times, but not these."""

import math
from typing import NamedTuple

from ringbench.model.comparison import CaseComparison, Verdict

# So that a figure which falls to 0 has a logarithm.
LEAST_RATIO = 1e-12


def reach_of(case: CaseComparison) -> float:
    return math.log(case.high / case.low) / 2 if case.low and case.high else 0


class Chain(NamedTuple):
    """Each link was timed in processes of its own, so their intervals add in quadrature."""

    logarithm: float = 0
    squared_reach: float = 0

    def then(self, ratio: float, reach: float) -> "Chain":
        step = math.log(max(ratio, LEAST_RATIO))
        return Chain(self.logarithm + step, self.squared_reach + reach**2)

    @property
    def ratio(self) -> float:
        return _bounded_exp(self.logarithm)

    @property
    def low(self) -> float:
        return _bounded_exp(self.logarithm - math.sqrt(self.squared_reach))

    @property
    def high(self) -> float:
        return _bounded_exp(self.logarithm + math.sqrt(self.squared_reach))

    def verdict(self, threshold: float) -> Verdict:
        limit, high = 1 + threshold, self.high
        if high > limit:
            return Verdict.REGRESSED if self.low > limit else Verdict.INCONCLUSIVE
        return Verdict.IMPROVED if high < 1 and self.ratio < 1 / limit else Verdict.UNCHANGED

    def figures(self) -> dict[str, float | None]:
        """For a `CaseComparison`."""
        low, high = (self.low, self.high) if self.squared_reach else (None, None)
        return {"ratio": self.ratio, "low": low, "high": high}


def _bounded_exp(logarithm: float) -> float:
    """Rounded, so that a step and its exact reverse give 1, and exactly the threshold passes."""
    return round(math.exp(min(logarithm, 700)), 12)
