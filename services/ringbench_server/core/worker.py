"""The Celery app. Redis only carries hints: a sweeper finds any lost work in PostgreSQL."""

import logging
from functools import cache
from typing import Any

from celery import Celery, signals
from kombu.exceptions import OperationalError
from kombu.pools import producers
from sqlalchemy import event
from sqlalchemy.orm import Session

from ringbench_server.core import domains
from ringbench_server.core.settings import settings

_log = logging.getLogger(__name__)
_NO_WAITING = {"max_retries": 0}
# A pooled connection may date from before the broker restarted.
_ONE_RETRY = {"max_retries": 1, "interval_start": 0, "interval_step": 0}
_sweepers: list[str] = []


# The broker's address is given where it is used, so that importing tasks needs no settings.
celery = Celery("ringbench")
celery.conf.update(
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 10},
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
)


@signals.import_modules.connect
def _load_tasks(**_: object) -> None:
    domains.load("models")
    domains.load("tasks")


@signals.beat_init.connect
def _schedule_sweepers(sender: Any, **_: object) -> None:
    tick = settings().tick_seconds
    for name in _sweepers:
        sender.scheduler.add(name=name, task=name, schedule=tick, options={"expires": 10 * tick})


def sweeper(function: Any) -> Any:
    """Makes a function a task that runs on every tick."""
    task = celery.task(function)
    _sweepers.append(f"{function.__module__}.{function.__name__}")
    return task


def enqueue(session: Session, task: Any, *arguments: int | str) -> None:
    """Sends a task, or a task's name, once the transaction commits. The message may be lost."""
    name = task if isinstance(task, str) else task.name
    session.connection()
    session.info.setdefault("tasks", []).append((name, arguments))


@cache
def _producers(broker_url: str) -> Any:
    return producers[celery.connection_for_write(broker_url, transport_options=_NO_WAITING)]


@event.listens_for(Session, "after_commit")
def _send(session: Session) -> None:
    tasks = dict.fromkeys(session.info.pop("tasks", ()))
    if not tasks:
        return
    try:
        with _producers(settings().broker_url).acquire(block=True) as producer:
            for name, arguments in tasks:
                celery.send_task(
                    name, arguments, producer=producer, retry_policy=_ONE_RETRY, ignore_result=True
                )
    except OperationalError as error:
        _log.warning("the broker is unavailable, so a sweeper takes over: %s", error)


@event.listens_for(Session, "after_rollback")
def _forget(session: Session) -> None:
    session.info.pop("tasks", None)
