"""Ranks one operation's figures, a metric and a processor at a time."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import StrEnum

from pydantic import Field

from ringbench.cores import CORES
from ringbench.model import Provenance, Result
from ringbench_server.core.api import Output

_SPEED_UNITS = ("cycles", "ticks", "instructions", "ns")


class Lead(StrEnum):
    BEST = "best"
    TIE = "tie"


class Entry(Output):
    impl: str
    value: float
    provenance: Provenance
    note: str | None
    series: int | None = None
    factor: float | None = Field(default=None, description="Over the best of its ranking.")
    lead: Lead | None = Field(default=None, description="A tie is too close to the best to tell.")


class Ranking(Output):
    testbed: str
    metric: str
    unit: str
    provenance: Provenance
    entries: list[Entry] = Field(description="Fastest first.")


def is_speed(figure: Result) -> bool:
    """Whether a smaller figure is known to mean faster code."""
    return figure.unit in _SPEED_UNITS


def rank(figures: Iterable[Result], isas: Mapping[str, str]) -> list[Ranking]:
    """Each paper's figures stand beside ours for the same instruction set."""
    groups = defaultdict(list)
    for figure in filter(is_speed, figures):
        groups[figure.testbed, figure.metric].append(figure)
    rankings = [
        _ranking(sorted(group, key=lambda f: f.value), isas.get(testbed, ""))
        for (testbed, _), group in sorted(groups.items())
    ]
    rankings.sort(key=lambda ranking: ranking.provenance == Provenance.PUBLISHED)
    return sorted(rankings, key=lambda ranking: isas.get(ranking.testbed, ""), reverse=True)


def _ranking(figures: list[Result], isa: str) -> Ranking:
    best, entries = figures[0], [Entry.model_validate(vars(figure)) for figure in figures]
    leaders = [entry for entry, f in zip(entries, figures, strict=True) if _ties_with(best, f, isa)]
    for entry in entries if best.value else ():
        entry.factor = entry.value / best.value
    for entry in leaders if len(entries) > 1 else ():
        entry.lead = Lead.TIE if len(leaders) > 1 else Lead.BEST
    names = best.model_dump(include={"testbed", "metric", "unit", "provenance"})
    return Ranking(**names, entries=entries)


def _ties_with(best: Result, other: Result, isa: str) -> bool:
    if other.provenance == Provenance.ESTIMATED:
        error = max((core.mean_error for core in CORES if core.isa == isa), default=0)
        return other.value <= best.value * (1 + error)
    low = other.spread.low if other.spread else other.value
    return low <= (best.spread.high if best.spread else best.value)
