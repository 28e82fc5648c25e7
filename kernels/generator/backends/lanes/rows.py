"""Programs on rows of blocks."""

from collections.abc import Sequence

from generator.backends.lanes.program import Program, Value
from generator.methods.splitting import Split

_HALVES = ("lanes_first_halves", "lanes_second_halves")


class Rows(Program):
    """A loop with a row for each factor that the level splits. A vector is of one block."""

    def __init__(self, split: Split, name: str) -> None:
        super().__init__(split.field, name, split.width, len(split.constants))
        self.blocks = split.radix

    def addresses(self, array: str, times: int = 1) -> list[str]:
        """Of the current rows' vectors, in an array that has `times` blocks for each of theirs."""
        blocks = times * self.blocks
        start, step = f"{array} + {blocks * self.width} * row", self.rows_at_once * self.width
        return [f"{start} + {k * step}" for k in range(blocks)]

    def load_vectors(self, array: str, bound: int) -> list[Value]:
        """In the order that suits the vectors, which is that of `store_vectors`."""
        return [self.load(at, bound) for at in self.addresses(array)]

    def store_vectors(self, array: str, values: Sequence[Value]) -> None:
        for at, value in zip(self.addresses(array), values, strict=True):
            self.store(at, value)

    def load_rows(self, array: str, bound: int) -> list[Value]:
        """From one row after the other."""
        return self.load_vectors(array, bound)

    def store_rows(self, array: str, values: Sequence[Value]) -> None:
        self.store_vectors(array, values)

    def store_window(self, array: str, k: int, low: Value, high: Value, limit: int) -> None:
        """Two blocks side by side, in the place of block k of `store_vectors`."""
        first, second = self.addresses(array, 2)[2 * k : 2 * k + 2]
        self._store_blocks(first, second, self._storable(low, None), self._storable(high, limit))

    def _store_blocks(self, first: str, second: str, a: str, b: str) -> None:
        self._lines += [f"lanes_store({first} + i, {a});", f"lanes_store({second} + i, {b});"]


class RowPairs(Rows):
    """A vector is a block of one row, and then the same block of the next."""

    rows_at_once = 2

    def _repeated(self, at: int, by_row: bool) -> str:
        if not by_row:
            return super()._repeated(at, by_row)
        return f"lanes_repeat_halves(k + {at}, k + sizeof *{self.name}_constants / 2 + {at})"

    def _of_both_rows(self, array: str) -> list[tuple[str, str]]:
        """Where each two neighbouring blocks are in one row, and in the next."""
        vectors = self.addresses(array)
        return list(zip(vectors[: self.blocks // 2], vectors[self.blocks // 2 :], strict=True))

    def load_rows(self, array: str, bound: int) -> list[Value]:
        values = []
        for addresses in self._of_both_rows(array):
            both = ", ".join(self.load(at, bound).value for at in addresses)
            values += [Value(self._declare(f"{take}({both})"), bound) for take in _HALVES]
        return values

    def store_rows(self, array: str, values: Sequence[Value]) -> None:
        names = [self._storable(value, None) for value in values]
        for k, (first, second) in enumerate(self._of_both_rows(array)):
            self._store_blocks(first, second, names[2 * k], names[2 * k + 1])

    def _store_blocks(self, first: str, second: str, a: str, b: str) -> None:
        low, high = (f"{take}({a}, {b})" for take in _HALVES)
        super()._store_blocks(first, second, low, high)
