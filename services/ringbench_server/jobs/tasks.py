from datetime import timedelta

from sqlalchemy import select

from ringbench_server.db import now, transaction
from ringbench_server.jobs import lifecycle
from ringbench_server.jobs.models import Job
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
