"""Finds the newest figures without reading a project's whole history."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, case, select, tuple_
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.orm import Session

from ringbench_server.commits.models import Commit
from ringbench_server.fleet.models import Testbed
from ringbench_server.latest.standing import Standing, standing_failures, standings
from ringbench_server.projects.models import Project
from ringbench_server.results.models import Case, Figure, Series
from ringbench_server.results.queries import ResultFilter, select_results

MAX_LATEST = 20_000


def latest_results(
    session: Session,
    project: Project,
    wanted: ResultFilter,
    limit: int,
    shown: dict[int, Standing] | None = None,
) -> Sequence[Row[Any]]:
    """For `as_results`: each testbed's latest commit, and each imported series' last figure."""
    shown = shown or standings(session, project)
    measured = {testbed_id: standing.commit.id for testbed_id, standing in shown.items()}
    query = select_results(project, wanted)
    rows: list[Row[Any]] = []
    if measured:
        # An equality, so that each series is one look-up in the index.
        current = query.where(Figure.commit_id == case(measured, value=Series.testbed_id))
        wrong = [
            at for at, found in standing_failures(session, shown).items() if found.show_wrong_code
        ]
        right = tuple_(Series.testbed_id, Case.scheme, Case.impl).not_in(wrong)
        rows += session.execute((current.where(right) if wrong else current).limit(limit)).all()
    # Only runners tell a testbed's instruction set.
    of_files = select(Testbed.id).filter_by(project_id=project.id, isa="")
    if imported := session.scalars(of_files).all():
        last = query.where(Series.testbed_id.in_(imported)).ext(distinct_on(Figure.series_id))
        last = last.order_by(
            Figure.series_id, Commit.position.desc().nulls_last(), Figure.id.desc()
        )
        rows += session.execute(last.limit(limit - len(rows)))
    return rows
