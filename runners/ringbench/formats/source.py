"""What a parser is given, and what it yields."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from ringbench.formats.json_nodes import Fields, Node, parse_json
from ringbench.formats.numbers import DecimalMark
from ringbench.formats.text import FormatError, quote
from ringbench.model import Spread

Place = int | Node
"""A line number, or a JSON value that knows its line."""

_SCRIPT_PREFIX = re.compile(r"\s*window\.BENCHMARK_DATA\s*=")
_JSON_START = re.compile(r'\s*(\{|\[\s*([\[\]{"\d]|\Z))')
# Not 01/02/2024, which is January to some and February to others.
_DATE_LAYOUTS = ("%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y")


@dataclass(frozen=True)
class Options:
    """What the user says about a file. `units` maps a metric, or "" for any, to its unit."""

    format: str | None = None
    testbed: str | None = None
    impl: str | None = None
    commit: str | None = None
    decimal: DecimalMark | None = None
    units: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Source:
    text: str
    options: Options

    @cached_property
    def json(self) -> Node | None:
        """The document if the text is JSON, bare or assigned as in data.js."""
        if prefix := _SCRIPT_PREFIX.match(self.text):
            blank = re.sub(r"[^\n]", " ", prefix.group())
            return parse_json(blank + self.text[prefix.end() :].rstrip("; \t\n"))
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
    metric: str = ""
    testbed: str = ""
    target: str = ""
    commit: str = ""
    subject: str = ""
    timestamp: datetime | None = None
    spread: Spread | None = None
    published: bool = False
    note: str = ""


def error_at(place: Place, cause: str) -> FormatError:
    return FormatError(cause, place) if isinstance(place, int) else place.error(cause)


def read_timestamp(text: str, place: Place) -> datetime | None:
    """ISO 8601, or seconds or milliseconds since 1970. A time with no zone is UTC."""
    if not text:
        return None
    try:
        if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{12,13}", text):
            number = float(text)
            return datetime.fromtimestamp(number / 1000 if number >= 1e11 else number, UTC)
        moment = datetime.fromisoformat(_year_first(text.upper().removesuffix(" UTC")))
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError) as error:
        cause = f"{quote(text)} is not a date in the form 2024-12-31 or 2024-12-31T23:59:00Z"
        raise error_at(place, cause) from error


def _year_first(text: str) -> str:
    date, gap, time = text.partition(" ")
    for layout in _DATE_LAYOUTS if "-" not in date else ():
        with suppress(ValueError):
            return f"{datetime.strptime(date, layout):%Y-%m-%d}{gap}{time}"
    return text
