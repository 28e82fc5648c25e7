"""Two visits to a view by a browser that starts with nothing cached."""

import time
from dataclasses import dataclass

from playwright.sync_api import Browser, Page

from benchmarks.meter import Meter
from tests.support.browser import open_page, settle

# Chromium is busy with a new window, and with closing the last, for about this long.
_WINDOW_SECONDS = 1
# Notes the first moment after a frame that has the heading and all the data.
_WATCH = """requestAnimationFrame(function look() {
    const waiting = document.querySelector("[data-loading]:not(.chart *)");
    const note = () => (window.shownAt = performance.now());
    if (waiting || !document.querySelector("h1")) requestAnimationFrame(look);
    else scheduler.postTask(note, { priority: "user-blocking" });
})"""
_BYTES = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"


@dataclass(frozen=True)
class Visit:
    """Milliseconds from the start of navigation."""

    data_shown: float
    complete: float
    processor: float
    complete_again: float
    kilobytes: float


def pid_of(browser: Browser) -> int:
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return next(int(process["id"]) for process in processes if process["type"] == "browser")


def visit(browser: Browser, meter: Meter, origin: str, path: str) -> Visit:
    with open_page(browser, origin) as page:
        page.add_init_script(_WATCH)
        complete, processor = _load(page, meter, path)
        data_shown = page.wait_for_function("() => window.shownAt").json_value()
        kilobytes = page.evaluate(_BYTES) / 1000
        return Visit(data_shown, complete, processor, _load(page, meter, path)[0], kilobytes)


def _load(page: Page, meter: Meter, path: str) -> tuple[float, float]:
    """By the page's own clock, and in processor time."""
    milliseconds: list[float] = []

    def draw() -> None:
        page.goto(path, wait_until="commit")
        settle(page)
        milliseconds.append(page.evaluate("performance.now()"))

    time.sleep(_WINDOW_SECONDS)
    cost = meter.seconds(draw)
    # An error page would be quick too.
    if errors := page.get_by_role("alert").all_inner_texts():
        raise SystemExit(f"{path}: {errors[0]}")
    return milliseconds[0], 1000 * cost.processor
