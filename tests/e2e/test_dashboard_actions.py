"""The dashboard's buttons in a browser, on a real API whose runner reads figures from commits."""

import os
import re
import signal

import pytest
from playwright.sync_api import expect

from ringbench_server.gates.planning import open_gate
from ringbench_server.gates.schemas import GateIn
from tests.support.browser import NARROW, open_page, serious_violations, visit
from tests.support.figure_runner import UNBUILT, WRONG, FigureRunner
from tests.support.gate_lab import send_away
from tests.support.service import new_token

HOME = "/p/demo"


@pytest.fixture
def page(browser, server, lab):
    with open_page(browser, server) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto("/api/v1/projects/demo/badge.svg")
        page.evaluate("token => localStorage.setItem('ringbench.token', token)", new_token("admin"))
        yield page


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


def test_an_alert_is_dismissed_and_its_gate_holds_until_it_is_accepted(page, lab):
    lab.push(1000)
    (slow,) = lab.push(1100)
    visit(page, f"{HOME}/commits/{slow}")
    page.get_by_label("Note").fill("Known")
    page.keyboard.press("Enter")
    press(page, "Dismiss")
    expect(page.get_by_role("main")).to_contain_text("admin: Known")
    expect(page.get_by_role("group", name="Verdict")).to_contain_text("▲ regressed– dismissed")
    expect(page.get_by_role("region", name="Alert")).to_be_focused()
    assert [decision["kind"] for decision in lab.items("/decisions")] == ["dismissed"]
    assert lab.items("/alerts")[0]["state"] == "dismissed"

    page.get_by_role("button", name="Run the gate").dblclick()
    page.wait_for_url(f"{HOME}/gates/*")
    lab.work()
    expect(page.get_by_role("status")).to_contain_text("regressed")
    page.get_by_label("Why").fill("Safer")
    press(page, "Accept")
    expect(page.get_by_role("status")).to_contain_text("▲ regressed✓ accepted✓ passed")
    assert [(a["commit"], a["why"]) for a in lab.items("/acceptances")] == [(slow, "Safer")]
    page.get_by_label("Reason to undo it").fill("It is not")
    press(page, "Undo")
    expect(page.get_by_role("status")).not_to_contain_text("passed")
    assert (len(lab.items("/gates")), lab.items("/alerts")[0]["state"]) == (1, "open")


@pytest.mark.full
def test_a_gap_is_named_until_the_skipped_commit_is_measured(page, lab):
    lab.push(1000)
    skipped, newest = lab.push(900, 900)
    main = page.get_by_role("main")
    visit(page, f"{HOME}/commits/{newest}")
    expect(main).to_contain_text("one of 2 commits")
    visit(page, f"{HOME}/commits/{skipped}")
    press(page, "Measure this commit")
    expect(main).to_contain_text("lab-native: queued")
    lab.work()
    page.reload()
    expect(main).to_contain_text("improved")
    visit(page, f"{HOME}/commits/{newest}")
    expect(main).to_contain_text("No case's machine code changed")
    expect(main).not_to_contain_text("one of 2 commits")


@pytest.mark.full
def test_the_overview_blames_no_single_commit_past_a_broken_build_nor_lists_a_fixed_case(page, lab):
    lab.push({"a": 1000, "b": 1000})
    lab.push({"a": UNBUILT, "b": UNBUILT})
    lab.push({"a": 2000, "b": 1100})
    lab.push({"a": 1000, "b": 1100})
    visit(page, HOME)
    regressions = page.get_by_role("region", name="Open regressions")
    expect(regressions).to_contain_text("In one of 2 commits")
    expect(regressions).to_contain_text("+10.0% toy/b/mul")
    expect(regressions).not_to_contain_text("toy/a/mul")


@pytest.mark.full
def test_a_timed_regression_shows_the_figures_that_give_its_percentage(page, lab):
    lab.runner.metric = "ticks"
    for lab.runner.stored_factor, cost in [(1, 1000), (1.7, 1500)]:
        lab.push(cost)
    visit(page, f"{HOME}/commits/HEAD")
    cases = page.get_by_role("table", name="Cases by significance")
    expect(cases).to_contain_text("+50.0%")
    expect(cases).to_contain_text(re.compile(r"1,000\D+1,500"))
    expect(cases).not_to_contain_text("2,550")


