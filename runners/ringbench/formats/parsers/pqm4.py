"""pqm4's benchmarks.csv: sections for speed, memory, hashing and size, each with its headers."""

import re
from collections.abc import Iterator

from ringbench.formats.names import WHOLE_PROGRAM, known_operation
from ringbench.formats.numbers import NumberReader
from ringbench.formats.source import Reading, Source
from ringbench.formats.table import Line, check_width, column_key, find_header, split_lines
from ringbench.formats.text import FormatError, quote
from ringbench.formats.units import unit_named

_HEADING = re.compile(r"(.{1,40}?)-?\[(.{1,20})\](?:-?\((mean|min|max)\))?")
_EXECUTIONS = re.compile(r"\((\d{1,9}) executions?\)$", re.IGNORECASE)
_SECTION_TITLE = re.compile(r".* (evaluation|schemes)", re.IGNORECASE)
_METRICS = {"cycles": "cycles", "bytes": "stack-bytes", "percent": "hashing-share"}
_SIZES = (".text", ".data", ".bss", "total")


def recognises(source: Source) -> bool:
    return find_header(source.text, _is_header) is not None


def parse(source: Source) -> Iterator[Reading]:
    found = find_header(source.text, _is_header)
    if found is None:
        raise FormatError("no header row starts with Scheme, Implementation, Key Generation", 1)
    delimiter, header = found
    lines = list(split_lines(source.text, delimiter))
    cells = ((line.number, cell) for line in lines for cell in line.cells[2:])
    numbers = NumberReader(cells, source.options.decimal, comma_separated=delimiter == ",")
    for line in lines:
        if _is_header(line.cells):
            header = line
        elif line.number < header.number:
            if sum(cell[:1].isdigit() for cell in line.cells[2:]) > 1:
                raise FormatError("figures with no pqm4 header row above them", line.number)
        elif len(line.cells) > 1 or not _is_title(line.cells[0]):
            check_width(line, len(header.cells), delimiter)
            yield from _read_row(line, header, numbers)


def _is_title(text: str) -> bool:
    return text.startswith("#") or _SECTION_TITLE.fullmatch(text) is not None


def _is_header(cells: list[str]) -> bool:
    if tuple(map(column_key, cells[:2])) != ("scheme", "implementation"):
        return False
    return any(column_key(cell).startswith(("key-generation-[", ".text-[")) for cell in cells)


def _read_row(line: Line, header: Line, numbers: NumberReader) -> Iterator[Reading]:
    if len(line.cells) < len(header.cells):
        cause = f"only {len(line.cells)} cells under {len(header.cells)} headings"
        raise FormatError(cause, line.number)
    columns: dict[tuple[str, str], dict[str, float]] = {}
    for heading, cell in zip(header.cells[2:], line.cells[2:], strict=True):
        match = _HEADING.fullmatch(column_key(heading))
        if match is None or unit_named(match[2]).base not in _METRICS:
            raise FormatError(f"the heading {quote(heading)} is not one of pqm4's", header.number)
        written = cell.removesuffix("%") if match[2] == "%" else cell
        value = numbers.read(written, line.number, count=unit_named(match[2]).counts)
        columns.setdefault((match[1], match[2]), {})[match[3] or ""] = value
    executions = _EXECUTIONS.search(line.cells[0])
    for (label, unit), values in columns.items():
        value_key = "mean" if "mean" in values else ""
        if value_key not in values:
            raise FormatError(f"{quote(label)} has no column for the mean", header.number)
        notes = [f"mean of {executions[1]} executions"] if executions else []
        notes += [f"{key} {values[key]:.15g}" for key in ("min", "max") if key in values]
        is_size = label in _SIZES
        yield Reading(
            place=line.number,
            scheme=_EXECUTIONS.sub("", line.cells[0]),
            impl=line.cells[1],
            operation=WHOLE_PROGRAM if is_size else known_operation(label) or label,
            metric=f"{label.lstrip('.')}-bytes" if is_size else _METRICS[unit_named(unit).base],
            value=values[value_key],
            unit=unit,
            testbed="pqm4",
            note=", ".join(notes),
        )
