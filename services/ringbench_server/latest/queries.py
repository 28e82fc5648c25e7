"""Finds the newest figures without reading a project's whole history."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, select, tuple_
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.orm import Session

from ringbench_server.commits.models import Commit
from ringbench_server.fleet.models import Testbed
from ringbench_server.jobs.models import Job
from ringbench_server.jobs.planning import HISTORY
from ringbench_server.projects.models import Project
from ringbench_server.results.models import Figure, Series
from ringbench_server.results.queries import ResultFilter, select_results


def latest_commits(session: Session, project: Project) -> dict[int, Commit]:
    """By testbed id, the newest commit that is fully measured, or else the one under way."""
    jobs = select(Job.testbed_id, Commit).join(Job.commit).ext(distinct_on(Job.testbed_id))
    jobs = jobs.where(
        Job.project_id == project.id,
        Job.purpose == HISTORY,
        Job.state.in_(("done", "running")),
        Commit.position.is_not(None),
    )
    newest = jobs.order_by(Job.testbed_id, Job.state != "done", Commit.position.desc())
    return dict(session.execute(newest).all())


def latest_results(
    session: Session, project: Project, wanted: ResultFilter, limit: int
) -> Sequence[Row[Any]]:
    """Rows for `as_result`: each testbed's latest commit, and each imported series' last figure."""
    measured = {bed: commit.id for bed, commit in latest_commits(session, project).items()}
    query = select_results(project, wanted)
    current = query.where(
        Figure.commit_id.in_(measured.values()),
        tuple_(Series.testbed_id, Figure.commit_id).in_(measured.items()),
    )
    rows = list(session.execute(current.limit(limit)))
    # Only runners tell a testbed's instruction set.
    of_files = select(Testbed.id).filter_by(project_id=project.id, isa="")
    if imported := session.scalars(of_files).all():
        last = query.where(Series.testbed_id.in_(imported)).ext(distinct_on(Figure.series_id))
        last = last.order_by(
            Figure.series_id, Commit.position.desc().nulls_last(), Figure.id.desc()
        )
        rows += session.execute(last.limit(limit - len(rows)))
    return rows
