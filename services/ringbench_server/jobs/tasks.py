from datetime import timedelta

from sqlalchemy import select

from ringbench_server.db import now, transaction
from ringbench_server.fleet.models import Testbed
from ringbench_server.fleet.testbeds import has_runner
from ringbench_server.jobs import lifecycle
from ringbench_server.jobs.models import RETIRED, Job
from ringbench_server.settings import settings
from ringbench_server.worker import celery, enqueue, sweeper


@celery.task
def settle_job(job_id: int) -> None:
    """Tells the other domains that a job has finished."""
    unsettled = select(Job).where(Job.id == job_id, Job.unsettled)
    with transaction() as session:
        if job := session.scalar(unsettled.with_for_update(skip_locked=True, key_share=True)):
            for handler in lifecycle.HANDLERS:
                handler(session, job)
            job.unsettled = False


@sweeper
def sweep_jobs() -> None:
    """Takes back leases that ran out, and sends again what Celery or Redis lost."""
    expired = select(Job).where(Job.state == "running", Job.lease_expires_at < now())
    long_ago = now() - timedelta(seconds=2 * settings().tick_seconds)
    forgotten = select(Job.id).where(Job.unsettled, Job.finished_at < long_ago)
    with transaction() as session:
        for job in session.scalars(expired.with_for_update(skip_locked=True)).all():
            lifecycle.retry_or_fail(session, job, "the runner stopped sending heartbeats")
        for job_id in session.scalars(forgotten).all():
            enqueue(session, settle_job, job_id)


@sweeper
def cancel_stranded_jobs() -> None:
    """A removed runner's jobs would keep their commits pending, and age the queue, for ever."""
    retired = select(Testbed.id).where(~has_runner())
    stranded = select(Job).where(Job.state == "queued", Job.testbed_id.in_(retired))
    with transaction() as session:
        for job in session.scalars(stranded.with_for_update(skip_locked=True)).all():
            lifecycle.finish(session, job, "cancelled", RETIRED)
