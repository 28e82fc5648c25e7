"""Lanes of residues modulo q in Neon instructions.

R is 2^16 or 2^32, as the lanes are wide.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from generator.backends.neon.asm.block import Block, Wide
from generator.backends.neon.asm.ops import VECTOR_BYTES, Lane, Value
from generator.backends.neon.asm.routine import Routine
from generator.math.bounds import Bounded, Estimate, Tracker, barrett
from generator.math.modular import Field

Residues = Bounded[Value]


class Factor(NamedTuple):
    """A centred constant c, and cR / 2q, rounded."""

    constant: Lane
    quotient: Lane
    estimate: Estimate


def barrett_quotient(field: Field, constant: int) -> tuple[int, Estimate]:
    """SQRDMULH doubles its product, so its multiplier has one bit fewer than a lane."""
    return barrett(field.q, field.bits - 1, constant)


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
        self._worst = [barrett_quotient(field, 0)[1]] * len(rows[0])
        entries: list[int] = []
        for row in rows:
            for place, constant in enumerate(map(field.centre, row)):
                quotient, estimate = barrett_quotient(field, constant)
                self._worst[place] = max(self._worst[place], estimate)
                entries += [constant, quotient]
            entries += [0] * (-len(entries) % self._per_vector)
        self.step = len(entries) // len(rows) * field.bits // 8
        self.pointer = routine.table(entries)

    def load(self, block: Block, places: range | None = None) -> list[Factor]:
        """The current row, or some places of it."""
        places = places or range(len(self._worst))
        first, last = (2 * place // self._per_vector for place in (places[0], places[-1]))
        vectors = block.load(self.pointer.plus(VECTOR_BYTES * first), last + 1 - first)

        def lane(entry: int) -> Lane:
            vector, number = divmod(entry, self._per_vector)
            return Lane(vectors[vector - first], number, self._bits)

        return [Factor(lane(2 * i), lane(2 * i + 1), self._worst[i]) for i in places]


class Arithmetic(Tracker[Value]):
    def __init__(self, block: Block, field: Field) -> None:
        self._reciprocal, reduction = barrett_quotient(field, 1)
        super().__init__(field, reduction)
        self.block = block

    def _minus_multiple(self, value: Value, quotient: Value) -> Value:
        return self.block.multiply("mls", quotient, self.block.pinned(self.field.q), value)

    def _add(self, a: Value, b: Value, subtract: bool) -> Value:
        return self.block.binary("sub" if subtract else "add", a, b)

    def _reduce(self, x: Value) -> Value:
        quotient = self.block.multiply("sqrdmulh", x, self.block.pinned(self._reciprocal))
        return self._minus_multiple(x, quotient)

    def total(self, values: Sequence[Residues]) -> Residues:
        """In a chain, which needs one register."""
        return reduce(self.add, values)

    def centre(self, x: Residues) -> Value:
        """The one residue in (-q/2, q/2)."""
        while (found := exact_quotient(self.field.q, x.bound)) is None:
            x = self.at_most(x, x.bound - 1)
        scaled = self.block.multiply("sqdmulh", x.value, self.block.pinned(found[0]))
        return self._minus_multiple(x.value, self.block.shift("srshr", scaled, found[1]))

    def factor(self, constant: int, pinned: bool = False) -> Factor:
        constant = self.field.centre(constant)
        quotient, estimate = barrett_quotient(self.field, constant)
        lane = self.block.pinned if pinned else self.block.streamed
        return Factor(lane(constant), lane(quotient), estimate)

    def times(self, x: Residues, factor: Factor, total: Residues | None = None) -> Residues:
        """Barrett multiplication, added to `total` for nothing."""
        x = self.smallest(x)
        total = total and self.at_most(total, self.field.lane_max - factor.estimate.bound(x.bound))
        quotient = self.block.multiply("sqrdmulh", x.value, factor.quotient)
        product = self.block.add_product(total.value if total else None, x.value, factor.constant)
        return self.barrett(self._minus_multiple(product, quotient), x, factor.estimate, total)

    def scale(self, x: Residues, *by_row: int) -> Residues:
        (constant,) = by_row  # what changes from row to row comes from a FactorTable
        return self.times(x, self.factor(constant, pinned=True))

    def narrow(self, wide: Wide, terms: Sequence[tuple[Residues, int]]) -> Residues:
        """Montgomery reduction of wide lanes that hold these operands times such factors."""
        block, q = self.block, self.field.q
        low = block.binary("uzp1", *wide)
        multiple = block.multiply("mul", low, block.pinned(-self.field.q_inverse))
        cleared = block.add_wide_product(wide, multiple, block.pinned(q))
        return self.montgomery(block.binary("uzp2", *cleared), *terms)

    def dot(self, constants: Sequence[int], values: Sequence[Residues]) -> Residues:
        """The sum of constant times value, by whichever method keeps the multiplier least busy."""
        pairs = zip(map(self.field.centre, constants), map(self.smallest, values), strict=True)
        terms = [(constant, x) for constant, x in pairs if constant]
        total = next((x for constant, x in terms if constant == 1), None)
        if total:
            terms.remove((1, total))
        if all(abs(constant) * x.bound <= self.field.lane_max // 2 for constant, x in terms):
            for constant, x in terms:
                total = self._add_small_product(total, constant, x)
        elif len(terms) == 1:
            [(constant, x)] = terms
            total = self.times(x, self.factor(constant), total)
        else:
            rest = self._wide_dot(terms)
            total = self.add(total, rest) if total else rest
        return total or Residues(self.block.zero(), 0)

    def _add_small_product(self, total: Residues | None, constant: int, x: Residues) -> Residues:
        total = total and self.at_most(total, self.field.lane_max - abs(constant) * x.bound)
        lane = self.block.streamed(constant)
        value = self.block.add_product(total.value if total else None, x.value, lane)
        return self.exact(value, (x, constant), *([(total, 1)] if total else []))

    def _wide_dot(self, terms: Sequence[tuple[int, Residues]]) -> Residues:
        wide, scaled = None, [(x, self.field.montgomery(constant)) for constant, x in terms]
        for x, factor in scaled:
            wide = self.block.add_wide_product(wide, x.value, self.block.streamed(factor))
        assert wide
        return self.narrow(wide, scaled)
