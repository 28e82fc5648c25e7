"""Numbers with either decimal mark and any thousands separator."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

from ringbench.formats.text import FormatError, quote

DecimalMark = Literal["point", "comma"]

_MARKS: dict[DecimalMark, str] = {"point": ".", "comma": ","}
_MAX_CHARACTERS = 64


def _pattern(mark: str, separator: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?P<gap>[{separator} '’_])\d{{3}}(?:(?P=gap)\d{{3}})*"
    lakhs = rf"[1-9]\d?(?:[{separator}]\d\d)+[{separator}]\d{{3}}"
    digits = rf"(?:{thousands}|{lakhs}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+"
    return re.compile(rf"[+-]?(?:{digits})(?:[eE][+-]?\d+)?", re.ASCII)


_PATTERNS: dict[DecimalMark, re.Pattern[str]] = {
    "point": _pattern(".", ","),
    "comma": _pattern(",", "."),
}


def _read(text: str, decimal: DecimalMark) -> float | None:
    if len(text) > _MAX_CHARACTERS:
        return None
    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    if not _PATTERNS[decimal].fullmatch(text):
        return None
    mark = _MARKS[decimal]
    value = float(re.sub(rf"[^\deE+\-{mark}]", "", text).replace(mark, "."))
    return value if math.isfinite(value) else None


class NumberReader:
    """Reads one file's numbers. Those that can be read one way only settle the doubtful ones.

    `cells` are the (line, text) of all numbers in the file. A `decimal` mark from the user
    overrides them. `comma_separated` files write decimal points unless they show otherwise.
    """

    def __init__(
        self,
        cells: Iterable[tuple[int, str]],
        decimal: DecimalMark | None = None,
        *,
        comma_separated: bool = False,
    ) -> None:
        self._decimal = decimal or self._evident_mark(cells)
        self._comma_separated = comma_separated

    def read(self, text: str, line: int | None, *, count: bool = False) -> float:
        """`count` says that the number counts things, so that "1,234" is not a fraction."""
        if text.isascii() and text.isdigit() and len(text) <= _MAX_CHARACTERS:
            return float(text)
        decimal = self._decimal
        if decimal is None and self._comma_separated and (count or "," not in text):
            decimal = "point"
        marks = [decimal] if decimal else list(_MARKS)
        readings = sorted({value for mark in marks if (value := _read(text, mark)) is not None})
        if not readings:
            style = f" with a decimal {self._decimal}" if self._decimal else ""
            cause = f"{quote(text)} is not a number{style}" if text else "a number is missing"
            raise FormatError(cause, line)
        if len(readings) > 1:
            raise FormatError(
                f"{quote(text)} is ambiguous: {readings[0]:g} or {readings[1]:g}; "
                "name the decimal mark with --decimal point or --decimal comma",
                line,
            )
        return readings[0]

    @staticmethod
    def _evident_mark(cells: Iterable[tuple[int, str]]) -> DecimalMark | None:
        witnesses: dict[DecimalMark, tuple[int, str]] = {}
        for line, text in cells:
            if text.isdigit():
                continue
            possible = [mark for mark in _MARKS if _read(text, mark) is not None]
            if len(possible) == 1:
                witnesses.setdefault(possible[0], (line, text))
            if len(witnesses) > 1:
                first_line, first = next(iter(witnesses.values()))
                raise FormatError(
                    f"{quote(text)} and {quote(first)} on line {first_line} use different "
                    "decimal marks; write all numbers one way",
                    line,
                )
        return next(iter(witnesses), None)
