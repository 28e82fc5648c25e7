"""Arithmetic modulo a prime in Thumb-2 instructions."""

from collections.abc import Sequence

from generator.backends.m4.asm.block import Block, Value, halves
from generator.math.bounds import Bounded, Estimate, Tracker, barrett, fitting, signed_max
from generator.math.modular import Field, centre

HALF_MAX, WORD_MAX = signed_max(16), signed_max(32)
Factors = Sequence[int]  # a constant's value in each row of a loop, or its only one
Word = Bounded[Value]


def estimate(q: int) -> Estimate:
    """The worst of any factor, as the factors of one instruction differ from row to row."""
    return Estimate(q, 32, (q + 1) // 2)


def reciprocal(factor: int, q: int) -> int:
    return barrett(q, 32, centre(factor, q))[0]


def fraction_error(q: int, bounds: Sequence[int]) -> int:
    """In units of 2^-32: each term's constant is rounded, and its product cut to 16 bits. Below
    half the distance between multiples of 1 / q, the nearest of them is the right one."""
    error = sum((1 << 16) + (bound + 1) // 2 for bound in bounds)
    return fitting(error, WORD_MAX // q, "a fraction's error")


class Modular(Tracker[Value]):
    """Barrett's method: two instructions reduce a word, and three multiply it by a constant."""

    def __init__(self, block: Block, q: int) -> None:
        super().__init__(Field(q, bits=32), estimate(q))
        self.block = block
        self.q = q

    def _quotient(self, x: Value, factors: Factors) -> Value:
        scaled = [reciprocal(w, self.q) for w in factors]
        return self.block.op("smmulr", x, self.block.constant(scaled))

    def _factor(self, factors: Factors) -> Value:
        return self.block.constant([centre(w, self.q) for w in factors])

    def _add(self, a: Value, b: Value, subtract: bool) -> Value:
        return self.block.op("sub" if subtract else "add", a, b)

    def _reduce(self, x: Value) -> Value:
        return self.block.op("mls", self._quotient(x, [1]), self._modulus, x)

    @property
    def _modulus(self) -> Value:
        return self.block.constant(self.q)

    def times(self, x: Word, factors: Factors, plus: Word | None = None) -> Word:
        """A product that stays within 2q as it is needs no reduction."""
        factor = self._factor(factors)
        size = max(abs(centre(w, self.q)) for w in factors)
        quotient = self._quotient(x.value, factors) if x.bound * size > 2 * self.q else None
        if plus:
            value = self.block.op("mla", x.value, factor, plus.value)
        else:
            value = self.block.op("mul", x.value, factor)
        if quotient:
            value = self.block.op("mls", quotient, self._modulus, value)
            return self.barrett(value, x, self.reduction, plus)
        return self.exact(value, (x, size), *([(plus, 1)] if plus else []))

    def scale(self, x: Word, *by_row: int) -> Word:
        return self.times(x, by_row)

    def butterfly(self, a: Word, b: Word, factors: Factors) -> tuple[Word, Word]:
        """a + wb and a - wb. The second is 2a less the first."""
        if set(factors) == {1}:
            return self.add(a, b), self.sub(a, b)
        total = self.times(b, factors, plus=a)
        return total, Word(self.block.op("rsb", total.value, a.value, then="lsl #1"), total.bound)

    def montgomery_dot(self, pairs: Sequence[tuple[Word, Word]]) -> Word:
        """The sum of the pairs' products, over 2^32."""
        total = LongSum(self)
        for a, b in pairs:
            total.add(a, b)
        return total.reduced()

    def lane_dot(self, lane: str, words: Sequence[Word], row: Sequence[Factors]) -> Value:
        """The centred sum of products of one lane (`b` or `t`), in the top half of the result.

        It is q times the fractional part of the sum over q, which wrapping leaves in 16 bits."""
        block, total = self.block, None
        fraction_error(self.q, [fitting(word.bound, HALF_MAX) for word in words])
        for word, factors in zip(words, row, strict=True):
            over_q = block.constant([reciprocal(w, self.q) for w in factors])
            total = block.multiply(f"w{lane}", over_q, word.value, total)
        assert total
        return block.multiply("bb", total, self._modulus, block.constant(1 << 15))

    def dot_halves(self, words: Sequence[Word], row: Sequence[Factors]) -> Word:
        lanes = (self.lane_dot(lane, words, row) for lane in "bt")
        return Word(self.block.pack_tops(*lanes), self.q // 2)

    def halves_within(self, word: Word, limit: int) -> Word:
        return word if word.bound <= limit else self.dot_halves([word], [[1]])

    def transform_halves(
        self, words: Sequence[Word], matrix: Sequence[Sequence[Factors]]
    ) -> list[Word]:
        """A matrix times words of two 16-bit lanes each, reduced. From three words on, lanes of
        neighbours are paired up, so that one instruction takes two terms."""
        if len(words) < 3:
            return [self.dot_halves(words, row) for row in matrix]
        block, values = self.block, [word.value for word in words]
        neighbours = zip(values[::2], values[1::2], strict=False)
        paired = [(block.pack(a, b), block.pack_tops(a, b)) for a, b in neighbours]
        bound = sum(fitting(word.bound, HALF_MAX) for word in words) * (self.q // 2)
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

    def reduce_and_pack(self, low: Value, high: Value, bound: int) -> Word:
        a, b = (self.reduce(Word(lane, bound)) for lane in (low, high))
        return Word(self.block.pack(a.value, b.value), a.bound)

    def add_halves(self, a: Word, b: Word, name: str = "add") -> Word:
        bound = fitting(a.bound + b.bound, HALF_MAX)
        return Word(self.block.op(f"s{name}16", a.value, b.value), bound)

    def centred(self, x: Word) -> Value:
        """The residue in (-q/2, q/2)."""
        return self.at_most(x, self.q // 2).value


class LongSum:
    """A sum of products in 64 bits."""

    def __init__(self, modular: Modular) -> None:
        self._modular = modular
        self._words: Sequence[Value] = ()
        self._terms: list[tuple[Word, int]] = []

    def start_at(self, high: Word, zero: Value) -> None:
        """`high` is added to the result for free. Both values are used up."""
        self._words = zero, high.value
        self._terms.append((high, 1 << 32))

    def add(self, a: Word, b: Word) -> None:
        self._words = self._modular.block.multiply_long(a.value, b.value, self._words)
        self._terms.append((a, b.bound))

    def reduced(self) -> Word:
        """The sum over 2^32, by Montgomery's method."""
        block, q = self._modular.block, self._modular.q
        multiple = block.op("mul", self._words[0], block.constant(-pow(q, -1, 1 << 32)))
        self._words = block.multiply_long(multiple, block.constant(q), self._words)
        return self._modular.montgomery(self._words[1], *self._terms)

    @property
    def zero(self) -> Value:
        """The low word that the reduction has cleared."""
        return self._words[0]
