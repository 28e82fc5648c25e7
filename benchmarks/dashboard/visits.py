"""One visit to a view by a browser that has nothing cached."""

from dataclasses import dataclass

from playwright.sync_api import Browser

from tests.support.browser import open_page, settle

_MEASURE = """() => [
    performance.now(),
    performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0) / 1000,
]"""


@dataclass(frozen=True)
class Visit:
    """From the start of navigation until all data and charts are on screen."""

    milliseconds: float
    kilobytes: float


def visit(browser: Browser, origin: str, path: str) -> Visit:
    with open_page(browser, origin) as page:
        page.goto(path, wait_until="commit")
        settle(page)
        measured = Visit(*page.evaluate(_MEASURE))
        # An error page would be quick too.
        if errors := page.get_by_role("alert").all_inner_texts():
            raise SystemExit(f"{path}: {errors[0]}")
        return measured
