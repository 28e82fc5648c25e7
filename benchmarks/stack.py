"""A throwaway database, broker and API for the benchmarks that need a service."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from ringbench_server.core.db import engine
from ringbench_server.core.migrate import upgrade
from ringbench_server.local import roles
from ringbench_server.local.broker import Redis
from ringbench_server.local.postgres import Postgres
from ringbench_server.local.process import LOOPBACK, Process, free_port


class Service(NamedTuple):
    url: str
    api: Process
    postgres: Process


def start(stack: ExitStack, process: Process) -> Process:
    stack.callback(process.stop)
    process.start()
    return process


def start_service(stack: ExitStack, data: Path) -> Service:
    """This process's own sessions reach the same database."""
    port, postgres, redis = free_port(), Postgres(data), Redis(data)
    start(stack, postgres)
    start(stack, redis)
    os.environ |= {
        "RINGBENCH_DATABASE_URL": postgres.url(),
        "RINGBENCH_BROKER_URL": redis.url,
        "RINGBENCH_MIRRORS": str(data / "mirrors"),
        # All the simulated clients share one address.
        "RINGBENCH_REQUESTS_PER_SECOND": "100000",
    }
    upgrade(engine())
    return Service(f"http://{LOOPBACK}:{port}", start(stack, roles.api(data, {}, port)), postgres)
