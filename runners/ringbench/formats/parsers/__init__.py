"""One module per import format. The first in PARSERS that recognises a file reads it."""

from collections.abc import Iterator
from typing import Protocol

from ringbench.formats.parsers import (
    action_custom,
    action_history,
    bencher,
    google,
    liboqs,
    plain_csv,
    pqm4,
    ringbench_json,
)
from ringbench.formats.source import Reading, Source


class Parser(Protocol):
    def recognises(self, source: Source) -> bool: ...

    def parse(self, source: Source) -> Iterator[Reading]: ...


PARSERS: dict[str, Parser] = {
    "github-action-data": action_history,
    "google-benchmark": google,
    "ringbench": ringbench_json,
    "github-action-custom": action_custom,
    "bencher": bencher,
    "liboqs": liboqs,
    "pqm4": pqm4,
    "csv": plain_csv,
}
