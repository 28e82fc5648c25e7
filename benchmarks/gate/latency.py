"""How long `ringbench compare` keeps an author waiting, on the whole kernel tree."""

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

KERNEL_FILE = "kernels/generator/ntt_avx2/rader.py"


def _git(repository: Path, *arguments: str) -> None:
    identity = ("-c", "user.name=bench", "-c", "user.email=bench@example.invalid")
    subprocess.run(["git", *identity, *arguments], cwd=repository, check=True)


def make_repository(kernels: Path, repository: Path) -> None:
    shutil.copytree(
        kernels, repository / "kernels", ignore=shutil.ignore_patterns("build", "__py*")
    )
    _git(repository, "init", "--quiet")
    _git(repository, "add", "--all")
    _git(repository, "commit", "--quiet", "--message", "Base")


def warm_cache(repository: Path) -> None:
    """What a runner has after it has checked the base."""
    command = [sys.executable, "-m", "ringbench", "run", "--json", "--reuse", "--op=decaps"]
    subprocess.run([*command, f"--tree={repository}"], capture_output=True, check=False)


def time_edit(repository: Path, name: str, text: str) -> tuple[float, str]:
    """Seconds to gate a commit that writes one file, and what the gate did."""
    (repository / name).write_text(text)
    _git(repository, "add", "--all")
    _git(repository, "commit", "--quiet", "--message", f"Edit {name}")
    command = [sys.executable, "-m", "ringbench", "compare", "HEAD~1", "HEAD", "--json"]
    started = time.monotonic()
    done = subprocess.run([*command, f"--tree={repository}"], capture_output=True, check=False)
    seconds = time.monotonic() - started
    _git(repository, "reset", "--quiet", "--hard", "HEAD~1")
    report = json.loads(done.stdout)
    methods = Counter(case["method"] for case in report["cases"])
    work = f"{methods['interleaved']} cases timed, {methods['same-code']} with equal code"
    return seconds, f"{report['verdict']}; {work}"
