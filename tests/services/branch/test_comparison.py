import pytest

from tests.support.figure_runner import UNBUILT


def compare(lab, base, head):
    return lab.call("GET", f"/compare?base={base}&head={head}")


def test_stored_counts_get_a_verdict(lab):
    base, same, head = (lab.push(cost)[0] for cost in (1000, 1000, 900))
    found = compare(lab, base, head)
    assert (found["verdict"], found["cases"][0]["ratio"]) == ("improved", 0.9)
    found = compare(lab, base, same)
    assert (found["verdict"], found["same_code"], found["cases"]) == ("unchanged", 1, [])
    unmeasured, _ = lab.push(900, 900)
    assert compare(lab, unmeasured, head)["verdict"] == "inconclusive"


def test_the_limit_cuts_the_smallest_changes_and_no_regression(lab):
    (base,) = lab.push(dict.fromkeys("abcde", 1000))
    (head,) = lab.push({"a": 1100, "b": 1200, "c": 900, "d": 800, "e": 1001})
    found = lab.call("GET", f"/compare?base={base}&head={head}&limit=1")
    assert [case["impl"] for case in found["cases"]] == ["b", "a", "d"]
    assert found["left_out"] == {"improved": 1, "unchanged": 1}


def test_times_get_a_verdict_unasked_and_across_commits_from_their_chain(lab):
    lab.runner.metric, shas = "ticks", []
    for lab.runner.stored_factor, cost in [(1, 1000), (1.7, 1001), (0.5, 1500), (0.6, 1501)]:
        shas += lab.push(cost)
    assert lab.verdicts() == ["unchanged", "regressed", "unchanged", "baseline"]
    found = compare(lab, shas[0], shas[3])
    (case,) = found["cases"]
    assert (found["verdict"], case["ratio"]) == ("regressed", pytest.approx(1.501))
    assert case["low"] < case["ratio"] < case["high"] and case["head"] is None
    assert found["alerts"] == [lab.items("/alerts")[0]["id"]]
    assert compare(lab, shas[3], shas[0])["verdict"] == "improved"
    (series,) = lab.call("GET", f"/histories?series={lab.items('/series')[0]['id']}")["series"]
    assert series["changes"]["verdict"] == ["unchanged", "regressed", "unchanged"]


def test_a_chain_with_a_missing_link_gives_no_verdict(lab):
    lab.runner.metric = "ticks"
    (base,) = lab.push(1000)
    lab.commit(2000)
    lab.sync()
    lab.runner.do(lab.runner.lease())
    lab.run_tasks()
    assert lab.verdicts()[0] == "pending"
    lab.call("POST", f"/jobs/{lab.items('/jobs?kind=compare')[0]['id']}/cancel")
    (head,) = lab.push(2001)
    assert lab.verdicts() == ["unchanged", "inconclusive", "baseline"]
    assert compare(lab, base, head)["verdict"] == "inconclusive"


@pytest.mark.parametrize("other", [UNBUILT, 7], ids=["every impl", "one impl"])
@pytest.mark.parametrize(("cost", "verdict"), [(1000, "unchanged"), (1200, "regressed")])
def test_a_mended_build_has_one_verdict_everywhere(lab, other, cost, verdict):
    lab.push({"a": 1000, "b": 7})
    (broken,) = lab.push({"a": UNBUILT, "b": other})
    (mended,) = lab.push({"a": cost, "b": 7})
    gate = lab.call("POST", "/gates", head=mended)["id"]
    lab.work()
    gate, page = lab.call("GET", f"/gates/{gate}"), lab.call("GET", f"/compare?head={mended}")
    said = {lab.verdicts()[0], page["verdict"], compare(lab, broken, mended)["verdict"]}
    assert said | {gate["verdict"]} == {verdict}
    if verdict == "regressed":
        assert gate["undecided"] == page["undecided"] == ["toy/a/mul lab-native instructions"]
        assert page["verdicts"][0]["suspects"] == 2
        assert lab.items("/alerts")[0]["blame"].startswith("one of 2 commits")


def test_a_case_is_removed_only_where_the_job_looked_for_it(lab):
    lab.push({"a": 1, "b": 1, "c": 1})
    lab.call("PATCH", "", settings={"impls": ["a", "b"]})
    lab.push({"a": 1, "b": 1, "c": 1})
    assert (lab.verdicts()[0], lab.health()) == ("unchanged", "healthy")
    (removal,) = lab.push({"a": 1})
    assert (lab.verdicts()[0], lab.health()) == ("failed", "failed")
    lab.call("POST", "/acceptances", commit=removal, why="Superseded")
    assert (lab.verdicts()[0], lab.health()) == ("failed", "healthy")


def test_a_commit_is_named_as_git_names_it(lab):
    (first,), (second,) = lab.push(1000), lab.push(900)
    lab.repository.git("tag", "--annotate", "--message=One", "v1", first)
    lab.repository.git("checkout", "-b", "team/topic")
    topic = lab.commit(1200)
    lab.repository.git("checkout", "main")
    lab.sync()
    for base, head in (
        ("HEAD~1", "main"),
        ("v1", "origin/main"),
        (first.upper(), second[:9].upper()),
    ):
        found = compare(lab, base, head)
        assert (found["base"], found["head"], found["verdict"]) == (first, second, "improved")
    assert compare(lab, "main", "team/topic")["verdict"] == "inconclusive"
    lab.call("POST", "/gates", head="team/topic")
    lab.work()
    assert (found := compare(lab, "main", "team/topic"))["verdict"] == "regressed"
    assert found["head"] == topic
    for revision in ("nowhere", "--all", "^main", "v1..main", "main:figures"):
        assert "no commit" in lab.call("GET", f"/compare?base={revision}&head=HEAD", 404)["detail"]
