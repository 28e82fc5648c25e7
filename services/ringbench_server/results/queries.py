"""Reads series and results."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Query
from sqlalchemy import ColumnElement, SQLColumnExpression, and_, or_, select, true
from sqlalchemy.orm import Session

from ringbench_server.commits.models import Commit
from ringbench_server.core.db import AnyRow, as_dicts
from ringbench_server.fleet.models import Testbed
from ringbench_server.projects.models import Project
from ringbench_server.results.models import AT_COMMIT, Case, Figure, Series
from ringbench_server.results.schemas import StoredResult

Patterns = Annotated[list[str] | None, Query(max_length=100, description="Repeatable; * and ?.")]
_LIKE = str.maketrans({"\\": "\\\\", "%": r"\%", "_": r"\_", "*": "%", "?": "_"})
_SERIES_NAMES = (
    Case.scheme,
    Case.impl,
    Case.operation,
    Testbed.name.label("testbed"),
    Testbed.target,
    Series.metric,
    Series.unit,
)


def matching(column: SQLColumnExpression[str], patterns: list[str] | None) -> ColumnElement[bool]:
    if not patterns:
        return true()
    return or_(
        *(column.like(p.translate(_LIKE)) if {"*", "?"} & {*p} else column == p for p in patterns)
    )


@dataclass
class ResultFilter:
    scheme: Patterns = None
    impl: Patterns = None
    operation: Patterns = None
    testbed: Patterns = None
    target: Patterns = None
    metric: Patterns = None

    def condition(self) -> ColumnElement[bool]:
        return and_(
            matching(Case.scheme, self.scheme),
            matching(Case.impl, self.impl),
            matching(Case.operation, self.operation),
            matching(Testbed.name, self.testbed),
            matching(Testbed.target, self.target),
            matching(Series.metric, self.metric),
        )


def _from_series(project: Project, wanted: ResultFilter, *columns: Any) -> Any:
    query = select(*columns, *_SERIES_NAMES).select_from(Series).join(Case).join(Testbed)
    return query.where(Case.project_id == project.id, wanted.condition())


def select_series(project: Project, wanted: ResultFilter) -> Any:
    """Rows that fit `SeriesOut`."""
    return _from_series(project, wanted, Series.id)


def select_results(project: Project, wanted: ResultFilter) -> Any:
    """Rows for `as_results`."""
    own = [column for column in Figure.__table__.c if not column.name.endswith("_id")]
    references = (
        Figure.series_id.label("series"),
        Figure.fingerprint_id.label("fingerprint"),
        Figure.job_id.label("job"),
        Commit.sha.label("commit"),
        Commit.position,
    )
    query = _from_series(project, wanted, *own, *references)
    return query.join(Figure).outerjoin(Commit, AT_COMMIT)


def as_results(rows: Sequence[AnyRow]) -> list[StoredResult]:
    return [
        StoredResult.model_validate(row | {"spread": None if row["samples"] is None else row})
        for row in as_dicts(rows)
    ]


def select_points(project: Project, series_id: int, limit: int, *columns: Any) -> Any:
    """A series' newest figures in history, newest first: what a chart needs, and `columns`."""
    query = select(
        *(Commit.position, Figure.value, Figure.low, Figure.high),
        *(Figure.carried, Figure.provenance, Figure.fingerprint_id.label("fingerprint")),
        *columns,
    ).join_from(Figure, Commit, AT_COMMIT)
    # With the project, a long history is walked back from its newest commit, and not read whole.
    history = (Commit.project_id == project.id, Commit.position.is_not(None))
    query = query.where(Figure.series_id == series_id, *history)
    return query.order_by(Commit.position.desc()).limit(limit)


def series_points(
    session: Session, project: Project, series_id: int, limit: int
) -> Sequence[AnyRow]:
    """The newest figures of a series in history, oldest first, as rows that fit `Point`."""
    more = (Commit.sha.label("commit"), Commit.subject, Commit.committed_at, Figure.q1, Figure.q3)
    return session.execute(select_points(project, series_id, limit, *more)).all()[::-1]
