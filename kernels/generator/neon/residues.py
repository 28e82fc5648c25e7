"""Lanes of residues modulo q, each with a proven bound, reduced only when they would overflow.

R is 2^16 or 2^32, as the lanes are wide.
"""

from collections.abc import Sequence
from typing import NamedTuple

from generator.model import PlanError
from generator.modular import Field
from generator.neon.asm.block import Block, Wide
from generator.neon.asm.ops import VECTOR_BYTES, Lane, Value
from generator.neon.asm.routine import Routine


class Residues(NamedTuple):
    value: Value
    bound: int


class Factor(NamedTuple):
    """A centred constant c, and cR / 2q to within `error` / q."""

    constant: Lane
    quotient: Lane
    error: int


def barrett_quotient(field: Field, constant: int) -> tuple[int, int]:
    """A factor's quotient and error."""
    quotient = (constant * field.radix + field.q) // (2 * field.q)
    return quotient, abs(quotient * field.q - constant * field.radix // 2)


def barrett_bound(field: Field, bound: int, error: int) -> int:
    """The size of xc - tq, where t rounds x times the estimate of c / q."""
    return (field.q * field.radix + 4 * bound * error) // (2 * field.radix)


def exact_quotient(q: int, bound: int) -> tuple[int, int] | None:
    """A multiplier for 16-bit sqdmulh and a rounding shift that give the integer nearest x / q for
    all |x| <= bound. The estimate is monotonic, so it is checked on both sides of each step."""
    shift = q.bit_length() - 1
    reach = bound // q + 1
    edges = [k * q + q // 2 + side for k in range(-reach, reach) for side in (0, 1)]
    edges = [x for x in edges if abs(x) <= bound]
    for multiplier in ((1 << 15 + shift) // q + up for up in (0, 1)):
        estimates = ((x * multiplier >> 15) + (1 << shift - 1) >> shift for x in edges)
        if all(t == (x + q // 2) // q for x, t in zip(edges, estimates, strict=True)):
            return multiplier, shift
    return None


class FactorTable:
    """A row of run-time factors for each turn of a loop, which moves `pointer` by `step`."""

    def __init__(self, routine: Routine, field: Field, rows: Sequence[Sequence[int]]) -> None:
        self._bits = field.bits
        self._per_vector = 8 * VECTOR_BYTES // field.bits
        self._errors = [0] * len(rows[0])
        entries: list[int] = []
        for row in rows:
            for place, constant in enumerate(map(field.centre, row)):
                quotient, error = barrett_quotient(field, constant)
                self._errors[place] = max(self._errors[place], error)
                entries += [constant, quotient]
            entries += [0] * (-len(entries) % self._per_vector)
        self.step = len(entries) // len(rows) * field.bits // 8
        self.pointer = routine.table(entries)

    def load(self, block: Block, places: range | None = None) -> list[Factor]:
        """The current row, or some places of it."""
        places = places or range(len(self._errors))
        first, last = (2 * place // self._per_vector for place in (places[0], places[-1]))
        vectors = block.load(self.pointer.plus(VECTOR_BYTES * first), last + 1 - first)

        def lane(entry: int) -> Lane:
            vector, number = divmod(entry, self._per_vector)
            return Lane(vectors[vector - first], number, self._bits)

        return [Factor(lane(2 * i), lane(2 * i + 1), self._errors[i]) for i in places]


class Arithmetic:
    def __init__(self, block: Block, field: Field) -> None:
        self.block = block
        self.field = field
        self._reduced: dict[Value, Residues] = {}

    def _minus_multiple(self, value: Value, quotient: Value) -> Value:
        return self.block.multiply("mls", quotient, self.block.pinned(self.field.q), value)

    def _smallest(self, x: Residues) -> Residues:
        return self._reduced.get(x.value, x)

    def reduce(self, x: Residues) -> Residues:
        estimate, error = barrett_quotient(self.field, 1)
        quotient = self.block.multiply("sqrdmulh", x.value, self.block.pinned(estimate))
        bound = barrett_bound(self.field, x.bound, error)
        if bound >= x.bound:
            raise PlanError(f"lanes can overflow: {x.bound} cannot be reduced any further")
        self._reduced[x.value] = Residues(self._minus_multiple(x.value, quotient), bound)
        return self._reduced[x.value]

    def at_most(self, x: Residues, limit: int) -> Residues:
        x = self._smallest(x)
        while x.bound > limit:
            x = self.reduce(x)
        return x

    def centre(self, x: Residues) -> Value:
        """The one residue in (-q/2, q/2)."""
        while (found := exact_quotient(self.field.q, x.bound)) is None:
            x = self.reduce(x)
        scaled = self.block.multiply("sqdmulh", x.value, self.block.pinned(found[0]))
        return self._minus_multiple(x.value, self.block.shift("srshr", scaled, found[1]))

    def add(self, a: Residues, b: Residues, sign: int = 1) -> Residues:
        a, b = self._smallest(a), self._smallest(b)
        while a.bound + b.bound > self.field.lane_max:
            a, b = (self.reduce(a), b) if a.bound >= b.bound else (a, self.reduce(b))
        value = self.block.binary("add" if sign > 0 else "sub", a.value, b.value)
        return Residues(value, a.bound + b.bound)

    def sub(self, a: Residues, b: Residues) -> Residues:
        return self.add(a, b, -1)

    def factor(self, constant: int, pinned: bool = False) -> Factor:
        constant = self.field.centre(constant)
        quotient, error = barrett_quotient(self.field, constant)
        lane = self.block.pinned if pinned else self.block.streamed
        return Factor(lane(constant), lane(quotient), error)

    def times(self, x: Residues, factor: Factor, total: Residues | None = None) -> Residues:
        """Barrett multiplication, added to `total` for nothing."""
        x = self._smallest(x)
        bound = barrett_bound(self.field, x.bound, factor.error)
        total = total and self.at_most(total, self.field.lane_max - bound)
        quotient = self.block.multiply("sqrdmulh", x.value, factor.quotient)
        product = self.block.add_product(total.value if total else None, x.value, factor.constant)
        bound += total.bound if total else 0
        return Residues(self._minus_multiple(product, quotient), bound)

    def narrow(self, wide: Wide, bound: int) -> Residues:
        """Montgomery reduction of wide lanes: divides by R."""
        block, q = self.block, self.field.q
        if 2 * bound + q * self.field.radix >= self.field.radix**2:
            raise PlanError(f"wide lanes can overflow: a sum of products reaches {bound}")
        low = block.binary("uzp1", *wide)
        multiple = block.multiply("mul", low, block.pinned(-self.field.q_inverse))
        cleared = block.add_wide_product(wide, multiple, block.pinned(q))
        return Residues(block.binary("uzp2", *cleared), self.field.montgomery_bound(bound))

    def dot(self, constants: Sequence[int], values: Sequence[Residues]) -> Residues:
        """The sum of constant times value, by whichever method takes fewest instructions."""
        pairs = zip(map(self.field.centre, constants), map(self._smallest, values), strict=True)
        terms = [(constant, x) for constant, x in pairs if constant]
        total = next((x for constant, x in terms if constant == 1), None)
        if total:
            terms.remove((1, total))
        if all(abs(constant) * x.bound <= self.field.lane_max // 2 for constant, x in terms):
            for constant, x in terms:
                total = self._add_small_product(total, constant, x)
        elif len(terms) <= 2:
            for constant, x in terms:
                total = self.times(x, self.factor(constant), total)
        else:
            rest = self._wide_dot(terms)
            total = self.add(total, rest) if total else rest
        return total or Residues(self.block.zero(), 0)

    def _add_small_product(self, total: Residues | None, constant: int, x: Residues) -> Residues:
        bound = abs(constant) * x.bound
        total = total and self.at_most(total, self.field.lane_max - bound)
        lane = self.block.streamed(constant)
        value = self.block.add_product(total.value if total else None, x.value, lane)
        return Residues(value, bound + (total.bound if total else 0))

    def _wide_dot(self, terms: Sequence[tuple[int, Residues]]) -> Residues:
        wide, bound = None, 0
        for constant, x in terms:
            scaled = self.field.montgomery(constant)
            wide = self.block.add_wide_product(wide, x.value, self.block.streamed(scaled))
            bound += abs(scaled) * x.bound
        assert wide
        return self.narrow(wide, bound)
