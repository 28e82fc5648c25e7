"""Runs child processes under a time limit and an output limit."""

import contextlib
import os
import re
import resource
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ringbench.model import MAX_LOG_CHARACTERS
from ringbench.system import guard
from ringbench.system.errors import Aborted, HostTrouble

MAX_OUTPUT_BYTES = 256 << 20
STACK_BYTES = 60 << 20  # Classic McEliece keeps megabytes there; macOS allows no more
_WATCH_SECONDS = 0.25
_SIGNALLED = 128  # bubblewrap adds this to the signal that ended its child
_LEAST_FREE_BYTES = 32 << 20
# As GNU ld, lld and the dynamic loader say it, behind paths into the cache.
_UNDEFINED = re.compile(r"undefined (?:symbol: |reference to `)([\w.$]{1,200})")


@dataclass(frozen=True)
class Finished:
    status: int
    output: bytes
    log: str
    stopped: str | None  # why it was killed

    def checked(self, what: str) -> bytes:
        if self.stopped:
            raise Aborted(f"{what} {self.stopped}", self.log, hung=True)
        if self.status < 0:
            cause = signal.strsignal(-self.status) or f"signal {-self.status}"
            raise Aborted(f"{what} crashed: {cause}", self.log)
        if self.status and (missing := _UNDEFINED.search(self.log)):
            raise Aborted(f"{what} failed: no source or library defines `{missing[1]}`", self.log)
        if self.status:
            lines = self.log.strip().splitlines() or [f"exit status {self.status}"]
            marks = ("error", "overflowed")
            cause = next((x for x in lines if any(m in x.lower() for m in marks)), lines[-1])
            raise Aborted(f"{what} failed: {cause.strip()[:300]}", self.log)
        return self.output


def raise_for_host_trouble(*folders: Path | None) -> None:
    """After a tool has failed. The disk is asked, since the tool's log is the commit's to write."""
    for folder in (*folders, Path(tempfile.gettempdir())):
        if (
            folder
            and folder.exists()
            and (free := shutil.disk_usage(folder).free) < _LEAST_FREE_BYTES
        ):
            raise HostTrouble(f"the disk of {folder} is full: {free >> 10:,} KiB are free")


def set_child_limits() -> None:
    """Children inherit a deep stack, and leave no core files."""
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    wanted = STACK_BYTES if hard == resource.RLIM_INFINITY else min(STACK_BYTES, hard)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if soft != wanted:
            resource.setrlimit(resource.RLIMIT_STACK, (wanted, hard))


def run(
    command: Sequence[str | Path],
    *,
    seconds: float,
    stdin: bytes = b"",
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    writable: Path | None = None,
) -> Finished:
    """`writable` is the one folder of the build cache that a runner lets it write to."""
    with (
        tempfile.TemporaryFile() as source,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as log,
    ):
        source.write(stdin)
        source.seek(0)
        try:
            child = subprocess.Popen(
                guard.guarded(command, writable),
                stdin=source,
                stdout=output,
                stderr=log,
                cwd=cwd,
                env={**os.environ, "LC_ALL": "C", **(env or {})},
            )
        except OSError as error:
            return Finished(127, b"", f"cannot start {command[0]}: {error.strerror}", None)
        done = threading.Event()
        stopped: list[str] = []

        def watch() -> None:
            waited = 0.0
            while not stopped and not done.wait(_WATCH_SECONDS):
                waited += _WATCH_SECONDS
                if waited >= seconds:
                    stopped.append(f"hung: no end after {seconds:g} seconds")
                elif sum(os.fstat(f.fileno()).st_size for f in (output, log)) > MAX_OUTPUT_BYTES:
                    stopped.append(f"printed more than {MAX_OUTPUT_BYTES >> 20} MiB")
            child.kill()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            child.wait()
        finally:
            done.set()
            watcher.join()
        output.seek(0)
        log.seek(0)
        text = log.read(MAX_LOG_CHARACTERS).decode(errors="replace")
        data = b"" if stopped else output.read(MAX_OUTPUT_BYTES)
        status = child.returncode
        if guard.is_on() and status - _SIGNALLED in signal.valid_signals():
            status = _SIGNALLED - status
        return Finished(status, data, text, next(iter(stopped), None))


def first_line(command: Sequence[str | Path]) -> str | None:
    """The first line that a tool prints, or None if it does not run."""
    finished = run(command, seconds=120)
    lines = finished.output.decode(errors="replace").splitlines()
    return lines[0].strip() if finished.status == 0 and lines else None
