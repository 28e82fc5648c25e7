"""Any table with a name or scheme column, and a value column or one column per metric."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ringbench.formats.dates import DateReader
from ringbench.formats.escaping import unescape_csv
from ringbench.formats.margins import is_missing, names_a_total, units_in
from ringbench.formats.names import known_operation, split_name
from ringbench.formats.numbers import NumberReader
from ringbench.formats.source import Reading, Source, check_figure_count
from ringbench.formats.table import Row, Table, column_key, column_keys, find_header, find_table
from ringbench.formats.text import FormatError, quote
from ringbench.formats.units import known_unit, unit_named
from ringbench.model import UNITS

MAX_CELLS = 400_000

_ALIASES = {
    "benchmark": "name",
    "series": "name",
    "case": "name",
    "algorithm": "scheme",
    "implementation": "impl",
    "op": "operation",
    "units": "unit",
    "sha": "commit",
    "date": "timestamp",
}
_NAMES = ("name", "scheme", "operation")
_LABELS = (*_NAMES, "impl", "testbed", "target", "commit", "timestamp")
_UNIT_IN_HEADING = re.compile(r"(.{0,100}?)\s*[(\[]\s*([^()\[\]]{1,30}?)\s*[)\]]")
_UNIT_IN_CELL = re.compile(r"(.{0,64}\d)\s*([^\d\s.,]{1,20})")


@dataclass(frozen=True)
class _FigureColumn:
    key: str
    operation: str = ""
    metric: str = ""
    unit: str = ""


def recognises(source: Source) -> bool:
    def is_header(cells: list[str]) -> bool:
        return _is_header(column_keys(cells, _ALIASES))

    return source.json is None and find_header(source.text, is_header) is not None


def parse(source: Source) -> Iterator[Reading]:
    table = find_table(source.text, _is_header, _ALIASES)
    if table is None:
        raise FormatError("no header row has a name or scheme column and a value column", 1)
    columns = _figure_columns(table)
    if len(table.rows) * len(columns) > MAX_CELLS:
        raise FormatError(f"more than {MAX_CELLS:,} cells for figures; split the file")
    _refuse_second_header(table)
    columns, rows = _without_margins(table, columns, source)
    check_figure_count(sum(not is_missing(row[c.key]) for row in rows for c in columns))
    cells = ((row.line, _split_cell(row[c.key])[0]) for row in rows for c in columns)
    numbers = NumberReader(cells, source.options.decimal, comma_separated=table.delimiter == ",")
    dates = DateReader(row["timestamp"] for row in rows)
    for row in rows:
        for column in columns:
            if is_missing(row[column.key]):
                source.skip(row.line, f"no figure under {quote(table.headings[column.key])}")
            else:
                yield _read_cell(row, column, numbers, dates, source)


def _without_margins(
    table: Table, columns: list[_FigureColumn], source: Source
) -> tuple[list[_FigureColumn], list[Row]]:
    """The columns, with what a row of units says of them, and the rows that hold figures."""
    keys = [column.key for column in columns]
    rows: list[Row] = []
    for row in table.rows:
        labels = [row[key] for key in _LABELS if not is_missing(row[key])]
        if not rows and (units := units_in(row, keys, row["name"] or row["scheme"])):
            columns = [_with_unit(c, units.get(c.key, ""), row.line) for c in columns]
            source.skip(row.line, "a row of units, which apply to the figures below")
        elif rows and len(labels) == 1 and names_a_total(labels[0]):
            source.skip(row.line, "a row of totals")
        else:
            rows.append(row)
    return columns, rows


def _with_unit(column: _FigureColumn, unit: str, line: int) -> _FigureColumn:
    return replace(column, unit=_one_unit((column.unit, unit), line))


def _one_unit(candidates: Iterable[str], line: int) -> str:
    units = list(filter(None, candidates))
    if len(set(map(unit_named, units))) > 1:
        raise FormatError(f"two units for one figure: {' and '.join(map(quote, units))}", line)
    return units[0] if units else ""


def _is_header(keys: list[str]) -> bool:
    return any(key in keys for key in _NAMES) and any(_figure_column(key, key) for key in keys)


def _figure_columns(table: Table) -> list[_FigureColumn]:
    found = (_figure_column(key, heading) for key, heading in table.headings.items())
    columns = [column for column in found if column]
    values = [column for column in columns if not column.operation and not column.metric]
    if not columns:
        raise FormatError("no column holds figures", table.header_line)
    return values or columns


def _figure_column(key: str, heading: str) -> _FigureColumn | None:
    """Headings such as `value`, `cycles`, `time (us)`, `time_ns` and `encaps [cycles]`."""
    label, unit = column_key(heading), ""
    if match := _UNIT_IN_HEADING.fullmatch(heading):
        label, unit = column_key(match[1]), match[2]
    elif label not in UNITS and "-" in label and known_unit(label.rpartition("-")[2]):
        label, _, unit = label.rpartition("-")
    if label == "value":
        return _FigureColumn(key, unit=unit)
    if operation := known_operation(label):
        return _FigureColumn(key, operation=operation, unit=unit)
    if unit or label in UNITS or known_unit(label):
        return _FigureColumn(key, metric=label, unit=unit)
    return None


def _split_cell(cell: str) -> tuple[str, str]:
    match = _UNIT_IN_CELL.fullmatch(cell)
    return (match[1], match[2]) if match and known_unit(match[2]) else (cell, "")


def _read_cell(
    row: Row, column: _FigureColumn, numbers: NumberReader, dates: DateReader, source: Source
) -> Reading:
    def text(key: str) -> str:
        return unescape_csv(row[key])

    def optional(key: str) -> str:
        return "" if is_missing(row[key]) else text(key)

    digits, cell_unit = _split_cell(row[column.key])
    unit = _one_unit((cell_unit, column.unit, text("unit")), row.line)
    metric = column.metric or text("metric")
    likely_unit = unit or UNITS.get(column_key(metric)) or source.options.units.get("", metric)
    names_operation = column.operation or row["operation"]
    case = split_name(
        text("name"), None if names_operation or row["scheme"] else source.options.scheme
    )
    return Reading(
        place=row.line,
        scheme=text("scheme") or (text("name") if row["operation"] else case["scheme"]),
        impl=text("impl") or case["impl"],
        variant="" if row["operation"] else case["variant"],
        operation=column.operation
        or known_operation(text("operation"))
        or text("operation")
        or case["operation"],
        metric=metric,
        value=numbers.read(digits, row.line, count=unit_named(likely_unit).counts),
        unit=unit,
        testbed=text("testbed"),
        target=text("target"),
        commit=optional("commit"),
        timestamp=dates.read(optional("timestamp"), row.line),
        published=row["provenance"].lower() == "published",
        note=text("note"),
    )


def _refuse_second_header(table: Table) -> None:
    for row in table.rows:
        if all(row[key] == table.headings[key] for key in _NAMES if key in table.headings):
            raise FormatError("a second table starts here; put each in its own file", row.line)
