"""The report for a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ringbench.errors import Exit
from ringbench.gate.model import Comparison
from ringbench.gate.reports import wording
from ringbench.gate.verdict import EXIT_STATUS

_STYLES = {Exit.FINE: "bold green", Exit.FAILED: "bold red", Exit.INCONCLUSIVE: "bold yellow"}
_FIGURE_COLUMNS = ("Base", "Head", "Change")
# A CI log has no width, and Rich would fold figures to fit 80 columns.
_LOG_WIDTH = 200


def print_report(comparison: Comparison) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = _LOG_WIDTH
    console.print(Text(f"Compared {wording.revisions(comparison)}"))
    if cases := wording.notable_cases(comparison):
        console.print(_table(wording.CASE_COLUMNS, [wording.case_cells(case) for case in cases]))
    for caption, rows in wording.explained_cases(comparison):
        console.print(_text(caption), _table(wording.FUNCTION_COLUMNS, rows))
    for remark in wording.remarks(comparison):
        console.print(_text(remark))
    style = _STYLES[EXIT_STATUS[comparison.verdict]]
    console.print(_text(wording.headline(comparison)), style=style)


def _text(text: str) -> Text:
    return Text(wording.printable(text))


def _table(columns: Sequence[str], rows: list[list[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    for name in columns:
        table.add_column(
            name, justify="right" if name in _FIGURE_COLUMNS else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(_text, row))
    return table
