"""Splits a tree's impls into parts, so that figures arrive early and urgent jobs can cut in."""

from dataclasses import dataclass

PART_SECONDS = 20


@dataclass(frozen=True)
class Batch:
    scheme: str
    impls: tuple[str, ...]

    @property
    def covers(self) -> list[str]:
        return [f"{self.scheme}/{impl}" for impl in self.impls]


class Batches:
    """Starts with one impl, then takes as many of one scheme as fit into `PART_SECONDS`."""

    def __init__(self, impls: list[tuple[str, str]]) -> None:
        self.waiting = list(impls)
        self._size = 1

    def peek(self) -> Batch:
        scheme = self.waiting[0][0]
        impls = [impl for owner, impl in self.waiting if owner == scheme]
        return Batch(scheme, tuple(impls[: self._size]))

    def complete(self, batch: Batch, seconds: float) -> None:
        done = {(batch.scheme, impl) for impl in batch.impls}
        self.waiting = [impl for impl in self.waiting if impl not in done]
        fitting = int(len(done) * PART_SECONDS / max(seconds, 0.01))
        self._size = max(1, min(fitting, 4 * self._size))

    def shrink(self) -> None:
        self._size = 1
