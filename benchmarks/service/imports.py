"""The largest imports, while someone else keeps asking."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from ringbench.formats.source import MAX_FIGURES
from ringbench.system.client import Client, Refused


def _table(figures: int) -> str:
    rows = (
        f"s{n % 1000},{1000 + n},{n // 1000:07x},2024-01-01T00:{n // 60_000:02}:{n // 1000 % 60:02}"
        for n in range(figures)
    )
    return "\n".join(["name,cycles,commit,date", *rows])


def _google_benchmark(figures: int) -> str:
    """Each row has two figures."""
    counts = ("family_index", "repetitions", "repetition_index", "threads", "iterations")
    rows = [
        {"name": f"s{n % 1000}/op{n // 1000}", "run_type": "iteration", "time_unit": "ns"}
        | dict.fromkeys((*counts, "real_time", "cpu_time"), 1000 + n)
        for n in range(figures // 2)
    ]
    return json.dumps({"context": {"host_name": "bench"}, "benchmarks": rows}, indent=1)


def largest_imports(url: str, token: str) -> dict[str, float]:
    importer, other, waits = Client(url, token), Client(url), []
    importer.post("/projects", json={"slug": "imported"})

    def store(file: str) -> float:
        started = time.perf_counter()
        importer.request("POST", "/projects/imported/imports", content=file, timeout=None)
        return time.perf_counter() - started

    def refuse(file: str) -> float:
        started = time.perf_counter()
        with suppress(Refused):
            store(file)
            raise SystemExit("an import past the limit was stored")
        return time.perf_counter() - started

    runs = {
        "an import too large, s to refuse": (refuse, _table(MAX_FIGURES + 1)),
        "the largest import of CSV, s": (store, _table(MAX_FIGURES)),
        "the same of JSON, s": (store, _google_benchmark(MAX_FIGURES)),
    }
    with ThreadPoolExecutor(1) as pool:
        seconds = {name: pool.submit(*run) for name, run in runs.items()}
        while not all(each.done() for each in seconds.values()):
            started = time.perf_counter()
            other.get("/health")
            waits.append(1000 * (time.perf_counter() - started))
            time.sleep(0.2)
    figures = {name: each.result() for name, each in seconds.items()}
    return figures | {"/health meanwhile, longest ms": max(waits)}
