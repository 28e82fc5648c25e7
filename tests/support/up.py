"""Runs `ringbench up` as a user would."""

import os
import signal
import subprocess
from contextlib import contextmanager

import httpx
import psutil

from ringbench_server.local.process import free_port


def plain_environment(**more):
    """Without the settings that the service's fixtures put into this process."""
    return {k: v for k, v in os.environ.items() if not k.startswith("RINGBENCH_")} | more


@contextmanager
def running_up(program, data, *flags, **options):
    """Yields a client for the project `kernels`; then presses Ctrl-C and checks that all ended."""
    port = free_port()
    command = [*program, "up", f"--port={port}", f"--data={data}", *flags]
    options.setdefault("env", plain_environment())
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, process_group=0, **options
    ) as up:
        try:
            assert any(line.startswith("Ready") for line in up.stdout)
            with httpx.Client(
                base_url=f"http://127.0.0.1:{port}/api/v1/projects/kernels", timeout=60
            ) as client:
                yield client
            family = psutil.Process(up.pid).children(recursive=True)
        finally:
            os.killpg(up.pid, signal.SIGINT)
            status = up.wait(120)
            for log in data.glob("logs/*.log"):
                print(f"--- {log.name}\n{log.read_text()[-2000:]}")
    assert status == 0
    assert psutil.wait_procs(family, timeout=20)[1] == []
