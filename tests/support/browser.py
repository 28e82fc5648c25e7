"""A browser on the dashboard, watched for errors and for requests to other origins."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, expect, sync_playwright

WEB = Path(__file__).parents[2] / "web"
WIDE = {"width": 1360, "height": 860}
NARROW = {"width": 390, "height": 800}
_PATIENCE_MS = 60_000
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]


@contextmanager
def chromium(**options: Any) -> Iterator[Browser]:
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "chromium is not on PATH"
    assert (WEB / "dist" / "index.html").is_file(), "build the dashboard first: make setup"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_OFFLINE, **options)


@contextmanager
def firefox(**options: Any) -> Iterator[Browser]:
    """The system's own, driven over WebDriver BiDi."""
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "firefox is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.firefox.launch(channel="moz-firefox", executable_path=path, **options)


@contextmanager
def open_page(browser: Browser, origin: str, **options: Any) -> Iterator[Page]:
    """A page with an empty cache. Leaving it fails on any script error or foreign request."""
    expect.set_options(timeout=_PATIENCE_MS)
    with browser.new_context(base_url=origin, **{"viewport": WIDE, **options}) as context:
        page = context.new_page()
        page.set_default_timeout(_PATIENCE_MS)
        errors: list[str] = []
        console: list[str] = []
        requests: list[str] = []
        page.on("pageerror", lambda error: errors.append(str(error.stack)))
        page.on("console", lambda message: console.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        yield page
        assert errors == []
        assert [line for line in console if "Content Security Policy" in line] == []
        assert [
            url for url in requests if not url.removeprefix("blob:").startswith(f"{origin}/")
        ] == []


def settle(page: Page) -> None:
    """Waits until the view has its heading, all its data and every chart drawn."""
    page.wait_for_function(
        """() => document.querySelector("h1, [role=alert]") &&
            !document.querySelector("[data-loading], .chart:not(:has(.main-svg))")"""
    )


def visit(page: Page, address: str) -> None:
    page.goto(address)
    settle(page)


def sign_in(page: Page, token: str) -> None:
    page.get_by_role("banner").get_by_role("link", name="Sign in").click()
    page.get_by_label("Token", exact=True).fill(token)
    page.keyboard.press("Enter")


def serious_violations(page: Page) -> list[tuple[str, str]]:
    """What axe rates serious or critical, as (rule, element)."""
    page.evaluate((WEB / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [
        (violation["id"], node["html"])
        for violation in found
        for node in violation["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
