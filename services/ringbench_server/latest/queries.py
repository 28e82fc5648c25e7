"""Finds the newest figures without reading a project's whole history."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, case, select
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.orm import Session

from ringbench_server.commits.models import Commit
from ringbench_server.fleet.models import Testbed
from ringbench_server.jobs.ends import end_commits
from ringbench_server.jobs.models import Job
from ringbench_server.jobs.planning import HISTORY
from ringbench_server.projects.models import Project
from ringbench_server.results.models import Figure, Series
from ringbench_server.results.queries import ResultFilter, select_results


def latest_commits(session: Session, project: Project) -> dict[int, Commit]:
    """By testbed id, the newest commit that is fully measured, or else the one under way."""
    running, done = (
        end_commits(session, project.id, "newest", Job.purpose == HISTORY, Job.state == state)
        for state in ("running", "done")
    )
    return running | done


def latest_results(
    session: Session, project: Project, wanted: ResultFilter, limit: int
) -> Sequence[Row[Any]]:
    """Rows for `as_result`: each testbed's latest commit, and each imported series' last figure."""
    measured = {bed: commit.id for bed, commit in latest_commits(session, project).items()}
    query = select_results(project, wanted)
    rows: list[Row[Any]] = []
    if measured:
        # An equality, so that each series is one look-up in the index.
        current = query.where(Figure.commit_id == case(measured, value=Series.testbed_id))
        rows += session.execute(current.limit(limit))
    # Only runners tell a testbed's instruction set.
    of_files = select(Testbed.id).filter_by(project_id=project.id, isa="")
    if imported := session.scalars(of_files).all():
        last = query.where(Series.testbed_id.in_(imported)).ext(distinct_on(Figure.series_id))
        last = last.order_by(
            Figure.series_id, Commit.position.desc().nulls_last(), Figure.id.desc()
        )
        rows += session.execute(last.limit(limit - len(rows)))
    return rows
