import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ringbench_server.imports import spool
from ringbench_server.jobs.tasks import sync_project
from tests.support.fake_runner import FakeRunner
from tests.support.service import new_token, wait_for

SAMPLES = Path(__file__).parents[2] / "runners" / "formats" / "samples"


def upload(client, content, **params):
    return client.post("/projects/demo/imports", content=content, params=params)


def stored(client, **params):
    return client.get("/projects/demo/results", params=params).json()["items"]


def exported(client, **params):
    response = client.get("/projects/demo/export", params=params)
    assert response.status_code == 200, response.text
    return list(csv.DictReader(io.StringIO(response.text)))


@pytest.fixture
def measured(project, repository, caller):
    """Two commits, at 100 and then 90 instructions."""
    values = {repository.commit("First"): 100, repository.commit("Second"): 90}
    runner = FakeRunner(caller("runner"))
    sync_project(project.id)
    runner.measure_all(values.get)
    return list(values)


def test_importing_twice_adds_nothing_and_nor_does_an_export(project, admin):
    total = 0
    # One repeats the figures of pqm4.csv, and the other names no scheme.
    for sample in sorted({*SAMPLES.iterdir()} - {SAMPLES / "pqm4.md", SAMPLES / "pq-crystals.txt"}):
        report = upload(admin, sample.read_bytes()).json()
        assert report["added"] == len(report["results"]) > 0
        total += report["added"]
        assert upload(admin, sample.read_text().encode("utf-16")).json()["added"] == 0
    assert len(stored(admin, provenance="imported")) == total
    for name in ("csv", "json"):
        copy = admin.get("/projects/demo/export", params={"format": name, "history": True})
        report = upload(admin, copy.content).json()
        assert (report["added"], len(report["results"])) == (0, total)


def test_a_history_becomes_a_series_in_order(project, admin):
    upload(admin, (SAMPLES / "data.js").read_bytes())
    history = admin.get(f"/projects/demo/series/{stored(admin)[0]['series']}").json()
    points = [(point["subject"], point["value"]) for point in history["points"]]
    assert points == [("First", 51000), ("Second", 49000)]
    assert [row["value"] for row in exported(admin)] == ["49000"]


def test_an_imported_history_gets_its_change_points(project, admin, worker):
    rows = (f"x,{100 if day < 15 else 120},{day:07x},2024-01-{day:02}" for day in range(1, 31))
    upload(admin, "\n".join(["name,cycles,commit,date", *rows]))
    levels = f"/projects/demo/series/{stored(admin)[0]['series']}/levels"
    newest = wait_for(lambda: admin.get(levels).json()["items"])[0]
    assert (newest["commit"], newest["ratio"]) == (f"{15:07x}", pytest.approx(1.2))


def test_a_second_run_of_a_commit_is_kept_beside_the_first(project, admin):
    runs = "name,cycles,commit,date\nx,10,abcdef12,2024-01-01\nx,11,abcdef12,2024-01-02\n"
    assert [upload(admin, runs).json()["added"] for _ in range(2)] == [2, 0]
    assert [(r["value"], r["commit"], r["note"]) for r in stored(admin)] == [
        (10, "abcdef12", None),
        (11, None, "another run of abcdef12"),
    ]


def test_an_edited_file_adds_only_what_changed(project, admin):
    upload(admin, "name,cycles\nx,1\ny,2\n")
    assert upload(admin, "name,cycles\nx,1\ny,3\n").json()["added"] == 1
    assert [row["value"] for row in exported(admin)] == ["1", "3"]


def test_a_bad_file_or_a_dry_run_adds_nothing(project, admin):
    refusal = upload(admin, "name,cycles\nx,1\ny,fast\n")
    assert (refusal.status_code, refusal.json()["detail"]) == (
        422,
        "line 3: 'fast' is not a number",
    )
    assert len(upload(admin, "name,cycles\nx,1\n", dry_run=True).json()["results"]) == 1
    assert stored(admin) == []


def test_a_clash_of_units_undoes_the_whole_file(project, admin):
    header = "name,metric,value,unit,testbed\n"
    upload(admin, header + "x,energy,1,mJ,b\n")
    refusal = upload(admin, header + "y,energy,1,mJ,a\nx,energy,2,J,b\n")
    assert "kept in mJ" in refusal.json()["detail"]
    assert [result["scheme"] for result in stored(admin)] == ["x"]


