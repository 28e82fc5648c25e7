"""Tables on standard output and progress on standard error. Text is never read as markup."""

import itertools
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

_PIPED_WIDTH = 240


def output() -> Console:
    width = None if sys.stdout.isatty() else _PIPED_WIDTH
    return Console(markup=False, emoji=False, highlight=False, width=width)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:,.1f}"


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[str | Text]], right: Iterable[int] = ()
) -> None:
    """`right` lists the columns to align right."""
    table, aligned = Table(box=None, pad_edge=False), set(right)
    for index, header in enumerate(headers):
        table.add_column(
            Text(header), justify="right" if index in aligned else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(cell) if isinstance(cell, str) else cell for cell in row))
    output().print(table)


class Steps:
    """A bar on a terminal; a line per step in a log."""

    def __init__(self, bars: Progress | None = None) -> None:
        self._bars = bars

    def begin(self, title: str, total: int) -> Callable[[str], None]:
        bars, done = self._bars, itertools.count(1)
        if bars is None:
            return lambda item: print(
                f"{title} {next(done)}/{total} {item}\n", end="", file=sys.stderr, flush=True
            )
        task = bars.add_task(title, total=total)
        return lambda item: bars.update(task, advance=1, description=f"{title} {item}")


@contextmanager
def show_steps() -> Iterator[Steps]:
    if not sys.stderr.isatty():
        yield Steps()
        return
    title = TextColumn("{task.description}", markup=False)
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), title)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bars:
        yield Steps(bars)
