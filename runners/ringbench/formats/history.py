"""A table of histories, with the columns `series`, `position` and `value`."""

from collections import Counter, defaultdict
from dataclasses import replace

from ringbench.formats.margins import is_missing, names_a_total, units_in
from ringbench.formats.names import tidy_name
from ringbench.formats.numbers import DecimalMark
from ringbench.formats.table import Row, read_table
from ringbench.formats.text import FormatError, quote

MIN_VALUE, MAX_VALUE = 1e-30, 1e30

History = dict[int, list[float]]
"""Each position's values: several if the commit was measured again."""


def read_histories(
    text: str, decimal: DecimalMark | None = None
) -> tuple[dict[str, History], list[str]]:
    """Each series' history, and what was left out."""
    table = read_table(text, ["series", "position", "value"])
    lengths = Counter(row["series"] for row in table.rows)
    rows: list[Row] = []
    skipped = []
    for row in table.rows:
        if is_missing(row["value"]):
            skipped.append(f"line {row.line}: no value")
        elif not rows and not row["position"].isdigit() and units_in(row, ["value"], row["series"]):
            skipped.append(f"line {row.line}: a row of units")
        elif _is_total(row, lengths[row["series"]]):
            skipped.append(f"line {row.line}: a row of totals")
        else:
            rows.append(row)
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
        histories[tidy_name(row["series"])][int(position)].append(value)
    return histories, skipped


def _is_total(row: Row, series_length: int) -> bool:
    """A series may be called "total", but then it has positions, and more than one."""
    if row["position"].isdigit() and series_length > 1:
        return False
    return any(map(names_a_total, row.cells))
