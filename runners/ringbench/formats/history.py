"""A table of histories, with the columns `series`, `position` and `value`."""

from collections import defaultdict
from dataclasses import replace

from ringbench.formats.numbers import DecimalMark
from ringbench.formats.table import read_table
from ringbench.formats.text import FormatError, quote

MIN_VALUE, MAX_VALUE = 1e-30, 1e30
# How spreadsheets and data frames write a run that gave no figure.
_MISSING = {"", "-", "–", "na", "n/a", "#n/a", "nan", "null", "none"}

History = dict[int, list[float]]
"""Each position's values: several if the commit was measured again."""


def read_histories(text: str, decimal: DecimalMark | None = None) -> dict[str, History]:
    table = read_table(text, ["series", "position", "value"])
    rows = [row for row in table.rows if row["value"].casefold() not in _MISSING]
    if not rows:
        raise FormatError("no values under the header", table.header_line)
    numbers = replace(table, rows=rows).number_reader(["position", "value"], decimal)
    histories: dict[str, History] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if not row["series"]:
            raise FormatError("the series has no name", row.line)
        position = numbers.read(row["position"], row.line, count=True)
        if not position.is_integer():
            raise FormatError(f"position {quote(row['position'])} is no whole number", row.line)
        value = numbers.read(row["value"], row.line, count=True)
        if value and not MIN_VALUE <= value <= MAX_VALUE:
            cause = f"is not between {MIN_VALUE:g} and {MAX_VALUE:g}"
            raise FormatError(f"value {quote(row['value'])} {cause}", row.line)
        histories[row["series"]][int(position)].append(value)
    return histories
