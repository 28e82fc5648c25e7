"""From a file's bytes to figures: recognise the format, then apply the rules that all share."""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator

from pydantic import ValidationError

from ringbench.formats.figure import Figure, FigureFile, ImportedFigure, ParsedFile
from ringbench.formats.names import tidy_name
from ringbench.formats.parsers import PARSERS
from ringbench.formats.source import Options, Reading, Source, check_figure_count, error_at
from ringbench.formats.table import column_key
from ringbench.formats.text import FormatError, decode, quote
from ringbench.formats.units import Unit, known_unit, unit_named
from ringbench.model import UNITS
from ringbench.system.errors import InputError

MAX_NAME_CHARACTERS = 200
MAX_NOTE_CHARACTERS = 500
MAX_VALUE = 1e30
IMPORTED = "imported"

_JSON_ON_A_LATER_LINE = re.compile(r"\S\s*\n[\[{]$", re.MULTILINE)
_COMMIT = re.compile(r"[0-9a-f]{7,64}")


def read_results(data: bytes, options: Options | None = None) -> ParsedFile:
    """All of the file's figures, or a FormatError and none."""
    name, skipped, figures = stream_results(decode(data), options)
    results = list(figures)
    return ParsedFile(format=name, results=results, skipped=skipped)


def stream_results(
    text: str, options: Options | None = None
) -> tuple[str, list[str], Iterator[ImportedFigure]]:
    """The format, what has been skipped so far, and the figures, of which any may raise."""
    source = Source(text, options or Options())
    if not source.text.strip():
        raise FormatError("the file is empty")
    if not source.starts_as_json:
        source.check_length()
    name = source.options.format or _recognise(source)
    if name not in PARSERS:
        raise InputError(f"unknown format {quote(name)}; choose from {', '.join(PARSERS)}")
    return name, source.skipped, _distinct_figures(name, source)


def _distinct_figures(name: str, source: Source) -> Iterator[ImportedFigure]:
    """Keeps only digests, so that the largest file takes little memory."""
    seen: dict[bytes, tuple[float, str]] = {}
    for count, reading in enumerate(PARSERS[name].parse(source), 1):
        check_figure_count(count)
        figure = _figure(reading, source.options)
        identity = hashlib.blake2b(repr(_identity(figure)).encode(), digest_size=16).digest()
        if identity not in seen:
            seen[identity] = (figure.value, sys.intern(figure.unit))
            yield figure
        elif seen[identity] != (figure.value, figure.unit):
            raise error_at(
                reading.place,
                f"a second, different {figure.metric} figure for {quote(figure.scheme)} "
                f"{figure.operation}; give each its own scheme, impl, testbed, commit or time",
            )
    if not seen:
        skipped = f"; skipped {source.skipped[0]}" if source.skipped else ""
        raise FormatError(f"read as {name}, the file holds no figures{skipped}")


def read_figures(data: bytes) -> tuple[list[Figure], list[str]]:
    """The figures and what was skipped. Our own JSON keeps its provenance, as nothing is stored."""
    try:
        return FigureFile.model_validate_json(decode(data)).results, []
    except ValidationError:
        parsed = read_results(data)
        return list(parsed.results), parsed.skipped


def parse_unit_flags(flags: Iterable[str]) -> dict[str, str]:
    """`ns` and `latency=ns` as `Options.units`."""
    pairs = (flag.rpartition("=") for flag in flags)
    return {column_key(metric): unit for metric, _, unit in pairs}


def _recognise(source: Source) -> str:
    for name, parser in PARSERS.items():
        if parser.recognises(source):
            return name
    if opening := _JSON_ON_A_LATER_LINE.search(source.text[:2000]):
        line = source.text.count("\n", 0, opening.end()) + 1
        raise FormatError("other text comes before the JSON that starts here; remove it", line)
    raise FormatError(
        f"the format is none of {', '.join(PARSERS)}; "
        "a CSV file needs a header row with a name or scheme column and a value column",
        1,
    )


def _identity(figure: ImportedFigure) -> tuple[object, ...]:
    case = (figure.scheme, figure.impl, figure.operation)
    when = figure.timestamp and figure.timestamp.timestamp()
    return (*case, figure.testbed, figure.target, figure.metric, figure.commit, when)


def _figure(reading: Reading, options: Options) -> ImportedFigure:
    def name(what: str, text: str) -> str:
        return _checked_name(reading, what, text)

    written_unit = name("unit", _written_unit(reading, options))
    unit = unit_named(written_unit)
    if not 0 <= reading.value <= MAX_VALUE:
        raise error_at(reading.place, f"{reading.value:g} is not between 0 and {MAX_VALUE:g}")
    commit = (reading.commit or options.commit or "").lower()
    if commit and not _COMMIT.fullmatch(commit):
        raise error_at(reading.place, f"the commit {quote(commit)} is not 7 to 64 hex digits")
    if not reading.scheme and not options.scheme:
        raise error_at(reading.place, "no scheme is named; name it with `import --scheme NAME`")
    impl = "/".join(filter(None, (reading.impl or options.impl or "default", reading.variant)))
    converted = f"{reading.value:.15g} {written_unit} in the file" if unit.factor != 1 else ""
    return ImportedFigure(
        scheme=name("name", reading.scheme or options.scheme or ""),
        impl=name("impl", impl),
        operation=name("operation", reading.operation),
        target=name("target", reading.target or IMPORTED),
        testbed=name("testbed", options.testbed or reading.testbed or IMPORTED),
        metric=name("metric", _metric(reading, unit)),
        unit=unit.base,
        value=unit.convert(reading.value),
        provenance="published" if reading.published else "imported",
        spread=reading.spread if unit.factor == 1 else None,
        note=_one_line("; ".join(filter(None, (converted, reading.note)))),
        commit=commit or None,
        subject=_one_line(reading.subject.partition("\n")[0]),
        timestamp=reading.timestamp,
        source_value=reading.value,
        source_unit=written_unit,
    )


def _written_unit(reading: Reading, options: Options) -> str:
    metric = column_key(reading.metric)
    unit = (
        reading.unit
        or options.units.get(metric)
        or UNITS.get(metric)
        or (reading.metric if known_unit(reading.metric) else options.units.get(""))
    )
    if not unit:
        flag = "--unit UNIT"
        if metric:
            flag = f"--unit {_checked_name(reading, 'metric', metric)}=UNIT"
        raise error_at(reading.place, f"{quote(reading.scheme)} has no unit; name it with {flag}")
    return unit


def _metric(reading: Reading, unit: Unit) -> str:
    named = known_unit(reading.metric)
    metric = named.metric if named else column_key(reading.metric) or unit.metric
    if (named.base if named else UNITS.get(metric, unit.base)) != unit.base:
        raise error_at(reading.place, f"the metric {metric} cannot be in {quote(unit.base)}")
    return metric


def _checked_name(reading: Reading, what: str, text: str) -> str:
    name = tidy_name(text)
    if not name:
        raise error_at(reading.place, f"the {what} is empty")
    if len(name) > MAX_NAME_CHARACTERS:
        raise error_at(reading.place, f"the {what} is over {MAX_NAME_CHARACTERS} characters long")
    if not name.replace("\N{ZERO WIDTH JOINER}", "").isprintable():
        raise error_at(reading.place, f"the {what} {quote(name)} holds an unprintable character")
    return name


def _one_line(text: str) -> str | None:
    words = " ".join(text[:MAX_NOTE_CHARACTERS].split())
    return (words if words.isprintable() else "".join(filter(str.isprintable, words))) or None
