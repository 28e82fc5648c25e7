"""Tables as spreadsheets save them: any delimiter, title rows, empty rows, any header case."""

import csv
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from ringbench.formats.numbers import DecimalMark, NumberReader
from ringbench.formats.text import FormatError, quote

DELIMITERS = ",;\t|"
MAX_TITLE_ROWS = 50
MAX_COLUMNS = 200

_LINE = re.compile(r".*\n|.+")
_MARKDOWN_RULE_OR_FENCE = re.compile(r":?-{3,}:?|```\w*|")


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    cells: list[str]


@dataclass(frozen=True, slots=True)
class Row:
    """All rows share `places`, each column's index, so that a long table stays small."""

    line: int
    cells: tuple[str, ...]
    places: Mapping[str, int]

    def __getitem__(self, column: str) -> str:
        place = self.places.get(column, MAX_COLUMNS)
        return self.cells[place] if place < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """`headings` maps each column's key to its heading as written."""

    headings: dict[str, str]
    header_line: int
    rows: list[Row]
    delimiter: str

    def number_reader(
        self, columns: Sequence[str], decimal: DecimalMark | None = None
    ) -> NumberReader:
        cells = ((row.line, row[column]) for row in self.rows for column in columns)
        return NumberReader(cells, decimal, comma_separated=self.delimiter == ",")


@lru_cache(maxsize=1024)
def column_key(heading: str) -> str:
    """A heading without its case, spacing and comment sign: ` Stack_Bytes` is `stack-bytes`."""
    plain = unicodedata.normalize("NFKC", heading).casefold().strip("# \t")
    return re.sub(r"[\s_-]+", "-", plain)


def column_keys(headings: Iterable[str], aliases: Mapping[str, str] | None) -> list[str]:
    return [(aliases or {}).get(key, key) for key in map(column_key, headings)]


def read_table(text: str, required: Sequence[str]) -> Table:
    """The table whose header has the required columns."""
    table = find_table(text, lambda keys: all(column in keys for column in required))
    if table is None:
        raise FormatError(f"no header row with the columns {', '.join(required)}", 1)
    return table


def find_table(
    text: str, is_header: Callable[[list[str]], bool], aliases: Mapping[str, str] | None = None
) -> Table | None:
    """The table under the first row whose column keys satisfy `is_header`."""
    found = find_header(text, lambda cells: is_header(column_keys(cells, aliases)))
    if found is None:
        return None
    delimiter, header = found
    keys = column_keys(header.cells, aliases)
    for key in keys:
        if key and keys.count(key) > 1:
            raise FormatError(f"two columns mean {quote(key)}; remove one", header.number)
    places = {key: place for place, key in enumerate(keys)}
    rows = [
        _row(line, len(keys), places, delimiter)
        for line in split_lines(text, delimiter)
        if line.number > header.number and line.cells != header.cells and not _is_comment(line)
    ]
    headings = {key: cell for key, cell in zip(keys, header.cells, strict=True) if key}
    return Table(headings, header.number, rows, delimiter)


def find_header(text: str, is_header: Callable[[list[str]], bool]) -> tuple[str, Line] | None:
    """The delimiter under which one of the first rows is a header, and that row."""
    for delimiter in DELIMITERS:
        try:
            for line in islice(split_lines(text, delimiter), MAX_TITLE_ROWS):
                if is_header(line.cells):
                    return delimiter, line
        except FormatError:
            continue  # Quotes seem broken under the wrong delimiter.
    return None


def split_lines(text: str, delimiter: str) -> Iterator[Line]:
    """The rows that hold something, trimmed of spaces and of empty cells at their end."""
    lines = (line[0] for line in _LINE.finditer(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if len(cells) > MAX_COLUMNS:
                raise FormatError(f"more than {MAX_COLUMNS} columns", number)
            if not all(map(_MARKDOWN_RULE_OR_FENCE.fullmatch, cells)):
                yield Line(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise FormatError(f"a quoted cell is broken ({error})", number) from error


def check_width(line: Line, width: int, delimiter: str) -> None:
    if len(line.cells) > width:
        raise FormatError(
            f"{len(line.cells)} cells under {width} headings; "
            f"put quotes around a cell that holds {delimiter!r}",
            line.number,
        )


def _is_comment(line: Line) -> bool:
    first = line.cells[0]
    return first.startswith("# ") or (first.startswith("#") and len(line.cells) == 1)


def _row(line: Line, width: int, places: Mapping[str, int], delimiter: str) -> Row:
    check_width(line, width, delimiter)
    return Row(line.number, tuple(map(sys.intern, line.cells)), places)
