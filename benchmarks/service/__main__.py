"""The service at scale: `make bench-service`. Exits with 1 if a figure misses its target."""

import re
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import typer

from benchmarks.meter import Meter
from benchmarks.service import dataset, loads
from benchmarks.service.imports import largest_imports
from benchmarks.service.report import Figure, report
from benchmarks.stack import start, start_service
from ringbench.system.client import Client
from ringbench_server.access.models import Role
from ringbench_server.access.tokens import issue_token
from ringbench_server.core.db import transaction
from ringbench_server.jobs.tasks import sync_project
from ringbench_server.local import roles
from ringbench_server.local.own_project import ensure_own_project
from ringbench_server.local.process import Process

RUNNERS, QUEUED_COMMITS, INGESTED_COMMITS = 100, 100, 10
QUERY_MILLISECONDS = 100


def peak_megabytes(process: Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def agent_memory(stack: ExitStack, data: Path, url: str) -> float:
    """Of a real agent, through a job on one scheme's reference code."""
    choice: dict[str, object] = {"schemes": ["lightsaber"], "impls": ["ref"], "depth": 1}
    with transaction() as session:
        project = ensure_own_project(session, data / "bundled.git", None, choice)
        assert project
        token = issue_token(session, "agent", Role.RUNNER, project)[1]
    agent = start(stack, roles.runner(data, url, token, "agent", ["--target=native"]))
    client = Client(url)
    while not [*client.items("/projects/kernels/jobs", state=["done", "failed"])]:
        if agent.pid is None:
            raise SystemExit(agent.log_tail())
        sync_project(project.id)
        time.sleep(1)
    return peak_megabytes(agent)


def main(
    commits: int = typer.Option(1000, min=20, help="10,000 results each."),
    requests: int = typer.Option(100, min=1, help="Of each kind of query."),
) -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        data = Path(folder)
        url, api, postgres = start_service(stack, data)
        meter = Meter(api.pid, postgres.pid)
        dataset.create_frame()
        times = []
        for stage in (range(commits // 10), range(commits // 10, commits)):
            print(
                f"Filling to {stage.stop * dataset.CASES * dataset.TESTBEDS:,} results", flush=True
            )
            dataset.add_commits(stage, measured=True)
            times.append(loads.query_times(Client(url), meter, stage.stop, requests))

        with transaction() as session:
            token = issue_token(session, "simulated", Role.RUNNER)[1]
        connect, rates = partial(Client, url, token), []
        for runners in (1, dataset.TESTBEDS):
            dataset.add_commits(range(commits, commits + INGESTED_COMMITS), measured=False)
            rates.append(loads.ingestion_rate(connect, meter, runners))
            commits += INGESTED_COMMITS
        dataset.add_commits(range(commits, commits + QUEUED_COMMITS), measured=False)
        leases = loads.lease_counts(connect, RUNNERS)
        queued = QUEUED_COMMITS * dataset.TESTBEDS
        not_once = queued - sum(count == 1 for count in leases.values())
        with transaction() as session:
            admin = issue_token(session, "importer", Role.ADMIN)[1]
        imports = largest_imports(url, admin)
        api_memory, agent = peak_megabytes(api), agent_memory(stack, data, url)

    tenth, full = times
    queries = [
        Figure(f"{name}, p95 ms", *cost, below=QUERY_MILLISECONDS, at_a_tenth=tenth[name])
        for name, cost in full.items()
    ]
    report(
        [
            *queries,
            Figure("results stored a second, from one runner", *rates[0], above=10_000),
            Figure(f"the same, from {dataset.TESTBEDS} at once", *rates[1], above=10_000),
            Figure(f"of {queued} jobs for {RUNNERS} runners, not leased once", not_once, below=1),
            *(Figure(name, value) for name, value in imports.items()),
            Figure("API, peak MB", api_memory, below=300),
            Figure("agent, peak MB", agent, below=150),
        ]
    )


typer.run(main)
