"""Arithmetic modulo a prime, on values that carry a bound on their size."""

from collections.abc import Sequence
from typing import NamedTuple

from generator.m4.asm.block import Block, Value, halves
from generator.model import PlanError
from generator.modular import centre

HALF_MAX = (1 << 15) - 1
WORD_MAX = (1 << 31) - 1
Factors = Sequence[int]  # a constant's value in each row of a loop, or its only one


class Bounded(NamedTuple):
    value: Value
    bound: int


def checked(bound: int, limit: int = WORD_MAX) -> int:
    if bound > limit:
        raise PlanError(f"a value can reach {bound}, but only {limit} fits")
    return bound


def barrett_bound(q: int, bound: int) -> int:
    """The size of xw - round(x * round(w 2^32 / q) / 2^32) q for |x| <= bound. The two roundings
    put the quotient off by at most 1/2 + |x| / 2^33."""
    return q * ((1 << 32) + checked(bound)) >> 33


def reciprocal(factor: int, q: int) -> int:
    """The centred factor times 2^32 / q, rounded."""
    return ((centre(factor, q) << 33) // q + 1) // 2


class Modular:
    """Barrett's method: two instructions reduce a word, and three multiply it by a constant."""

    def __init__(self, block: Block, q: int) -> None:
        self.block = block
        self.q = q

    def _quotient(self, x: Value, factors: Factors) -> Value:
        scaled = [reciprocal(w, self.q) for w in factors]
        return self.block.op("smmulr", x, self.block.constant(scaled))

    def _factor(self, factors: Factors) -> Value:
        return self.block.constant([centre(w, self.q) for w in factors])

    def reduce(self, x: Bounded) -> Bounded:
        value = self.block.op("mls", self._quotient(x.value, [1]), self._modulus, x.value)
        return Bounded(value, barrett_bound(self.q, x.bound))

    @property
    def _modulus(self) -> Value:
        return self.block.constant(self.q)

    def times(self, x: Bounded, factors: Factors, plus: Bounded | None = None) -> Bounded:
        """A product that stays within 2q as it is needs no reduction."""
        factor = self._factor(factors)
        bound = x.bound * max(abs(centre(w, self.q)) for w in factors)
        quotient = self._quotient(x.value, factors) if bound > 2 * self.q else None
        if plus:
            value = self.block.op("mla", x.value, factor, plus.value)
        else:
            value = self.block.op("mul", x.value, factor)
        if quotient:
            value = self.block.op("mls", quotient, self._modulus, value)
            bound = barrett_bound(self.q, x.bound)
        return Bounded(value, checked(bound + (plus.bound if plus else 0)))

    def add(self, a: Bounded, b: Bounded, name: str = "add") -> Bounded:
        return Bounded(self.block.op(name, a.value, b.value), checked(a.bound + b.bound))

    def butterfly(self, a: Bounded, b: Bounded, factors: Factors) -> tuple[Bounded, Bounded]:
        """a + wb and a - wb. The second is 2a less the first."""
        if set(factors) == {1}:
            return self.add(a, b), self.add(a, b, "sub")
        total = self.times(b, factors, plus=a)
        return total, Bounded(
            self.block.op("rsb", total.value, a.value, then="lsl #1"), total.bound
        )

    def montgomery_dot(self, pairs: Sequence[tuple[Bounded, Bounded]]) -> Bounded:
        """The sum of the pairs' products, over 2^32."""
        total: Sequence[Value] = ()
        for a, b in pairs:
            total = self.block.multiply_long(a.value, b.value, total)
        multiple = self.block.op("mul", total[0], self.block.constant(-pow(self.q, -1, 1 << 32)))
        _, high = self.block.multiply_long(multiple, self._modulus, total)
        bound = sum(a.bound * b.bound for a, b in pairs) + (self.q << 31) >> 32
        return Bounded(high, checked(bound))

    def transform_halves(
        self, words: Sequence[Bounded], matrix: Sequence[Sequence[Factors]]
    ) -> list[Bounded]:
        """A matrix times words of two 16-bit lanes each, reduced. Lanes of neighbouring words are
        paired up, so that one instruction takes two terms."""
        block, values = self.block, [word.value for word in words]
        neighbours = zip(values[::2], values[1::2], strict=False)
        paired = [(block.pack(a, b), block.pack_tops(a, b)) for a, b in neighbours]
        bound = sum(checked(word.bound, HALF_MAX) for word in words) * (self.q // 2)
        results = []
        for row in matrix:
            entries = [[centre(w, self.q) for w in factors] for factors in row]
            low = high = None
            for (lows, highs), a, b in zip(paired, entries[::2], entries[1::2], strict=False):
                constant = block.constant([*map(halves, a, b)])
                low = block.multiply("d", lows, constant, low)
                high = block.multiply("d", highs, constant, high)
            if len(values) % 2 or not (low and high):
                constant = block.constant([halves(w, 0) for w in entries[-1]])
                low = block.multiply("bb", values[-1], constant, low)
                high = block.multiply("tb", values[-1], constant, high)
            results.append(self.reduce_and_pack(low, high, bound))
        return results

    def reduce_and_pack(self, low: Value, high: Value, bound: int) -> Bounded:
        a, b = (self.reduce(Bounded(lane, bound)) for lane in (low, high))
        return Bounded(self.block.pack(a.value, b.value), a.bound)

    def add_halves(self, a: Bounded, b: Bounded, name: str = "add") -> Bounded:
        bound = checked(a.bound + b.bound, HALF_MAX)
        return Bounded(self.block.op(f"s{name}16", a.value, b.value), bound)

    def centred(self, x: Bounded) -> Value:
        """The residue in (-q/2, q/2)."""
        while x.bound > self.q // 2:
            x = self.reduce(x)
        return x.value
