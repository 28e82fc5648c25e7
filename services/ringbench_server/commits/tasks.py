from datetime import timedelta

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from ringbench_server.commits.history import follow
from ringbench_server.commits.mirror import GitError, Mirror
from ringbench_server.db import now, transaction, try_lock
from ringbench_server.jobs.planning import cancel_history_jobs, plan_history
from ringbench_server.projects.models import Project
from ringbench_server.settings import settings
from ringbench_server.worker import celery, enqueue, sweeper


def request_sync(session: Session, project: Project) -> None:
    project.synced_at = None
    enqueue(session, sync_project, project.id)


@celery.task
def sync_project(project_id: int) -> None:
    """Fetches the followed branch and plans jobs for its newest commits."""
    with transaction() as session:
        project = session.get(Project, project_id)
        if not (project and project.repository and try_lock(session, f"sync {project_id}")):
            return
        # Stamped first and apart, so that a request made during the fetch is not forgotten.
        with transaction() as stamp:
            stamp.get_one(Project, project_id).synced_at = now()
        try:
            dropped = follow(session, project, Mirror(project).fetch_branch())
        except GitError as error:
            project.sync_error = str(error)
            return
        project.sync_error = None
        cancel_history_jobs(session, dropped)
        plan_history(session, project)


@sweeper
def poll_projects() -> None:
    stale = Project.synced_at < now() - timedelta(seconds=settings().poll_seconds)
    due = select(Project.id).where(
        Project.repository.is_not(None), or_(Project.synced_at.is_(None), stale)
    )
    with transaction() as session:
        for project_id in session.scalars(due).all():
            enqueue(session, sync_project, project_id)
