"""What the benchmark asks of a running API."""

import json
import random
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from sqlalchemy import func, select

from benchmarks.meter import Cost, Meter
from benchmarks.service.dataset import CASES, PROJECT, TESTBEDS, sha_at
from ringbench.system.client import Client
from ringbench_server.core.db import transaction
from ringbench_server.jobs.models import Job
from ringbench_server.results.models import Figure

_SPREAD = {"samples": 100, "q1": 99_000, "q3": 101_000, "low": 99_900, "high": 100_100}


def query_times(client: Client, meter: Meter, commits: int, requests: int) -> dict[str, Cost]:
    """The 95th percentile in milliseconds, each request about other rows."""
    pick = random.Random(1)

    def compare(base: int, head: int) -> str:
        return f"compare?base={sha_at(base)}&head={sha_at(head)}"

    paths: dict[str, Callable[[], str]] = {
        "series": lambda: f"series/{pick.randint(1, CASES * TESTBEDS)}",
        "comparison, neighbours": lambda: compare(n := pick.randrange(commits - 1), n + 1),
        "comparison, any two": lambda: compare(*sorted(pick.sample(range(commits), 2))),
        "results of one scheme": lambda: f"results?scheme=scheme{pick.randrange(CASES // 50)}",
        "commits": lambda: f"commits?cursor={pick.randrange(commits)}",
        "verdicts": lambda: f"verdicts?limit=40&cursor={pick.randrange(commits)}",
        "a commit's verdict": lambda: f"compare?head={sha_at(pick.randrange(commits))}",
        "the branch's health": lambda: "status",
        "methods of one scheme": lambda: f"methods?scheme=scheme{pick.randrange(CASES // 50)}",
    }

    def percentile(path: Callable[[], str]) -> Cost:
        def ask() -> None:
            client.request("GET", f"/projects/{PROJECT}/{path()}")

        costs = [meter.seconds(ask) for _ in range(requests)]
        return Cost(*1000 * np.percentile(costs, 95, axis=0))

    return {name: percentile(path) for name, path in paths.items()}


def _testbed(number: int) -> dict[str, Any]:
    target = "native" if number % 2 else "qemu-aarch64"
    return {"name": f"bed{number}", "target": target, "isa": "aarch64", "fingerprint": {}}


def _enrol(client: Client, name: str, testbeds: list[dict[str, Any]]) -> str:
    body = {"name": name, "machine": name, "version": "benchmark", "testbeds": testbeds}
    return f"/runners/{client.post('/runners', json=body)['id']}/lease"


def _part(testbed: dict[str, Any]) -> bytes:
    timed = testbed["target"] == "native"
    metric = "cycles" if timed else "instructions"
    common = {"target": testbed["target"], "testbed": testbed["name"], "value": 100_000}
    common |= {"metric": metric, "unit": metric, "spread": _SPREAD if timed else None}
    common |= {"provenance": "measured" if timed else "counted", "code_hash": "0" * 32}
    results = [
        {"scheme": f"scheme{n // 50}", "impl": f"impl{n // 5 % 10}", "operation": f"op{n % 5}"}
        | common
        for n in range(CASES)
    ]
    covers = sorted({f"{result['scheme']}/{result['impl']}" for result in results})
    report = {"testbeds": [testbed], "results": results}
    return json.dumps({"covers": covers, "report": report}).encode()


def _drain(clients: list[Client], lease_paths: list[str], parts: dict[str, bytes]) -> list[int]:
    """Runners at once finish every queued job, posting its testbed's part if there is one."""

    def work(client: Client, lease_path: str) -> list[int]:
        jobs = []
        while lease := client.post(lease_path):
            path, headers = f"/leases/{lease['id']}", {"Content-Type": "application/json"}
            if part := parts.get(lease["testbed"]):
                client.post(f"{path}/parts", content=part, headers=headers)
            client.post(f"{path}/outcome", json={"status": "done"})
            jobs.append(lease["job"])
        return jobs

    with ThreadPoolExecutor(len(clients)) as pool:
        return [job for jobs in pool.map(work, clients, lease_paths) for job in jobs]


def ingestion_rate(connect: Callable[[], Client], meter: Meter, runners: int) -> Cost:
    """Results stored a second by runners that lease, post and finish each queued job."""
    testbeds = [_testbed(number + 1) for number in range(TESTBEDS)]
    parts = {testbed["name"]: _part(testbed) for testbed in testbeds}

    clients = [connect() for _ in range(runners)]
    paths = [_enrol(client, f"ingest{n}", testbeds[n::runners]) for n, client in enumerate(clients)]
    jobs: list[int] = []
    cost = meter.seconds(lambda: jobs.extend(_drain(clients, paths, parts)))
    commits = select(Job.commit_id).where(Job.id.in_(jobs))
    with transaction() as session:
        stored = session.scalar(select(func.count()).where(Figure.commit_id.in_(commits)))
    return Cost(*((stored or 0) / seconds for seconds in cost))


def lease_counts(connect: Callable[[], Client], runners: int) -> Counter[int]:
    """How often each queued job is leased when all the runners ask at once."""
    clients = [connect() for _ in range(runners)]
    paths = [
        _enrol(client, f"simulated{n}", [_testbed(n % TESTBEDS + 1)])
        for n, client in enumerate(clients)
    ]
    return Counter(_drain(clients, paths, parts={}))
