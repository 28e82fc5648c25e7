"""Several series at once, as columns: a chart's worth of points without an object for each."""

from collections import defaultdict
from datetime import datetime
from typing import Any, TypeVar

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from ringbench.model import Provenance
from ringbench.model.comparison import Verdict
from ringbench_server.commits.models import Commit
from ringbench_server.core.api import Output
from ringbench_server.core.db import among
from ringbench_server.core.errors import NotFound
from ringbench_server.history.models import Level
from ringbench_server.history.schemas import LEVEL_COLUMNS, LevelOut
from ringbench_server.projects.models import Project
from ringbench_server.results.models import Series
from ringbench_server.results.queries import ResultFilter, select_points, select_series
from ringbench_server.results.schemas import SeriesOut
from ringbench_server.verdicts.models import Change

_Columns = TypeVar("_Columns", bound=Output)


class CommitColumns(Output):
    position: list[int]
    sha: list[str]
    subject: list[str]
    committed_at: list[datetime]


class PointColumns(Output):
    position: list[int]
    value: list[float]
    low: list[float | None]
    high: list[float | None]
    carried: list[bool]
    provenance: list[Provenance]
    fingerprint: list[int | None] = Field(description="Where it changes, a new segment starts.")


class ChangeColumns(Output):
    """The points whose code changed, each against the point before it."""

    position: list[int]
    ratio: list[float | None] = Field(description="Null where the two were not compared.")
    verdict: list[Verdict]


class SeriesColumns(SeriesOut):
    points: PointColumns
    changes: ChangeColumns
    levels: list[LevelOut] = Field(description="Those that the points lie in.")


class Histories(Output):
    """Everything in it is oldest first."""

    commits: CommitColumns = Field(description="Each commit that a point names by its position.")
    series: list[SeriesColumns] = Field(description="In the order asked for.")


def read_histories(session: Session, project: Project, ids: list[int], limit: int) -> Histories:
    wanted = select_series(project, ResultFilter()).where(Series.id.in_(ids))
    names = {row.id: row._asdict() for row in session.execute(wanted)}
    if missing := [series_id for series_id in ids if series_id not in names]:
        raise NotFound(f"the project has no series {missing[0]}")
    levels = _levels(session, ids)
    series = []
    for series_id in ids:
        points = _transposed(session, select_points(project, series_id, limit), PointColumns)
        shown = _in_force_from(levels[series_id], points.position[0]) if points.position else []
        changes = _changes(session, series_id, points.position[0] if points.position else 0)
        series.append(
            SeriesColumns(**names[series_id], points=points, levels=shown, changes=changes)
        )
    positions = {position for one in series for position in one.points.position}
    return Histories(commits=_commits(session, project, positions), series=series)


def _changes(session: Session, series_id: int, after: int) -> ChangeColumns:
    query = select(Commit.position, Change.ratio, Change.verdict).join_from(Change, Commit)
    query = query.where(Change.series_id == series_id, Commit.position > after)
    query = query.where(Change.verdict != Verdict.REMOVED).order_by(Commit.position.desc())
    return _transposed(session, query, ChangeColumns)


def _commits(session: Session, project: Project, positions: set[int]) -> CommitColumns:
    query = select(Commit.position, Commit.sha, Commit.subject, Commit.committed_at)
    named = among(Commit.position, positions)
    query = query.where(Commit.project_id == project.id, named).order_by(Commit.position.desc())
    return _transposed(session, query, CommitColumns)


def _transposed(session: Session, newest_first: Any, shape: type[_Columns]) -> _Columns:
    found = session.connection().execute(newest_first)
    names = list(found.keys())
    columns = list(zip(*found.all()[::-1], strict=True)) or [()] * len(names)
    return shape.model_validate(dict(zip(names, columns, strict=True)))


def _levels(session: Session, ids: list[int]) -> dict[int, list[LevelOut]]:
    query = select(Level.series_id, *LEVEL_COLUMNS).join_from(Level, Commit)
    query = query.where(Level.series_id.in_(ids), Commit.position.is_not(None))
    levels = defaultdict(list)
    for row in session.execute(query.order_by(Commit.position)):
        levels[row.series_id].append(LevelOut.model_validate(row))
    return levels


def _in_force_from(levels: list[LevelOut], position: int) -> list[LevelOut]:
    begun = sum(level.position <= position for level in levels)
    return levels[max(begun - 1, 0) :]
