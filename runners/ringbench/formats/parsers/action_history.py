"""github-action-benchmark's data.js: every run of every suite. A suite becomes a testbed."""

from collections.abc import Iterator
from dataclasses import replace

from ringbench.formats.parsers.action_custom import read_bench
from ringbench.formats.source import Reading, Source, read_timestamp


def recognises(source: Source) -> bool:
    return source.has_field("entries")


def parse(source: Source) -> Iterator[Reading]:
    for suite, runs in source.document.fields()["entries"].members():
        for run in runs.elements():
            fields = run.fields()
            commit = fields["commit"].fields()
            timestamp = read_timestamp(fields["date"].text(), fields["date"])
            for bench in fields["benches"].elements():
                yield replace(
                    read_bench(bench, source),
                    testbed=suite,
                    commit=commit["id"].text(),
                    subject=commit.text("message"),
                    timestamp=timestamp,
                )
