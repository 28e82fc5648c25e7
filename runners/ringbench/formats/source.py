"""What a parser is given, and what it yields."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from ringbench.formats.dates import DateReader
from ringbench.formats.json_nodes import Fields, Node, parse_json
from ringbench.formats.numbers import DecimalMark, NumberReader
from ringbench.formats.text import FormatError
from ringbench.model import Spread

MAX_FIGURES = 200_000
MAX_TEXT_LINES = 250_000
MAX_SKIPPED = 200_000

Place = int | Node
"""A line number, or a JSON value that knows its line."""

_SCRIPT_PREFIX = re.compile(r"\s*window\.BENCHMARK_DATA\s*=")
_JSON_START = re.compile(r'\s*(\{|\[\s*([\[\]{"\d]|\Z))')


@dataclass(frozen=True)
class Options:
    """What the user says about a file. `units` maps a metric, or "" for any, to its unit."""

    format: str | None = None
    testbed: str | None = None
    impl: str | None = None
    commit: str | None = None
    decimal: DecimalMark | None = None
    units: dict[str, str] = field(default_factory=dict)
    scheme: str | None = None


@dataclass(frozen=True)
class Source:
    text: str
    options: Options
    skipped: list[str] = field(default_factory=list)

    def skip(self, line: int, what: str) -> None:
        """Tells the user of something that looks like a figure and is left out."""
        if len(self.skipped) >= MAX_SKIPPED:
            raise FormatError(f"more than {MAX_SKIPPED:,} gaps; split the file", line)
        self.skipped.append(f"line {line}: {what}")

    def check_length(self) -> None:
        if self.text.count("\n") > MAX_TEXT_LINES:
            raise FormatError(f"more than {MAX_TEXT_LINES:,} lines; split the file")

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that hold something, trimmed, with their numbers."""
        self.check_length()
        for number, line in enumerate(self.text.split("\n"), 1):
            if trimmed := line.replace("\N{NO-BREAK SPACE}", " ").strip():
                yield number, trimmed

    def printed_number(self, text: str, line: int) -> float:
        """Programs print with the C locale, whatever the machine's."""
        return NumberReader((), self.options.decimal or "point").read(text, line)

    @property
    def starts_as_json(self) -> bool:
        return bool(_SCRIPT_PREFIX.match(self.text) or _JSON_START.match(self.text))

    @cached_property
    def json(self) -> Node | None:
        """The document if the text is JSON, bare or assigned as in data.js."""
        if prefix := _SCRIPT_PREFIX.match(self.text):
            return parse_json(self.text, start=prefix.end(), trailing=";")
        return parse_json(self.text) if _JSON_START.match(self.text) else None

    @property
    def document(self) -> Node:
        return self.json or parse_json(self.text)

    @cached_property
    def top_fields(self) -> Fields | None:
        """The fields of the document, or of its first entry if it is a list."""
        node = self.json
        if node is not None and node.is_array:
            node = next(node.elements(), None)
        return node.fields() if node is not None and node.is_object else None

    def has_field(self, key: str) -> bool:
        return self.top_fields is not None and key in self.top_fields


@dataclass(frozen=True, kw_only=True, slots=True)
class Reading:
    """One figure as the file gives it. Empty fields are filled from the options or by default."""

    place: Place
    scheme: str
    operation: str
    value: float
    unit: str
    impl: str = ""
    variant: str = ""
    """Arguments or settings that tell two runs of one impl apart. They join its name."""
    metric: str = ""
    testbed: str = ""
    target: str = ""
    commit: str = ""
    subject: str = ""
    timestamp: datetime | None = None
    spread: Spread | None = None
    published: bool = False
    note: str = ""


def check_figure_count(count: int) -> None:
    """A parser that can count its figures calls this before it reads them."""
    if count > MAX_FIGURES:
        raise FormatError(f"more than {MAX_FIGURES:,} figures; split the file")


def error_at(place: Place, cause: str) -> FormatError:
    return FormatError(cause, place) if isinstance(place, int) else place.error(cause)


def read_timestamp(text: str, place: Place) -> datetime | None:
    """A date that stands alone. A column of them goes through one DateReader."""
    try:
        return DateReader().read(text, None)
    except FormatError as error:
        raise error_at(place, error.cause) from error
