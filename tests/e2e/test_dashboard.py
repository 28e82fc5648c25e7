"""The dashboard in a browser, on a real `ringbench up` that follows a temporary repository."""

import re
import sys
from dataclasses import dataclass
from xml.etree import ElementTree

import httpx
import pytest
from playwright.sync_api import expect

from tests.support import gate_tree
from tests.support.browser import (
    NARROW,
    WIDE,
    open_page,
    serious_violations,
    sign_in,
    visit,
)
from tests.support.repository import Repository
from tests.support.service import bearer, wait_for
from tests.support.up import running_up

pytestmark = pytest.mark.full

HOME = "/p/kernels"
MARKUP = '<a href="/x">link</a><img src=x onerror=alert(1)><b>&amp;'
CHART = f"{HOME}/history?op=keypair&metric=instructions"
POINTS = ".scatterlayer .trace:has(.js-line) .point"


@dataclass
class Site:
    origin: str
    token: str
    api: httpx.Client
    repository: Repository
    knobs: dict
    slow: str = ""

    def items(self, path, **params):
        return self.api.get(path, params=params).json()["items"]

    def commit(self, subject, **knobs):
        self.knobs |= knobs
        return self.repository.commit(subject, {"kem.c": gate_tree.source(**self.knobs)})

    def measured(self, subject, **knobs):
        sha = self.commit(subject, **knobs)
        wait_for(
            lambda: self.api.get(f"/commits/{sha}").json().get("status") in ("passed", "failed"),
            300,
        )
        return sha


@pytest.fixture(scope="module")
def site(tmp_path_factory, browser):
    """A measured start, then a commit with markup for a subject that slows `stir` down.

    The tests share it in any order, so each leaves that slowdown and the answers as they are.
    """
    folder = tmp_path_factory.mktemp("dashboard")
    repository = Repository(folder / "repository")
    knobs = {"frame": 400}
    start = {"kem.c": gate_tree.source(**knobs), "ringbench.toml": gate_tree.settings()}
    repository.commit("Start", start)
    flags = (f"--repository={repository.path}", "--target=qemu-x86-64")
    with running_up([sys.executable, "-m", "ringbench"], folder / "data", *flags) as api:
        token = (folder / "data/secrets/admin-token").read_text().strip()
        api.headers.update(bearer(token))
        site = Site(f"http://127.0.0.1:{api.base_url.port}", token, api, repository, knobs)
        site.slow = site.measured(MARKUP, turns=1300)
        wait_for(lambda: site.items("/jobs", kind="compare", state="done"), 300)
        api.post("/gates", json={"base": repository.git("rev-parse", "HEAD~"), "head": site.slow})
        wait_for(lambda: site.items("/gates")[0]["state"] == "done", 300)
        yield site


@pytest.fixture
def page(browser, site):
    with open_page(browser, site.origin) as page:
        yield page


def click_point(page, point):
    """Plotly hears the mouse on a layer above the points, and clicks what it last hovered over."""
    point.hover(force=True)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()


@pytest.mark.parametrize(("theme", "viewport"), [("light", WIDE), ("dark", NARROW)])
def test_every_view_is_accessible_and_fits_the_screen(browser, site, theme, viewport):
    views = ["", "commits", f"commits/{site.slow}", "compare", "history", "methods", "checks"]
    views += [
        "alerts?state=all",
        "alerts/1",
        "gates",
        "gates/1",
        "decisions",
        "fleet",
        "jobs/1",
        "settings",
    ]
    with open_page(browser, site.origin, color_scheme=theme, viewport=viewport) as page:
        visit(page, HOME)
        sign_in(page, site.token)
        page.wait_for_url(HOME)
        for view in views:
            visit(page, f"{HOME}/{view}")
            assert page.get_by_role("alert").all_inner_texts() == [], view
            assert serious_violations(page) == [], view
            assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], view
            assert page.locator("a[href='/x'], img[src=x]").count() == 0, view


def test_a_regression_is_followed_to_its_function_accepted_and_the_gate_passes(page, site):
    visit(page, "/")
    expect(page.get_by_role("link", name=re.compile("^Branch"))).to_contain_text("regressed")
    assert "regressed" in site.api.get("/badge.svg").text
    page.get_by_role("region", name="Open regressions").get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.get_by_role("table", name="Heat map")).to_contain_text("toy/ref/encaps")
    expect(page.get_by_role("table", name="Cases by significance")).not_to_contain_text("decaps")
    guilty = page.get_by_role("table", name="Instructions by function").get_by_role("row").nth(1)
    expect(guilty).to_contain_text("stir")
    head = page.get_by_role("group", name="Flame graph").get_by_role("group", name="head")
    head.get_by_role("button", name="stir").click()
    line = gate_tree.source().split("void stir")[0].count("\n") + 1
    expect(head.get_by_role("listitem").first).to_contain_text(f"kem.c:{line}")
    gate = page.get_by_role("link", name="Gate 1")
    expect(gate).to_contain_text("regressed")

    page.get_by_label("Note").fill("The extra rounds are wanted")
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("alert")).to_contain_text("needs a token")
    sign_in(page, site.token)
    expect(page.get_by_label("Note")).to_have_value("The extra rounds are wanted")
    page.get_by_role("button", name="Accept").click()
    expect(gate).to_contain_text("passed")
    gate.click()
    expect(page.get_by_role("main")).to_contain_text("The extra rounds are wanted")
    assert "healthy" in site.api.get("/badge.svg").text


