"""Times a `ringbench` command. On a crowded machine its processor time says more than the wall."""

import os
import subprocess
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Timed:
    output: bytes
    seconds: float
    processor_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, with {self.processor_seconds:.1f} s of processor time"


def time_command(*arguments: str) -> Timed:
    before = os.times()
    command = [sys.executable, "-m", "ringbench", *arguments, "--json"]
    done = subprocess.run(command, capture_output=True, check=False)
    after = os.times()
    if not done.stdout:
        sys.exit(done.stderr.decode())
    used = [moment.children_user + moment.children_system for moment in (before, after)]
    return Timed(done.stdout, after.elapsed - before.elapsed, used[1] - used[0])
