"""Wall-clock time and, since other work may share the machine, processor time."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    wall: float
    processor: float


class Meter:
    """Counts the processes and all their children."""

    def __init__(self, *pids: int | None) -> None:
        self._roots = [psutil.Process(pid) for pid in pids]

    def seconds(self, action: Callable[[], object]) -> Cost:
        before, started = self._clocks(), time.perf_counter()
        action()
        wall = time.perf_counter() - started
        return Cost(wall, sum(now - before.get(pid, 0) for pid, now in self._clocks().items()))

    def _clocks(self) -> dict[int, float]:
        clocks = {}
        children = [child for root in self._roots for child in root.children(recursive=True)]
        for process in (*self._roots, *children):
            with suppress(OSError):
                # What clock_getcpuclockid gives on Linux. /proc counts only in steps of 10 ms.
                clocks[process.pid] = time.clock_gettime(~process.pid << 3 | 2)
        return clocks