def test_a_new_commit_appears_on_the_open_chart_with_no_command(page, site):
    visit(page, CHART)
    points = page.locator(POINTS)
    before = points.count()
    assert before >= 2
    sha = site.commit("Clear less", frame=300)
    expect(points).to_have_count(before + 1)
    (stored,) = site.items("/results", commit=sha, operation="keypair", metric="instructions")
    expect(page.get_by_role("table", name="Series in")).to_contain_text(f"{stored['value']:,.0f}")
    click_point(page, points.last)
    expect(page.get_by_role("heading", level=1)).to_have_text("Clear less")
    page.get_by_role("link", name="Commits", exact=True).click()
    expect(page.get_by_role("row").filter(has_text="Clear less")).to_contain_text("improved")


def test_markup_in_names_stays_text_in_charts_and_their_svg(page, site, downloads):
    site.api.post(f"{site.origin}/api/v1/projects", json={"slug": "named"}).raise_for_status()
    figure = {
        "scheme": MARKUP,
        "impl": MARKUP,
        "operation": "mul",
        "commit": "a" * 40,
        "subject": MARKUP,
    }
    metrics = (("cycles", "cycles"), ("stack-bytes", "bytes"))
    file = [{**figure, "metric": metric, "unit": unit, "value": 9} for metric, unit in metrics]
    site.api.post(f"{site.origin}/api/v1/projects/named/imports", json=file).raise_for_status()

    visit(page, "/p/named/history")
    page.locator(".scatterlayer .point").first.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text(f"{MARKUP}/{MARKUP}/mul")
    expect(page.locator(".hovertext")).to_contain_text(f"aaaaaaaa {MARKUP}")
    visit(page, "/p/named/methods")
    expect(page.locator(".textpoint")).to_have_text(MARKUP)
    assert page.locator(".chart a, img[src=x]").count() == 0
    svg = ElementTree.parse(download(page, "SVG", downloads))
    texts = [element.text for element in svg.iter()]
    assert f"1  {MARKUP}" in texts and f"{MARKUP} mul: speed against stack" in texts
    assert r"\textless{}b\textgreater{}" in download(page, "LaTeX", downloads).read_text()


def download(page, button, folder):
    """Watches the folder, since Playwright hears of no download that a script starts in Firefox."""

    def whole():
        return {
            path
            for path in folder.iterdir()
            if path.suffix not in (".part", ".crdownload") and path.stat().st_size
        }

    before = whole()
    page.get_by_role("button", name=button).click()
    (saved,) = wait_for(lambda: whole() - before, 60)
    return saved


def test_an_address_restores_its_view(page):
    visit(page, CHART)
    page.get_by_role("button", name="relative").click()
    page.get_by_role("checkbox", name="ref").uncheck()
    page.get_by_role("checkbox", name="ref").check()
    page.get_by_label("Metric").select_option("stack-bytes")
    page.get_by_role("checkbox", name="ref").check()
    page.get_by_role("button", name="Use the dark theme").click()
    visit(page, page.url)
    titles = ["change in instructions", "change in stack-bytes"]
    assert page.locator(".ytitle").all_text_contents() == titles
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_the_keyboard_reaches_a_commit_from_the_chart(page, site):
    visit(page, CHART)
    for target in ("Figures by commit", site.slow[:8]):
        focused = page.get_by_text(target, exact=True).and_(page.locator(":focus"))
        assert any(page.keyboard.press("Tab") or focused.count() for _ in range(60)), target
        page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.get_by_role("main")).to_be_focused()


def test_a_failed_check_shows_with_its_cause(page, site):
    broken = site.measured("Break the answers", mask=2)
    (check,) = site.items("/checks", commit=broken, status="fail", check="kat")
    visit(page, f"{HOME}/commits/{broken}")
    expect(page.get_by_role("region", name="Checks that do not pass")).to_contain_text(
        check["detail"]
    )
    visit(page, f"{HOME}/checks?show=fail")
    page.get_by_role("button", name="known answers: fail").click()
    expect(page.get_by_role("table")).to_contain_text(check["detail"])
    assert "failed" in site.api.get("/badge.svg").text
    site.measured("Mend the answers", mask=1)


def test_an_admin_runs_the_fleet_and_its_tokens(page, site):
    page.on("dialog", lambda dialog: dialog.accept())
    visit(page, f"{HOME}/fleet")
    sign_in(page, site.token)
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("table", name="Runners")).to_contain_text("paused")
    visit(page, f"{HOME}/jobs/1")
    page.get_by_role("button", name="Rerun").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("main")).to_contain_text("cancelled by")
    page.get_by_role("button", name="Rerun").click()
    page.get_by_role("link", name="Fleet").click()
    page.get_by_role("button", name="Resume").click()
    wait_for(lambda: site.api.get("/jobs/1").json()["finished_at"], 300)
    assert site.api.get("/jobs/1").json()["state"] == "done"

    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Newest commits to measure").first.fill("7")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert site.api.get(str(site.api.base_url).rstrip("/")).json()["settings"]["depth"] == 7
    page.get_by_label("Holder").fill("visitor")
    page.get_by_role("button", name="Create token").click()
    secret = bearer(page.get_by_role("group", name="New token").inner_text())
    assert site.api.get("/commits", headers=secret).status_code == 200
    row = page.get_by_role("row").filter(has_text="visitor")
    row.get_by_role("button", name="Revoke").click()
    expect(row).to_contain_text("revoked")
    assert site.api.get("/commits", headers=secret).status_code == 401


def test_errors_say_what_to_do(page):
    visit(page, "/p/absent")
    expect(page.get_by_role("alert")).to_contain_text("does not exist, or is private")
    sign_in(page, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("unknown or revoked")
    page.get_by_label("Token", exact=True).fill("rb_“pasted”")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("That is not a token")
    visit(page, f"{HOME}/commits")
    page.route("**/api/**", lambda route: route.abort())
    expect(page.get_by_role("alert")).to_contain_text("may be out of date")
    page.unroute_all()
    expect(page.get_by_role("alert")).to_have_count(0)
