"""github-action-benchmark's custom JSON: a list of name, unit and value."""

from collections.abc import Iterator

from ringbench.formats.json_nodes import Node
from ringbench.formats.names import split_name
from ringbench.formats.source import Reading, Source, check_figure_count


def recognises(source: Source) -> bool:
    return source.json is not None and source.json.is_array


def parse(source: Source) -> Iterator[Reading]:
    check_figure_count(source.document.length)
    for bench in source.document.elements():
        yield read_bench(bench, source)


def read_bench(bench: Node, source: Source) -> Reading:
    fields = bench.fields()
    spread = fields.text("range")
    return Reading(
        place=bench,
        **split_name(fields["name"].text(), source.options.scheme),
        value=fields["value"].number(source.options.decimal),
        unit=fields.text("unit"),
        note="; ".join(filter(None, (spread and f"range {spread}", fields.text("extra")))),
    )
