from ringbench_server.commits.tasks import sync_project
from tests.support.fake_runner import FakeRunner
from tests.support.service import wait_for


def history(client):
    return client.get("/projects/demo/commits").json()["items"]


def test_a_worker_follows_the_repository_unasked(project, repository, anonymous, caller, worker):
    first = repository.commit("first")
    runner = FakeRunner(caller("runner"))
    assert wait_for(runner.lease)["commit"] == first
    second = repository.commit("second")
    wait_for(lambda: [c["sha"] for c in history(anonymous)] == [second, first])


def test_figures_come_back_in_history_order(project, repository, anonymous, caller):
    shas = [repository.commit(f"commit {n}") for n in range(3)]
    runner = FakeRunner(caller("runner"))
    sync_project(project.id)
    runner.measure_all(lambda sha: 100 + shas.index(sha))

    (series,) = anonymous.get("/projects/demo/series").json()["items"]
    points = anonymous.get(f"/projects/demo/series/{series['id']}").json()["points"]
    assert [(p["commit"], p["value"]) for p in points] == list(
        zip(shas, (100, 101, 102), strict=True)
    )
    assert {commit["status"] for commit in history(anonymous)} == {"passed"}
