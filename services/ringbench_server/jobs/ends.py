"""The two ends of each testbed's history."""

from typing import Literal

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from ringbench_server.commits.models import Commit
from ringbench_server.jobs.models import Job


def end_commits(
    session: Session,
    project_id: int,
    end: Literal["oldest", "newest"],
    *wanted: ColumnElement[bool],
) -> dict[int, Commit]:
    """By testbed id, the commit nearest that end which has a `wanted` job there."""
    # An aggregate, because DISTINCT ON would sort every job.
    extreme = func.max if end == "newest" else func.min
    ends = select(Job.testbed_id, extreme(Commit.position).label("position")).join(Job.commit)
    found = ends.where(Job.project_id == project_id, *wanted).group_by(Job.testbed_id).subquery()
    at_end = (Commit.project_id == project_id) & (Commit.position == found.c.position)
    return dict(
        session.execute(select(found.c.testbed_id, Commit).join_from(found, Commit, at_end)).all()
    )
