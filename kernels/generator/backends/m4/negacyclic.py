"""The NTT of x^256 + 1 modulo a prime i^2 + 1, in two passes of three layers each way.

A spectrum is 64 blocks modulo x^4 - root, stored by columns: word k of block j is word 64k + j.
The first layer multiplies by i, which is small enough to need no reduction.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from generator.backends.m4.asm.block import WORD, Block, Place, Value
from generator.backends.m4.asm.routine import Routine
from generator.backends.m4.edges import HALF
from generator.backends.m4.modular import Factors, Modular, Word
from generator.backends.m4.ntt import butterflies
from generator.math.modular import Field
from generator.math.roots import bit_reversed

PASS_LAYERS = 3
LAYERS = 2 * PASS_LAYERS
RADIX, BLOCKS, BASE = 1 << PASS_LAYERS, 1 << LAYERS, 4
COLUMN_BYTES = WORD * BLOCKS
SPECTRUM_BYTES = BASE * COLUMN_BYTES
STRIDE = BLOCKS * BASE // RADIX  # between the coefficients that meet in an outer pass
DISTANCES = [1 << bit for bit in range(PASS_LAYERS)]
HALF_BITS = 16


@dataclass(frozen=True)
class Coefficients:
    """Fields of `bits` bits, back to back. Bytes and halfwords are signed, and others are not."""

    bits: int
    bound: int

    @property
    def period(self) -> int:
        """So many fill whole blocks and whole halfwords."""
        return next(n for n in range(BASE, STRIDE + 1, BASE) if n * self.bits % HALF_BITS == 0)

    def load(self, block: Block, start: Place, indices: Sequence[int]) -> list[Word]:
        """No access takes a halfword that holds none of its field."""
        if self.bits % 8 == 0:
            name, size = "ldrsb" if self.bits == 8 else "ldrsh", self.bits // 8
            return [Word(block.load(start + size * i, name), self.bound) for i in indices]
        fields: list[tuple[Value, int]] = []
        for half, shift in (divmod(i * self.bits, HALF_BITS) for i in indices):
            name = "ldr" if shift + self.bits > HALF_BITS else "ldrh"
            fields.append((block.load(start + HALF * half, name), shift))
        cut = (block.op("ubfx", word, then=f"#{shift}, #{self.bits}") for word, shift in fields)
        return [Word(value, self.bound) for value in cut]


def word_of(spectrum: Place, block: int, column: int = 0) -> Place:
    return spectrum + COLUMN_BYTES * column + WORD * block


def _store(block: Block, places: Sequence[Place], words: Sequence[Word]) -> int:
    for place, word in zip(places, words, strict=True):
        block.store(place, word.value)
    return max(word.bound for word in words)


@dataclass(frozen=True)
class Transform:
    field: Field

    @cached_property
    def _primitive(self) -> int:
        return self.field.root_of_unity(2 * BLOCKS)

    def root(self, layer: int, block: int) -> int:
        """After `layer` layers, this block is reduced modulo a power of x less this root."""
        exponent = 2 * bit_reversed(block, layer) + 1 << LAYERS - layer
        return pow(self._primitive, exponent, self.field.q)

    def _twiddles(self, done: int, distance: int, place: int) -> Factors:
        """Of a butterfly in the pass that follows `done` layers, for each of its rows."""
        depth = PASS_LAYERS - distance.bit_length()
        parents = ((row << depth) + place // (2 * distance) for row in range(1 << done))
        return [self.root(done + depth + 1, 2 * parent) for parent in parents]

    def _forward(self, block: Block, words: Sequence[Word], done: int) -> list[Word]:
        modular = Modular(block, self.field.q)
        return butterflies(modular, [*words], DISTANCES[::-1], partial(self._twiddles, done))

    def first_pass(
        self, routine: Routine, spectrum: Place, source: Place, form: Coefficients
    ) -> int:
        """Like the other passes, it returns the bound of what it stores."""
        routine.note(f"Layers 1 to 3 modulo {self.field.q}, on sizes up to {form.bound}.")
        start = source.moving(0, form.period * form.bits // 8)
        target = spectrum.moving(0, WORD * form.period // BASE)

        def body(block: Block) -> int:
            bounds = []
            for first in range(form.period):
                indices = range(first, RADIX * STRIDE, STRIDE)
                words = self._forward(block, form.load(block, start, indices), 0)
                places = [word_of(target, *divmod(index, BASE)) for index in indices]
                bounds.append(_store(block, places, words))
            return max(bounds)

        return routine.loop(1, body, STRIDE // form.period)

    def _inner_pass(
        self,
        routine: Routine,
        spectrum: Place,
        bound: int,
        layers: Callable[[Block, list[Word]], list[Word]],
    ) -> int:
        def body(block: Block) -> int:
            walk, bounds = spectrum.moving(0, WORD * RADIX), []
            for column in range(BASE):
                places = [word_of(walk, j, column) for j in range(RADIX)]
                words = [Word(block.load(place), bound) for place in places]
                bounds.append(_store(block, places, layers(block, words)))
            return max(bounds)

        return routine.loop(1, body, RADIX)

    def second_pass(self, routine: Routine, spectrum: Place, bound: int) -> int:
        routine.note(f"Layers 4 to 6, on sizes up to {bound}.")
        return self._inner_pass(routine, spectrum, bound, partial(self._forward, done=PASS_LAYERS))

    def _backward(
        self, modular: Modular, words: list[Word], done: int, scale: int = 1
    ) -> list[Word]:
        """Gentleman-Sande butterflies. The last layer multiplies all by `scale`."""
        for distance in DISTANCES:
            factor = scale if distance == DISTANCES[-1] else 1
            for place in (place for place in range(RADIX) if not place & distance):
                a, b = words[place], words[place + distance]
                twiddles = self._twiddles(done, distance, place)
                total, difference = modular.add(a, b), modular.sub(a, b)
                words[place] = total if factor == 1 else modular.times(total, [factor])
                inverses = [factor * self.field.inverse(w) for w in twiddles]
                words[place + distance] = modular.times(difference, inverses)
        return words

    def inverse(
        self, routine: Routine, c: Place, spectrum: Place, bound: int, largest: int, bits: int
    ) -> None:
        """c takes the low `bits` bits of integers up to `largest` in size, from their transform
        over 2^32. The spectrum is used up."""
        q = self.field.q

        def inner(block: Block, words: list[Word]) -> list[Word]:
            modular = Modular(block, q)
            words = self._backward(modular, words, PASS_LAYERS)
            return [modular.at_most(word, 3 * q // 2) for word in words]

        routine.note(f"Layers 6 to 4 undone, on sizes up to {bound}.")
        bound = self._inner_pass(routine, spectrum, bound, inner)
        routine.note(
            f"Layers 3 to 1 undone, on sizes up to {bound}. A residue below {q - largest} in size "
            "is the integer itself."
        )
        walk, out = spectrum.moving(0, WORD), c.moving(0, HALF * BASE)
        scale = self.field.radix * self.field.inverse(BLOCKS)

        def outer(block: Block) -> None:
            modular = Modular(block, q)
            for first in range(BASE):
                indices = range(first, RADIX * STRIDE, STRIDE)
                words = [Word(block.load(word_of(walk, *divmod(i, BASE))), bound) for i in indices]
                for index, word in zip(
                    indices, self._backward(modular, words, 0, scale), strict=True
                ):
                    exact = modular.at_most(word, q - largest - 1).value
                    block.store(
                        out + HALF * index, block.op("ubfx", exact, then=f"#0, #{bits}"), "strh"
                    )

        routine.loop(1, outer, STRIDE // BASE)
