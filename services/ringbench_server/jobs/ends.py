"""The two ends of each testbed's history."""

from typing import Literal

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session, aliased

from ringbench_server.commits.models import Commit
from ringbench_server.fleet.models import Testbed
from ringbench_server.jobs.models import Job


def end_commits(
    session: Session,
    project_id: int,
    end: Literal["oldest", "newest"],
    *wanted: ColumnElement[bool],
) -> dict[int, Commit]:
    """By testbed id, the commit nearest that end which has a `wanted` job there.

    It walks in from the end, so the time does not grow with the history.
    """
    job = select(Job.id).where(Job.commit_id == Commit.id, Job.testbed_id == Testbed.id, *wanted)
    # As EXISTS, this would become a join, which PostgreSQL then computes whole and sorts.
    has_job = job.correlate(Commit, Testbed).limit(1).scalar_subquery().is_not(None)
    history = select(Commit).where(Commit.project_id == project_id, Commit.position.is_not(None))
    order = Commit.position.desc() if end == "newest" else Commit.position.asc()
    found = aliased(Commit, history.where(has_job).order_by(order).limit(1).lateral())
    # An imported testbed has no job, and no instruction set.
    run = select(Testbed.id, found).where(Testbed.project_id == project_id, Testbed.isa != "")
    return dict(session.execute(run.join_from(Testbed, found, true())).all())
