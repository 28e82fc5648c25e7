"""The figures beside their targets, which are for the wall clock."""

import os
from typing import NamedTuple

import typer

from benchmarks.meter import Cost
from ringbench.cli.console import print_table


class Figure(NamedTuple):
    name: str
    value: float
    by_processor: float | None = None
    below: int | None = None
    above: int | None = None
    at_a_tenth: Cost | None = None

    @property
    def met(self) -> bool:
        return self.value < self.below if self.below else self.value > (self.above or -1)

    def cells(self) -> tuple[str, ...]:
        figures = (*(self.at_a_tenth or (None, None)), self.value, self.by_processor)
        goal = f"< {self.below:,}" if self.below else f"> {self.above:,}" if self.above else ""
        shown = ("" if figure is None else f"{figure:,.0f}" for figure in figures)
        return (self.name, *shown, goal if self.met else f"{goal} MISSED")


def report(figures: list[Figure]) -> None:
    headings = ["", "a tenth", "processor", "full size", "processor", "target"]
    print_table(headings, [figure.cells() for figure in figures], right=(1, 2, 3, 4))
    print(f"{os.cpu_count()} cores; load average {os.getloadavg()[1]:.1f} over five minutes")
    raise typer.Exit(not all(figure.met for figure in figures))
