"""Google Benchmark's JSON. A benchmark's figure is its median, or its mean where that is all."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from ringbench.formats.json_nodes import Fields, Node
from ringbench.formats.names import split_name
from ringbench.formats.source import Reading, Source, read_timestamp
from ringbench.formats.text import quote
from ringbench.formats.units import known_unit

_TIMES = ("real-time", "cpu-time")
_RATES = {"items-per-second": "items/s", "bytes-per-second": "bytes/s"}


def recognises(source: Source) -> bool:
    return source.has_field("benchmarks")


def parse(source: Source) -> Iterator[Reading]:
    document = source.document.fields()
    context = document["context"].fields() if "context" in document else document
    timestamp = read_timestamp(context.text("date"), context.node)
    for name, nodes in _by_benchmark(document, source).items():
        statistics = _by_aggregate(nodes)
        statistic = next((key for key in ("median", "", "mean") if key in statistics), None)
        if statistic is None:
            continue  # Only complexity fits or deviations: no figure.
        rows = statistics[statistic]
        for metric, unit in _units(rows[0], source).items():
            yield Reading(
                place=rows[0].node,
                **split_name(name, source.options.scheme),
                metric=metric,
                value=median(row[metric].number(source.options.decimal) for row in rows),
                unit=unit,
                testbed=context.text("host-name"),
                timestamp=timestamp,
                note=statistic or (f"median of {len(rows)} repetitions" if len(rows) > 1 else ""),
            )


def _by_benchmark(document: Fields, source: Source) -> dict[str, list[Node]]:
    """As nodes, since the fields of every row would take several times the file's memory."""
    benchmarks: dict[str, list[Node]] = defaultdict(list)
    for node in document["benchmarks"].elements():
        row = node.fields()
        if any(key in row and row[key].value is True for key in ("error-occurred", "skipped")):
            source.skipped.append(f"{quote(row.text('name'))} failed or did not run")
            continue
        benchmarks[row.text("run-name") or row["name"].text()].append(node)
    return benchmarks


def _by_aggregate(nodes: list[Node]) -> dict[str, list[Fields]]:
    """Plain repetitions are under the empty name."""
    aggregates: dict[str, list[Fields]] = defaultdict(list)
    for node in nodes:
        row = node.fields()
        rows = aggregates[row.text("aggregate-name").lower()]
        if rows and rows[0].text("time-unit") != row.text("time-unit"):
            raise node.error("repetitions of one benchmark have different time units")
        rows.append(row)
    return aggregates


def _units(row: Fields, source: Source) -> dict[str, str]:
    """The two times, and each counter whose unit its name or the user gives."""
    units = dict.fromkeys(_TIMES, row["time-unit"].text())
    for counter in row.found.keys() - units.keys():
        unit = source.options.units.get(counter) or _RATES.get(counter)
        if unit or known_unit(counter):
            units[counter] = unit or counter
    return dict(sorted(units.items()))