@pytest.mark.full
def test_a_forks_job_is_approved(page, lab, session):
    _, head = lab.push(1000, 1001)
    gate = open_gate(session, session.merge(lab.project), GateIn(head=head), trusted=False)
    session.commit()
    lab.work()
    assert lab.runner.comparisons == 0
    visit(page, f"{HOME}/gates/{gate.id}")
    press(page, "Approve")
    expect(page.get_by_role("table", name="The gate's jobs")).to_contain_text("queued")
    lab.work()
    assert lab.items("/gates")[0]["verdict"] == "unchanged"


def test_a_runner_that_is_down_is_shown_and_removed(page, lab, session):
    send_away(session, "lab")
    visit(page, HOME)
    down = page.get_by_role("region", name="Runners that are down")
    expect(down).to_contain_text("lab, last seen")
    down.get_by_role("link", name="Fleet").click()
    press(page, "Remove")
    expect(page.get_by_text("No runners")).to_be_visible()
    assert lab.items("/runners") == []


def test_a_project_is_created_once_its_name_is_free(page, admin):
    visit(page, f"{HOME}/settings")
    form = page.get_by_role("form", name="Create a project")
    form.get_by_label("Name").fill("demo")
    form.get_by_label("Private:").check()
    press(page, "Create project")
    expect(form.get_by_role("alert")).to_contain_text("demo")
    form.get_by_label("Name").fill("second")
    form.get_by_label("Schemes").fill("saber, ntru*")
    press(page, "Create project")
    expect(page.get_by_role("heading", level=1)).to_have_text("second")
    created = admin.get("/projects/second").json()
    assert (created["private"], created["settings"]["schemes"]) == (True, ["saber", "ntru*"])

    page.get_by_role("link", name="Settings").first.click()
    page.get_by_label("Name").first.fill("third")
    press(page, "Save")
    page.wait_for_url("/p/third/settings")
    page.get_by_label("Type third").fill("third")
    press(page, "Delete")
    page.wait_for_url(HOME)
    assert admin.get("/projects/third").status_code == 404


@pytest.mark.full
def test_a_new_compiler_is_marked_on_the_chart(page, lab):
    lab.push(1000)
    lab.runner.fingerprint, lab.runner.stored_factor = {"compiler": "new"}, 1.5
    lab.push(1000)
    visit(page, f"{HOME}/history")
    expect(page.locator(".annotation-text")).to_have_text("testbed changed")


def test_a_stale_form_is_refused_and_a_fresh_one_sends_only_what_was_edited(page, lab):
    visit(page, f"{HOME}/settings")
    form = page.get_by_role("form", name="Project settings")
    lab.call("PATCH", "", private=True)
    form.get_by_label("Newest commits").fill("7")
    press(page, "Save")
    expect(form.get_by_role("alert")).to_contain_text("nothing was saved")
    press(page, "Load them again")
    expect(form.get_by_label("Private:")).to_be_checked()
    form.get_by_label("Newest commits").fill("7")
    press(page, "Save")
    expect(form.get_by_role("status")).to_contain_text("Saved")
    saved = lab.call("GET", "")
    assert (saved["private"], saved["settings"]["depth"]) == (True, 7)


def test_a_double_click_cancels_once_and_the_focus_stays(page, lab):
    lab.commit(1000)
    lab.sync()
    visit(page, f"{HOME}/jobs/{lab.items('/jobs')[0]['id']}")
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    press(page, "Cancel")
    # The second click lands on the new button. Firefox's driver would call it a first one.
    page.get_by_role("button", name="Rerun").dispatch_event("click", {"detail": 2})
    expect(page.locator("main:focus-within")).to_be_visible()
    visit(page, page.url)
    assert [url.rpartition("/")[2] for url in posts] == ["cancel"]
    assert lab.items("/jobs")[0]["state"] == "cancelled"


