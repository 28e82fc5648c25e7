"""Runs the API, a worker or the scheduler in this process."""

import logging

from ringbench_server.settings import settings

_FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"
_SCHEDULER = "--scheduler=celery.beat.Scheduler"


def _start_logging() -> None:
    settings()
    logging.basicConfig(level=logging.WARNING, format=_FORMAT)
    logging.getLogger("ringbench_server").setLevel(logging.INFO)


def api(host: str, port: int, access_log: bool) -> None:
    import uvicorn

    from ringbench_server.app import create_app

    _start_logging()
    logging.getLogger("uvicorn").setLevel(logging.INFO)
    uvicorn.run(
        create_app(),
        host=host,
        port=port,
        log_config=None,
        access_log=access_log,
        timeout_graceful_shutdown=5,
    )


def _celery(*arguments: str) -> None:
    from celery import signals

    from ringbench_server.worker import celery

    _start_logging()
    # With a receiver, Celery leaves logging as it is.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    celery.conf.update(broker_url=settings().broker_url)
    celery.start(["--quiet", *arguments])


def worker(concurrency: int, with_beat: bool) -> None:
    alone = ("--without-gossip", "--without-mingle", "--without-heartbeat")
    beat_flags = ("--beat", _SCHEDULER) if with_beat else ()
    _celery("worker", "--pool=threads", f"--concurrency={concurrency}", *alone, *beat_flags)


def beat() -> None:
    _celery("beat", _SCHEDULER)