def test_a_file_is_stored_whole_across_chunks_or_refused_past_the_limit(
    project, admin, monkeypatch
):
    monkeypatch.setattr(spool, "_CHUNK", 7)
    monkeypatch.setattr("ringbench.formats.source.MAX_FIGURES", 40)
    rows = [f"s{n % 4},{n + 1},{n // 4:07x},2024-01-{n // 4 + 1:02}" for n in range(41)]
    header = "name,cycles,commit,date"
    assert "more than 40 figures" in upload(admin, "\n".join([header, *rows])).json()["detail"]
    reports = [upload(admin, "\n".join([header, *rows[:40]])).json() for _ in range(2)]
    assert [(report["added"], len(report["results"])) for report in reports] == [(40, 40), (0, 40)]
    assert sorted(result["value"] for result in stored(admin)) == list(range(1, 41))


def test_only_an_admin_imports(project, anonymous, caller):
    assert upload(anonymous, "name,cycles\nx,1\n").status_code == 401
    assert upload(caller("reader"), "name,cycles\nx,1\n").status_code == 403


def test_a_file_never_joins_a_measured_series(measured, admin):
    forged = stored(admin, commit=measured[1])[0] | {"value": 1, "commit": measured[1][:8]}
    upload(admin, json.dumps({"results": [forged]}))
    assert [(r["testbed"], r["provenance"], r["value"]) for r in stored(admin, commit="HEAD")] == [
        ("lab-native", "counted", 90),
        ("lab-native (imported)", "imported", 1),
    ]


def test_export_gives_the_latest_one_commit_or_all(measured, anonymous):
    def values(**params):
        return [row["value"] for row in exported(anonymous, **params)]

    assert values() == ["90"]
    assert values(commit=measured[0]) == ["100"]
    assert values(history=True) == ["100", "90"]
    assert values(scheme="other*") == []


def test_published_figures_name_their_paper_and_hardware(project, anonymous):
    wanted = {"scheme": "ntruhrss701", "impl": "neon-*", "operation": "mul"}
    (row,) = exported(anonymous, published=True, **wanted)
    assert (row["value"], row["provenance"]) == ("31478", "published")
    assert "Cortex-A72" in row["testbed"] and "Algorithmic Views" in row["note"]
    assert anonymous.get("/published", params=wanted).json()["items"][0]["isa"] == "aarch64"


def test_the_check_matrix_shows_each_testbeds_newest_commit(project, repository, caller, anonymous):
    statuses = {repository.commit("Good"): "pass", repository.commit("Bad"): "fail"}
    runner = FakeRunner(caller("runner"))
    sync_project(project.id)
    while lease := runner.lease():
        check = {"scheme": "toy", "impl": "ref", "target": "native", "check": "kat"}
        runner.deliver(lease, checks=[check | {"status": statuses[lease["commit"]]}])
        runner.finish(lease)
    for params, status in (({}, "fail"), ({"commit": next(iter(statuses))}, "pass")):
        matrix = anonymous.get("/projects/demo/check-matrix", params=params).json()
        (impl,) = matrix["impls"]
        assert (impl["statuses"], impl["summaries"][0]["answers"]) == ([{"kat": status}], status)


def ringbench(*arguments, **env):
    command = [sys.executable, "-m", "ringbench", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | env, capture_output=True, text=True)


def test_the_commands_import_and_export(project, server, tmp_path):
    env = {"RINGBENCH_SERVER": server, "RINGBENCH_PROJECT": "demo"}
    done = ringbench("import", SAMPLES / "pqm4.csv", RINGBENCH_TOKEN=new_token("admin"), **env)
    assert done.stdout == "read as pqm4: 10 figures added, 0 known already\n", done.stderr
    ringbench("export", "--metric", "cycles", "-o", tmp_path / "table.tex", **env)
    assert r"toykem & m4f & 1,200,300 & 45,600 \\" in (tmp_path / "table.tex").read_text()


def test_the_command_names_the_scheme_of_a_file_that_has_none(project, server, admin):
    env = {"RINGBENCH_SERVER": server, "RINGBENCH_PROJECT": "demo"}
    file = SAMPLES / "pq-crystals.txt"
    done = ringbench("import", file, "--scheme", "k", RINGBENCH_TOKEN=new_token("admin"), **env)
    assert done.stdout == "read as pq-crystals: 2 figures added, 0 known already\n", done.stderr
    assert {(row["scheme"], row["value"]) for row in stored(admin)} == {("k", 700), ("k", 21000)}


def test_the_commands_work_on_a_file_without_a_server(tmp_path):
    done = ringbench(
        "import", "--dry-run", "--json", SAMPLES / "plain.csv", PYTHONIOENCODING="ascii"
    )
    assert json.loads(done.stdout)["results"][0]["testbed"] == "Café board"
    done = ringbench("export", SAMPLES / "ringbench.json", "--format", "markdown")
    assert done.stdout.startswith("**ticks on desk (measured)**")
    (tmp_path / "bad.csv").write_text("name,cycles\nx,fast\n")
    done = ringbench("import", "--dry-run", tmp_path / "bad.csv")
    assert done.returncode == 2 and "bad.csv: line 2" in done.stderr