@pytest.mark.full
def test_a_failure_is_named_on_its_job_and_on_methods_and_fits_a_phone(page, lab, caller):
    other = FigureRunner(
        caller("runner"), lab.repository, "sim", targets=("qemu-rv32", "qemu-aarch64")
    )
    lab.push({"a": 123456789, "b": 1000})
    (broken,) = lab.push({"a": 234567890, "b": WRONG})
    while lease := other.lease():
        other.do(lease)
    lab.work()
    page.set_viewport_size(NARROW)
    job = next(job for job in lab.items("/jobs") if job["failed_checks"])
    views = {
        f"jobs/{job['id']}": "1 failed check",
        "methods": "Wrong code gets no figure",
        "fleet": broken[:8],
        "checks?impl=toy/b&testbed=sim-qemu-rv32": "on sim-qemu-rv32",
        "commits/HEAD": "+90.0%",
    }
    for view, words in views.items():
        visit(page, f"{HOME}/{view}")
        box = page.get_by_text(words).locator("visible=true").first.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= NARROW["width"], view
        edges = page.locator(".figure:visible").evaluate_all(
            "all => all.map(e => e.getBoundingClientRect().right)"
        )
        assert max(edges, default=0) <= NARROW["width"], view
    assert serious_violations(page) == []


def test_compare_takes_gits_names_and_back_returns_to_the_last_pair(page, lab):
    for cost in (1000, 2000, 1000):
        lab.push(cost)
    visit(page, f"{HOME}/compare?base=HEAD~2&head=main~1&metric=gone")
    cases, verdict = (
        page.get_by_role("table", name="Cases by"),
        page.get_by_role("group", name="Verdict"),
    )
    expect(cases.last).to_contain_text("+100%")
    page.get_by_label("base").fill("nowhere")
    press(page, "Compare")
    expect(page.get_by_role("alert")).to_contain_text("give a hash, a branch, a tag")
    expect(page.get_by_role("alert")).not_to_contain_text("sign in")
    page.go_back()
    expect(verdict).to_contain_text("regressed")


@pytest.mark.full
def test_history_marks_a_timed_step_on_each_of_two_testbeds(page, lab, caller):
    lab.runner.metric = "ticks"
    other = FigureRunner(caller("runner"), lab.repository, "pi", metric="ticks")
    for lab.runner.stored_factor, cost in [(1, 1000), (0.5, 1500)]:
        lab.push(cost)
        while lease := other.lease():
            other.do(lease)
            lab.run_tasks()
    visit(page, f"{HOME}/history?scale=chained&table=ticks")
    page.get_by_label("Testbed").select_option("all testbeds")
    expect(page.locator(".textpoint")).to_have_text(["+50.0%", "+50.0%"])
    columns = page.get_by_role("table", name="ticks by commit").get_by_role("columnheader")
    expect(columns).to_contain_text(["on lab-native", "on pi-native"])


@pytest.mark.full
def test_the_project_list_goes_nowhere_until_one_is_chosen(page, admin):
    admin.post("/projects", json={"slug": "second"})
    visit(page, f"{HOME}/gates")
    page.get_by_label("Project demo").focus()
    for key in ("ArrowDown", "Enter", "Tab", "Tab"):
        page.keyboard.press(key)
    assert page.url.endswith("/gates")
    page.keyboard.press("Enter")
    page.wait_for_url("/p/second")


def test_a_revoked_token_takes_private_data_off_the_screen_and_leaves_public_ones(page, lab):
    lab.push(1234)
    lab.call("PATCH", "", private=True)
    lab.admin.post("/projects", json={"slug": "public"})
    visit(page, f"{HOME}/commits")
    expect(page.get_by_role("main")).to_contain_text("Cost 1234")
    lab.admin.delete(f"/tokens/{lab.admin.get('/tokens').json()['items'][-1]['id']}")
    expect(page.get_by_role("main")).to_contain_text("Your token was revoked")
    expect(page.get_by_role("main")).not_to_contain_text("Cost 1234")
    visit(page, "/p/public/commits")
    expect(page.get_by_role("main")).to_contain_text("No commits yet")


@pytest.mark.full
def test_a_server_that_hangs_is_noticed(api_process, page, lab):
    visit(page, f"{HOME}/fleet")
    runners = page.get_by_role("table", name="Runners")
    expect(runners).to_contain_text("online")
    os.kill(api_process.pid, signal.SIGSTOP)
    try:
        expect(page.get_by_role("alert")).to_contain_text("the server does not answer")
        expect(runners).not_to_contain_text("online")
    finally:
        os.kill(api_process.pid, signal.SIGCONT)
    expect(page.get_by_role("alert")).to_have_count(0)
