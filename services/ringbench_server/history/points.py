"""Series as they stand in history, in first-parent order."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from ringbench.model import TIMED_METRICS, UNITS, Provenance
from ringbench_server.commits.models import Commit
from ringbench_server.core.db import among
from ringbench_server.results.models import AT_COMMIT, Figure, Series

MAX_POINTS = 10_000


class Point(NamedTuple):
    commit_id: int
    position: int
    value: float
    fingerprint_id: int | None
    carried: bool
    provenance: Provenance


@dataclass(frozen=True)
class SeriesHistory:
    series: Series
    points: list[Point]

    @property
    def exact(self) -> bool:
        return is_exact(self.series.metric, self.series.testbed.target, self.points[-1].provenance)


@lru_cache(maxsize=1024)
def is_exact(metric: str, target: str, provenance: Provenance) -> bool:
    """Whether equal code gives an equal figure. Of our timers only a microcontroller's does."""
    if metric in TIMED_METRICS:
        return provenance == Provenance.MEASURED and target != "native"
    return metric in UNITS or provenance in (Provenance.COUNTED, Provenance.ESTIMATED)


def histories(session: Session, series_ids: set[int]) -> Iterator[SeriesHistory]:
    """One series at a time, so that memory does not grow with the project."""
    columns = [getattr(Commit if name == "position" else Figure, name) for name in Point._fields]
    points = (
        select(*columns).join_from(Figure, Commit, AT_COMMIT).where(Commit.position.is_not(None))
    )
    newest = points.order_by(Commit.position.desc()).limit(MAX_POINTS)
    ours = select(Series).where(among(Series.id, series_ids))
    for series in session.scalars(ours.order_by(Series.id)).all():
        if rows := session.execute(newest.where(Figure.series_id == series.id)).all():
            yield SeriesHistory(series, [Point(*row) for row in reversed(rows)])
