"""The dashboard's buttons in Chromium, on a real API whose runner reads figures from commits."""

import pytest
from playwright.sync_api import expect

from ringbench_server.gates.planning import open_gate
from ringbench_server.gates.schemas import GateIn
from tests.support.browser import open_page, sign_in, visit
from tests.support.gate_lab import send_away
from tests.support.service import new_token

HOME = "/p/demo"


@pytest.fixture
def page(browser, server, lab):
    with open_page(browser, server) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        visit(page, HOME)
        sign_in(page, new_token("admin"))
        page.wait_for_url(HOME)
        yield page


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


def test_an_alert_is_dismissed_and_its_gate_holds_until_it_is_accepted(page, lab):
    lab.push(1000)
    (slow,) = lab.push(1100)
    visit(page, f"{HOME}/commits/{slow}")
    page.get_by_label("Note").fill("Known")
    press(page, "Dismiss")
    expect(page.get_by_role("main")).to_contain_text("admin: Known")
    assert lab.items("/alerts")[0]["state"] == "dismissed"

    press(page, "Run the gate")
    page.wait_for_url(f"{HOME}/gates/*")
    lab.work()
    expect(page.get_by_role("status")).to_contain_text("regressed")
    page.get_by_label("Why").fill("Safer")
    press(page, "Accept")
    expect(page.get_by_role("status")).to_contain_text("passed")
    assert [(a["commit"], a["why"]) for a in lab.items("/acceptances")] == [(slow, "Safer")]


def test_a_gap_is_named_until_the_skipped_commit_is_measured(page, lab):
    lab.push(1000)
    skipped, newest = lab.push(900, 900)
    main = page.get_by_role("main")
    visit(page, f"{HOME}/commits/{newest}")
    expect(main).to_contain_text("Other commits lie between")
    visit(page, f"{HOME}/commits/{skipped}")
    press(page, "Measure this commit")
    expect(main).to_contain_text("lab-native: queued")
    lab.work()
    expect(main).to_contain_text("improved")
    visit(page, f"{HOME}/commits/{newest}")
    expect(main).to_contain_text("No case's machine code changed")
    expect(main).not_to_contain_text("Other commits lie between")


def test_a_forks_job_is_approved(page, lab, session):
    _, head = lab.push(1000, 1001)
    gate = open_gate(session, session.merge(lab.project), GateIn(head=head), trusted=False)
    session.commit()
    lab.work()
    assert lab.comparisons == 0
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
    form.get_by_label("Private").check()
    press(page, "Create project")
    expect(form.get_by_role("alert")).to_contain_text("demo")
    form.get_by_label("Name").fill("second")
    press(page, "Create project")
    expect(page.get_by_role("heading", level=1)).to_have_text("second")
    assert admin.get("/projects/second").json()["private"] is True


def test_a_new_compiler_is_marked_on_the_chart(page, lab):
    lab.push(1000)
    lab.runner.fingerprint, lab.stored_factor = {"compiler": "new"}, 1.5
    lab.push(1000)
    visit(page, f"{HOME}/history")
    expect(page.locator(".annotation-text")).to_have_text("testbed changed")
