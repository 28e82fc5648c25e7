"""The dashboard at scale: `make bench-dashboard`. Exits with 1 if a figure misses its target."""

import os
import tempfile
from contextlib import ExitStack
from dataclasses import astuple
from pathlib import Path
from statistics import median

import typer

from benchmarks.dashboard.findings import ALERTS, add_findings
from benchmarks.dashboard.visits import pid_of, visit
from benchmarks.meter import Meter
from benchmarks.service import dataset
from benchmarks.stack import Service, start_service
from ringbench.cli.console import print_table
from tests.support.browser import chromium

MAX_MILLISECONDS, MAX_KILOBYTES = 1000, 250


def views(commits: int) -> dict[str, str]:
    return {
        "overview": "",
        "commits": "/commits",
        "commit": "/commits/HEAD",
        "compare, oldest and newest": f"/compare?base={dataset.sha_at(0)}&head=HEAD",
        f"history, 6 series of {commits:,}": "/history?commits=1000",
        "methods": "/methods",
        "checks": "/checks",
        "alerts": "/alerts",
        "alert": "/alerts/1",
        "gates": "/gates",
        "gate, 1,000 regressions": "/gates/1",
        "fleet": "/fleet",
        "job": "/jobs/1",
        "settings": "/settings",
    }


def report(service: Service, commits: int, repeats: int) -> bool:
    """Prints the table, and returns whether every target is met."""
    paths = {name: f"/p/{dataset.PROJECT}{path}" for name, path in views(commits).items()}
    with chromium() as browser:
        meter = Meter(pid_of(browser), service.api.pid, service.postgres.pid)
        # In rounds, so that a slow minute of the machine does not fall on one view.
        rounds = [
            [visit(browser, meter, service.url, path) for path in paths.values()]
            for _ in range(repeats)
        ]
    rows, met = [], True
    for name, *visits in zip(paths, *rounds, strict=True):
        *times, sizes = zip(*map(astuple, visits), strict=True)
        shown, complete, processor, again = map(median, times)
        size = max(sizes)
        fine = complete < MAX_MILLISECONDS and (name != "overview" or size < MAX_KILOBYTES)
        met &= fine
        figures = (f"{figure:,.0f}" for figure in (shown, complete, processor, again, size))
        rows.append((name, *figures, "" if fine else "MISSED"))
    headings = ["view", "data ms", "complete ms", "processor ms", "reloaded ms", "KB sent", ""]
    print_table(headings, rows, right=(1, 2, 3, 4, 5))
    print(f"Targets: complete in under {MAX_MILLISECONDS} ms; overview under {MAX_KILOBYTES} KB")
    print(f"{os.cpu_count()} cores; load average {os.getloadavg()[0]:.1f} over a minute")
    return met


def main(
    commits: int = typer.Option(1000, min=ALERTS + 1, help="1,000 cases on 10 testbeds each."),
    repeats: int = typer.Option(5, min=1, help="Visits to each view, with an empty cache."),
) -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        service = start_service(stack, Path(folder))
        print(f"Filling to {commits * dataset.CASES * dataset.TESTBEDS:,} results", flush=True)
        dataset.create_frame()
        dataset.add_commits(range(commits), measured=True)
        add_findings()
        raise typer.Exit(not report(service, commits, repeats))


if __name__ == "__main__":
    typer.run(main)
