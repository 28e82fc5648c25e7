"""The commands of docs/adding-a-multiplier.md, run on a copy of the kernel tree."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from generator.manifest import ROOT

PAGE = (ROOT.parent / "docs" / "adding-a-multiplier.md").read_text()
WRITE, NAME, MEASURE, CHECK, TIME = re.findall(r"```sh\n(.*?)```", PAGE, re.S)


def run(folder, *steps):
    shutil.copytree(ROOT, folder / "kernels", ignore=shutil.ignore_patterns("build", "__pycache__"))
    shutil.copytree(ROOT.parent / "scripts", folder / "scripts")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["sh", "-ec", "".join(steps)],
        cwd=folder,
        env=os.environ | {"PATH": path, "COLUMNS": "200"},
        capture_output=True,
        text=True,
    )


def test_the_walk_through_ends_with_a_checked_and_timed_impl(tmp_path):
    done = run(tmp_path, WRITE, NAME, MEASURE, CHECK, TIME)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "c-rotations" in done.stdout and re.search(r"\bmul\b.*\d", done.stdout)


def test_its_check_catches_a_product_that_breaks_the_contract(tmp_path):
    done = run(tmp_path, WRITE.replace(" & (RING_Q - 1)", ""), NAME, MEASURE, CHECK)
    assert done.returncode == 1 and "product" in done.stdout


def test_an_impl_whose_stack_was_never_measured_does_not_build(tmp_path):
    done = run(tmp_path, WRITE, NAME, "make -C kernels SCHEME=ntruhps2048509 IMPL=c-rotations")
    assert done.returncode != 0 and not list(tmp_path.rglob("libkem.a"))
    assert "stack_depths.py --scheme ntruhps2048509 --impl c-rotations" in done.stderr
