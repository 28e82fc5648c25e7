"""Runs the shell steps of ci/ with the variables that GitHub and GitLab would set."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.gate_tree import source, start
from tests.support.repository import Repository

CI = Path(__file__).parents[3] / "ci"
ARGUMENTS = "--target qemu-aarch64 --op enc* --no-constant-time"


@pytest.fixture
def slower(tmp_path):
    repository = Repository(tmp_path / "checkout")
    base = start(repository)
    repository.git("update-ref", "refs/remotes/origin/$(trunk)", base)
    return repository, base, repository.commit("Slow", {"kem.c": source(1020), "enclosure": ""})


def run(shell, script, repository, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "RINGBENCH_SERVER": ""} | variables
    return subprocess.run([shell, "-ec", script], cwd=repository.path, env=env).returncode


def test_the_github_action_fails_and_reports(slower, tmp_path):
    repository, _, head = slower
    step = yaml.safe_load((CI / "github/action.yml").read_text())["runs"]["steps"][-1]
    files = {name: str(tmp_path / name) for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")}
    inputs = {"BASE": "$(trunk)", "HEAD": head, "TREE": ".", "ARGUMENTS": ARGUMENTS}
    assert inputs.keys() <= step["env"].keys()
    assert run("bash", step["run"], repository, **files, **inputs) == 1
    assert (tmp_path / "GITHUB_OUTPUT").read_text() == "verdict=regressed\n"
    assert "stir" in (tmp_path / "GITHUB_STEP_SUMMARY").read_text()


def test_the_gitlab_job_fails_and_reports(slower):
    repository, base, head = slower
    job = yaml.safe_load((CI / "gitlab/ringbench.yml").read_text())["ringbench"]
    variables = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": base, "CI_COMMIT_SHA": head}
    script = "\n".join(job["script"])
    assert run("sh", script, repository, RINGBENCH_ARGUMENTS=ARGUMENTS, **variables) == 1
    assert "<failure" in (repository.path / job["artifacts"]["reports"]["junit"]).read_text()
