"""A real API, worker, agent, compiler and QEMU, from a push to the guilty commit and function."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.gate_tree import source, start
from tests.support.service import new_token, wait_for


@pytest.mark.full
def test_a_slowdown_among_16_unmeasured_commits_is_bisected_and_accepted(
    admin, project, repository, worker, server, start_runner
):
    def items(path):
        return admin.get(f"/projects/demo{path}").json()["items"]

    def ringbench(*arguments):
        command = [sys.executable, "-m", "ringbench", *arguments, "--project=demo"]
        env = os.environ | {"RINGBENCH_SERVER": server, "RINGBENCH_TOKEN": token}
        return subprocess.run(command, env=env, cwd=repository.path, capture_output=True, text=True)

    token = new_token("admin", name="maintainer")
    admin.patch("/projects/demo", json={"settings": {"depth": 1, "constant_time": False}})
    start(repository)
    repository.git("branch", "followed")
    admin.patch("/projects/demo", json={"branch": "followed"})
    start_runner("lab", "--target=qemu-aarch64")
    wait_for(lambda: items("/results"), 300)

    # Every commit changes the code a little, and the eleventh a lot.
    turns = [1000 + n % 3 + 100 * (n >= 10) for n in range(17)]
    shas = [repository.commit(f"Tune {n}", {"kem.c": source(each)}) for n, each in enumerate(turns)]
    repository.git("branch", "--force", "followed")

    def located():
        return [
            a
            for a in items("/alerts")
            if all(s["state"] == "located" and s["finding"]["explanation"] for s in a["steps"])
        ]

    (alert,) = wait_for(located, 600)
    (step,) = alert["steps"]
    assert (alert["commit"]["sha"], step["good"]["sha"]) == (shas[10], shas[9])
    assert step["finding"]["explanation"]["functions"][0]["function"] == "stir"
    assert len(items("/jobs?kind=measure")) <= 2 + 5

    gated = ringbench("gate", "followed", "HEAD~6", "--json")
    assert (gated.returncode, json.loads(gated.stdout)["base"]) == (1, shas[9]), gated.stderr
    assert "regressed: 1 accepted" in ringbench("accept", shas[10][:9], "--why=Safer").stdout
    (accepted,) = wait_for(lambda: items("/alerts?state=accepted"))
    assert (accepted["who"], accepted["note"]) == ("maintainer", "Safer")
    assert ringbench("rename", "toy/ref", "toy/plain").stdout == "12 series renamed\n"
    assert [each["impl"] for each in items("/series")] == ["plain"] * 12
