"""JSON whose every value can say which line it is on."""

import json
import math
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from ringbench.formats.numbers import DecimalMark, NumberReader
from ringbench.formats.table import column_key
from ringbench.formats.text import FormatError, quote

MAX_DEPTH = 32
MAX_CONTAINERS = 1_000_000
MAX_VALUES = 4_000_000

_NOT_SPACE = re.compile(r"\S")
_PUNCTUATION = re.compile(r"[\s,:]*")
# Integers are read as floats, so that one of a million digits costs nothing.
_PLAIN_DECODER = json.JSONDecoder(parse_int=float)


@lru_cache(maxsize=64)
def _shared(keys: tuple[str, ...]) -> tuple[str, ...]:
    return keys


class _Object:
    """Members in file order, repeated keys included. Equal texts and keys are kept once."""

    __slots__ = ("keys", "values")

    def __init__(self, members: list[tuple[str, object]]) -> None:
        self.keys = _shared(tuple([key for key, _ in members]))
        self.values = tuple([sys.intern(v) if isinstance(v, str) else v for _, v in members])


_DECODER = json.JSONDecoder(object_pairs_hook=_Object, parse_int=float)


@dataclass(frozen=True, slots=True)
class Node:
    """A value and the way to it. Its line is looked up only when an error needs it."""

    value: object
    source: str
    parent: "Node | None" = None
    # Among its parent's members or elements; for the document, where it starts in the source.
    index: int = 0
    name: str = "the document"

    @property
    def is_object(self) -> bool:
        return isinstance(self.value, _Object)

    @property
    def is_array(self) -> bool:
        return type(self.value) is list

    @property
    def length(self) -> int:
        """Of a list; anything else has none."""
        return len(self.value) if type(self.value) is list else 0

    def error(self, cause: str) -> FormatError:
        return FormatError(cause, self.source.count("\n", 0, self._offset()) + 1)

    def members(self) -> Iterator[tuple[str, "Node"]]:
        if not isinstance(self.value, _Object):
            raise self.error(f"{self.name} must be an object")
        seen = set()
        for index, (key, value) in enumerate(zip(self.value.keys, self.value.values, strict=True)):
            member = Node(value, self.source, self, index, quote(key))
            if key in seen:
                raise member.error(f"the key {quote(key)} appears twice")
            seen.add(key)
            yield key, member

    def fields(self) -> "Fields":
        found: dict[str, Node] = {}
        for key, member in self.members():
            if member.value is not None and found.setdefault(column_key(key), member) is not member:
                raise member.error(f"the key {quote(key)} appears twice")
        return Fields(self, found)

    def elements(self) -> Iterator["Node"]:
        if type(self.value) is not list:
            raise self.error(f"{self.name} must be a list")
        for index, value in enumerate(self.value):
            yield Node(value, self.source, self, index, "each entry")

    def text(self) -> str:
        if isinstance(self.value, float):
            return f"{self.value:.15g}"
        if not isinstance(self.value, str):
            raise self.error(f"{self.name} must be text")
        return self.value.strip()

    def number(self, decimal: DecimalMark | None = None) -> float:
        if isinstance(self.value, str):
            try:
                return NumberReader((), decimal).read(self.value, None)
            except FormatError as error:
                raise self.error(error.cause) from error
        if not isinstance(self.value, float) or not math.isfinite(self.value):
            raise self.error(f"{self.name} must be a finite number")
        return self.value

    def _offset(self) -> int:
        if self.parent is None:
            return self.index
        offset = _skip(self.source, self.parent._offset() + 1)
        for _ in range(2 * self.index + 1 if self.parent.is_object else self.index):
            offset = _skip(self.source, _PLAIN_DECODER.raw_decode(self.source, offset)[1])
        return offset


@dataclass(frozen=True, slots=True)
class Fields:
    """An object's members by `column_key`, so that case does not matter. Nulls are absent."""

    node: Node
    found: dict[str, Node]

    def __contains__(self, key: str) -> bool:
        return key in self.found

    def __getitem__(self, key: str) -> Node:
        if key not in self.found:
            raise self.node.error(f"{quote(key.replace('-', '_'))} is missing or null")
        return self.found[key]

    def text(self, key: str) -> str:
        return self.found[key].text() if key in self.found else ""


def parse_json(text: str, start: int = 0, trailing: str = "") -> Node:
    """Reads in place, as a copy of a large text would double its memory."""
    too_deep = FormatError(f"JSON nested more than {MAX_DEPTH} levels deep")
    if text.count("{") + text.count("[") > MAX_CONTAINERS:
        raise FormatError(f"more than {MAX_CONTAINERS:,} objects and lists; split the file")
    if text.count(",") > MAX_VALUES:
        raise FormatError(f"more than {MAX_VALUES:,} values; split the file")
    try:
        start = first.start() if (first := _NOT_SPACE.search(text, start)) else start
        value, end = _DECODER.raw_decode(text, start)
        if extra := re.compile(rf"[^\s{trailing}]").search(text, end):
            raise json.JSONDecodeError("extra data", text, extra.start())
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at column {error.colno}: {error.msg.lower()}"
        raise FormatError(cause, error.lineno) from error
    except RecursionError as error:
        raise too_deep from error
    if _nests_deeper([value], MAX_DEPTH):
        raise too_deep
    return Node(value, text, index=start)


def _nests_deeper(values: Iterable[object], levels: int) -> bool:
    for value in values:
        inner = value.values if isinstance(value, _Object) else value
        if isinstance(inner, (list, tuple)) and (not levels or _nests_deeper(inner, levels - 1)):
            return True
    return False


def _skip(text: str, offset: int) -> int:
    gap = _PUNCTUATION.match(text, offset)
    return gap.end() if gap else offset
