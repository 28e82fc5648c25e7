"""What `ringbench run --json`, `ringbench export` and the results route write."""

from collections.abc import Iterator

from ringbench.formats.json_nodes import Fields
from ringbench.formats.source import Reading, Source, check_figure_count, read_timestamp
from ringbench.model import Spread

_MAX_SAMPLES = 2**31 - 1


def recognises(source: Source) -> bool:
    return any(map(source.has_field, ("results", "items", "scheme")))


def parse(source: Source) -> Iterator[Reading]:
    results = source.document
    if not results.is_array:
        document = results.fields()
        results = document["items" if "items" in document else "results"]
    check_figure_count(results.length)
    for result in results.elements():
        fields = result.fields()
        yield Reading(
            place=result,
            scheme=fields["scheme"].text(),
            impl=fields["impl"].text(),
            operation=fields["operation"].text(),
            metric=fields["metric"].text(),
            value=fields["value"].number(source.options.decimal),
            unit=fields["unit"].text(),
            testbed=fields.text("testbed"),
            target=fields.text("target"),
            commit=fields.text("commit"),
            subject=fields.text("subject"),
            timestamp=read_timestamp(fields.text("timestamp"), result),
            spread=_spread(fields["spread"].fields()) if "spread" in fields else None,
            published=fields.text("provenance").lower() == "published",
            note=fields.text("note"),
        )


def _spread(fields: Fields) -> Spread:
    samples = fields["samples"].number()
    if not samples.is_integer() or not 0 <= samples <= _MAX_SAMPLES:
        raise fields["samples"].error(f"{samples:g} is not a number of samples")
    bounds = {key: fields[key].number() for key in ("q1", "q3", "low", "high")}
    return Spread(samples=int(samples), **bounds)
