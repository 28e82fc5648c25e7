"""Hands jobs to runners. PostgreSQL's row locks make sure that each goes to one."""

import secrets
from datetime import timedelta

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, contains_eager, joinedload, undefer

from ringbench.model import CheckStatus
from ringbench.model.protocol import Ending, JobKind, JobSpec, Lease, Outcome
from ringbench_server.access.models import Token
from ringbench_server.commits.models import Commit
from ringbench_server.core.db import lock, now
from ringbench_server.core.errors import Conflict, Invalid, NotFound
from ringbench_server.core.settings import settings
from ringbench_server.fleet.models import Offer, Runner, Testbed
from ringbench_server.fleet.testbeds import OFFERED
from ringbench_server.jobs.lifecycle import finish, pause, retry_or_fail
from ringbench_server.jobs.models import Job, JobState

# Whatever a runner asks of its job needs these, so they come with it.
_AT_HAND = (undefer(Job.delivered), joinedload(Job.testbed, innerjoin=True))
# The statements are built once, since that takes longer than running them.
_REACHED = Token.project_id.is_(None) | (Token.project_id == Testbed.project_id)
_QUEUED = select(Job).where(
    Job.state == JobState.QUEUED,
    Job.testbed_id.in_(
        select(Testbed.id)
        .join(Offer, OFFERED)
        .join(Runner)
        .join(Token)
        .where(Runner.id == bindparam("runner"), _REACHED)
    ),
    Job.resting_until.is_(None) | (Job.resting_until < bindparam("now")),
)
_MORE_URGENT = select(_QUEUED.where(Job.priority > bindparam("priority")).exists())
_NEXT = (
    _QUEUED.join(Job.commit)
    .order_by(Job.priority.desc(), Commit.committed_at.desc(), Job.id)
    .limit(1)
    .options(*_AT_HAND, contains_eager(Job.commit), joinedload(Job.project, innerjoin=True))
    .with_for_update(of=Job, skip_locked=True)
)
_RUNNING_ON_MACHINE = (
    select(Job)
    .join(Runner)
    .where(Runner.machine == bindparam("machine"), Job.state == JobState.RUNNING)
    .with_for_update(of=Job)
)
_LEASED = (
    select(Job)
    .join(Runner)
    .where(Job.lease == bindparam("lease"), Runner.token_id == bindparam("token"))
    .options(*_AT_HAND, contains_eager(Job.runner))
    .with_for_update(of=Job, key_share=True)
)


def lease_next(session: Session, runner: Runner, trouble: str | None) -> Lease | None:
    lock(session, f"machine {runner.machine}")
    # Jobs are locked before the runner, as in a heartbeat.
    running = session.scalars(_RUNNING_ON_MACHINE, {"machine": runner.machine})
    runner.seen_at, runner.trouble = now(), trouble
    for held in running:
        if held.runner_id != runner.id:
            return None
        retry_or_fail(session, held, "the runner restarted")
    if runner.paused or trouble:
        return None
    job = session.scalar(_NEXT, {"runner": runner.id, "now": now()})
    if job is None:
        return None
    job.state, job.runner, job.lease = JobState.RUNNING, runner, secrets.token_hex(16)
    job.attempts, job.resting_until = job.attempts + 1, None
    job.started_at = job.started_at or now()
    _extend(job)
    return Lease(
        id=job.lease,
        seconds=settings().lease_seconds,
        job=job.id,
        kind=job.kind,
        project=job.project.slug,
        testbed=job.testbed.name,
        target=job.testbed.target,
        commit=job.commit.sha,
        base=job.base.sha if job.base else None,
        trusted=job.trusted,
        project_id=job.project_id,
        merged=all(side.position is not None for side in (job.commit, job.base) if side),
        spec=JobSpec.model_validate(job.spec),
        done=job.delivered,
    )


def leased_job(session: Session, token: Token, lease: str) -> Job:
    """The job of one of this token's leases, locked. The lease may have ended."""
    job = session.scalar(_LEASED, {"lease": lease, "token": token.id})
    if job is None:
        raise NotFound("this token holds no such lease")
    return job


def _is_live(job: Job) -> bool:
    """A lease that ran out, as in an outage, holds again until another runner takes the job."""
    return job.state in (JobState.RUNNING, JobState.QUEUED)


def keep_alive(job: Job) -> None:
    if not _is_live(job):
        raise Conflict(f"the lease has ended: job {job.id} is {job.state}")
    job.state = JobState.RUNNING
    _extend(job)


def must_give_way(session: Session, job: Job) -> bool:
    asked = {"runner": job.runner_id, "now": now(), "priority": job.priority}
    return bool(session.scalar(_MORE_URGENT, asked))


def end_lease(session: Session, job: Job, outcome: Outcome) -> None:
    """Repeating it changes nothing, so a runner can post again when an answer is lost."""
    if not _is_live(job):
        return
    job.log = outcome.log
    match outcome.status:
        case Ending.DONE:
            if job.kind == JobKind.COMPARE and outcome.report is None:
                raise Invalid("a comparison's outcome needs its report")
            job.report = outcome.report
            if compared := job.comparison:
                job.failed_checks = sum(check.head == CheckStatus.FAIL for check in compared.checks)
            finish(session, job, JobState.DONE)
        case Ending.FAILED:
            finish(session, job, JobState.FAILED, outcome.error)
        case Ending.INTERRUPTED:
            job.lease = None
            retry_or_fail(session, job, outcome.error)
        case Ending.PAUSED:
            job.lease, job.error = None, outcome.error or None
            pause(job)


def _extend(job: Job) -> None:
    job.lease_expires_at = now() + timedelta(seconds=settings().lease_seconds)
    if job.runner:
        job.runner.seen_at = now()
