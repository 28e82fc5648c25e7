"""Reads figures.toml."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import Field

from ringbench.formats.figure import Figure, matching
from ringbench.model import UNITS
from ringbench_server.results.queries import ResultFilter


class PublishedFigure(Figure):
    """`testbed` is the paper's hardware."""

    paper: str
    isa: str
    rounded: bool = Field(description="The paper gives it in thousands.")


def published_figures(wanted: ResultFilter) -> list[PublishedFigure]:
    return matching(_all_figures(), vars(wanted))


@cache
def _all_figures() -> list[PublishedFigure]:
    text = files("ringbench_server.published").joinpath("figures.toml").read_text(encoding="utf-8")
    return [
        PublishedFigure(
            scheme=row["scheme"],
            impl=row["impl"],
            operation=operation,
            target="published",
            testbed=table["hardware"],
            metric=metric,
            unit=unit,
            value=value,
            provenance="published",
            note=table["paper"] + (", rounded to thousands" if "rounded" in row else ""),
            paper=table["paper"],
            isa=table["isa"],
            rounded="rounded" in row,
        )
        for table in tomllib.loads(text)["table"]
        for row in table["rows"]
        for metric, unit in UNITS.items()
        for operation, value in row.get(metric, {}).items()
    ]
