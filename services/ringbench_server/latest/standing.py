"""Which commit stands for each testbed, and why. A result stands until a newer one replaces it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from pydantic import Field
from sqlalchemy import Integer, bindparam, select, true, tuple_
from sqlalchemy.orm import Session, aliased

from ringbench.model import CheckStatus, shows_wrong_code
from ringbench_server.commits.models import Commit
from ringbench_server.core.api import Output
from ringbench_server.fleet.models import Testbed
from ringbench_server.fleet.testbeds import has_runner
from ringbench_server.jobs.models import MEASURING, Job, JobState
from ringbench_server.jobs.planning import is_wanted
from ringbench_server.projects.models import Project
from ringbench_server.results.models import CheckRecord

ImplPlace = tuple[int, str, str]
"""A testbed's id, a scheme and an impl."""


@dataclass(frozen=True)
class Standing:
    """`commit` is the newest that was measured whole, or else the newest that was begun."""

    testbed: Testbed
    commit: Commit
    # Those with a job there after it, oldest first. None of them was measured whole.
    newer: Sequence[Commit]
    measured: bool
    why: str | None


class StandingOut(Output):
    name: str
    target: str
    commit: str
    why: str | None = Field(description="Why it is not the newest commit, or may yet change.")

    @classmethod
    def of(cls, standing: Standing) -> "StandingOut":
        name, target = standing.testbed.name, standing.testbed.target
        return cls(name=name, target=target, commit=standing.commit.sha, why=standing.why)


class StandingChecks(NamedTuple):
    commit: Commit
    statuses: dict[str, CheckStatus]

    @property
    def failed(self) -> list[str]:
        return [check for check, status in self.statuses.items() if status == CheckStatus.FAIL]

    @property
    def show_wrong_code(self) -> bool:
        return any(shows_wrong_code(*item) for item in self.statuses.items())


@cache
def _newest(whole: bool) -> Any:
    """Walks back from the newest commit, so that it costs the same however long history is."""
    project = bindparam("project", type_=Integer)
    here = (Job.commit_id == Commit.id, Job.testbed_id == Testbed.id, Job.base_id.is_(None))
    wanted = Job.completed_spec.is_not(None) if whole else Job.delivered != []
    has_job = select(Job.id).where(*here, wanted).correlate(Commit, Testbed).exists()
    history = select(Commit).where(Commit.project_id == project, Commit.position.is_not(None))
    newest = history.where(has_job).order_by(Commit.position.desc()).limit(1).correlate(Testbed)
    commit = aliased(Commit, newest.lateral())
    # Only runners tell a testbed's instruction set.
    ours = select(Testbed, commit).where(Testbed.project_id == project, Testbed.isa != "")
    ours = ours.where(Testbed.id.not_in(bindparam("skip", expanding=True)))
    return ours.join_from(Testbed, commit, true())


def standings(session: Session, project: Project) -> dict[int, Standing]:
    """By testbed id, in the order of their names."""
    whole = dict(session.execute(_newest(whole=True), {"project": project.id, "skip": []}).all())
    skip = [testbed.id for testbed in whole]
    begun = dict(session.execute(_newest(whole=False), {"project": project.id, "skip": skip}).all())
    shown = sorted((begun | whole).items(), key=lambda item: (item[0].name, item[0].target))
    enrolled = set(
        session.scalars(select(Testbed.id).filter_by(project_id=project.id).where(has_runner()))
    )
    oldest = min((commit.position or 0 for _, commit in shown), default=0)
    recent = select(Job.testbed_id, Job.id, Job.state, Commit).join(Job.commit).where(MEASURING)
    recent = recent.where(Commit.project_id == project.id, Commit.position >= oldest)
    jobs = session.execute(recent.order_by(Commit.position, Job.id)).all()
    found = {}
    for testbed, commit in shown:
        ours = [
            j for j in jobs if j.testbed_id == testbed.id and j.Commit.position >= commit.position
        ]
        measured = testbed.id in enrolled and is_wanted(project, testbed)
        why: str | None = "it is no longer measured"
        if measured:
            why = _why(commit, *ours[-1][1:]) if ours else None
        newer = [*dict.fromkeys(job.Commit for job in ours if job.Commit is not commit)]
        found[testbed.id] = Standing(testbed, commit, newer, measured, why)
    return found


def _why(shown: Commit, job_id: int, state: JobState, newest: Commit) -> str | None:
    if state == JobState.DONE:
        return None
    verb = {JobState.CANCELLED: "was", JobState.FAILED: "has"}.get(state, "is")
    job = f"job {job_id} {verb} {state}"
    return f"its {job}" if newest is shown else f"{newest.sha[:8]} is newer, but its {job}"


def standing_checks(
    session: Session, shown: dict[int, Standing], *wanted: Any
) -> dict[ImplPlace, StandingChecks]:
    """An impl's newest checks count, even from a commit that is not yet measured whole."""
    commits = {testbed_id: [each.commit, *each.newer] for testbed_id, each in shown.items()}
    ranks = {(at, c.id): rank for at, each in commits.items() for rank, c in enumerate(each)}
    place = (CheckRecord.testbed_id, CheckRecord.commit_id)
    named = (CheckRecord.scheme, CheckRecord.impl, CheckRecord.check, CheckRecord.status)
    records = select(*place, *named).where(tuple_(*place).in_(ranks), *wanted)
    rows = sorted(session.connection().execute(records), key=lambda row: ranks[row[0], row[1]])
    found: dict[ImplPlace, StandingChecks] = {}
    for testbed_id, commit_id, scheme, impl, check, status in rows:
        checks = found.get((testbed_id, scheme, impl))
        if checks is None or checks.commit.id != commit_id:
            commit = commits[testbed_id][ranks[testbed_id, commit_id]]
            checks = found[testbed_id, scheme, impl] = StandingChecks(commit, {})
        checks.statuses[check] = CheckStatus(status)
    return found


def standing_failures(
    session: Session, shown: dict[int, Standing]
) -> dict[ImplPlace, StandingChecks]:
    ids = {commit.id for each in shown.values() for commit in (each.commit, *each.newer)}
    failing = select(CheckRecord.scheme, CheckRecord.impl).filter_by(status=CheckStatus.FAIL)
    impls = session.execute(failing.where(CheckRecord.commit_id.in_(ids)).distinct()).all()
    if not impls:
        return {}
    named = tuple_(CheckRecord.scheme, CheckRecord.impl).in_(impls)
    return {at: c for at, c in standing_checks(session, shown, named).items() if c.failed}
