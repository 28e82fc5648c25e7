"""Transforms modulo a prime of up to 27 bits, three radix-2 layers a pass.

A spectrum is `length` blocks of `base` words. Without Good's trick, word i of block j starts as
coefficient j * base + i, and blocks multiply modulo x^base - root. With it the ring is the tensor
product of y^length - 1 and w^base - 1, for y = x^base and w = x^length, so blocks multiply
cyclically. Both directions use Cooley-Tukey butterflies, whose values grow only linearly.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from generator.backends.m4.asm.block import WORD, Block, Place
from generator.backends.m4.asm.routine import Offsets, Routine, runs
from generator.backends.m4.modular import Factors, Modular, Word
from generator.math.modular import Field
from generator.math.roots import bit_reversed

LAYERS_AT_ONCE = 3


@dataclass(frozen=True)
class Entry:
    """An array of coefficients: how many, the bytes of each, and their largest size."""

    count: int
    size: int
    bound: int

    @property
    def load(self) -> str:
        return "ldrsb" if self.size == 1 else "ldrsh"


def butterflies(
    modular: Modular,
    values: list[Word | None],
    distances: Sequence[int],
    factors: Callable[[int, int], Factors],
) -> list[Word]:
    """One layer for each distance; None is zero. `factors` takes the distance and the lower place,
    and butterflies with equal factors run together."""
    for distance in distances:
        lower = [place for place in range(len(values)) if not place & distance]
        for place in sorted(lower, key=lambda place: tuple(factors(distance, place))):
            a, b = values[place], values[place + distance]
            if b and not a:
                a = Word(modular.block.constant(0), 0)
            pair = modular.butterfly(a, b, factors(distance, place)) if a and b else (a, a)
            values[place], values[place + distance] = pair
    return [value or Word(modular.block.constant(0), 0) for value in values]


@dataclass(frozen=True)
class Ntt:
    field: Field
    layers: int
    base: int
    good: bool

    @property
    def length(self) -> int:
        return 1 << self.layers

    @property
    def size(self) -> int:
        return self.length * self.base

    @property
    def step(self) -> int:
        """Coefficients this far apart are as far apart in a spectrum."""
        return self.base if self.good else 1

    @cached_property
    def _powers(self) -> list[int]:
        root = self.field.root_of_unity(self.length)
        return [pow(root, i, self.field.q) for i in range(self.length)]

    def _root(self, layer: int, block: int) -> int:
        """After `layer` layers, this block is reduced modulo a power of y less this root."""
        exponent = bit_reversed(block, layer) if layer else 0
        return self._powers[exponent << (self.layers - layer)]

    def _passes(self) -> list[tuple[int, int]]:
        """The layers before each pass, and in it."""
        starts = range(0, self.layers, LAYERS_AT_ONCE)
        return [(start, min(LAYERS_AT_ONCE, self.layers - start)) for start in starts]

    def _forward_layers(
        self, block: Block, values: list[Word | None], done: int, count: int
    ) -> list[Word]:
        def factors(distance: int, place: int) -> Factors:
            depth = count - distance.bit_length()
            children = ((row << depth) + place // (2 * distance) for row in range(1 << done))
            return [self._root(done + depth + 1, 2 * child) for child in children]

        distances = [1 << bit for bit in reversed(range(count))]
        return butterflies(Modular(block, self.field.q), values, distances, factors)

    def first_pass(self, routine: Routine, entry: Entry) -> int:
        """routine(spectrum, coefficients). Returns the bound of what it stores."""
        routine.about = (
            f"(spectrum, coefficients): the first three of {self.layers} layers modulo "
            f"{self.field.q}, from sizes up to {entry.bound} "
            f"to {self.length} blocks of {self.base} words."
        )
        spectrum, source = routine.arguments
        gap, step = self.size >> LAYERS_AT_ONCE, self.step
        walk = source.moving(step * entry.size)

        def indices(column: int, turn: int) -> Offsets:
            start = turn * step + column * self.length
            found = ((start + offset) % self.size for offset in range(0, self.size, gap))
            return [index if index < entry.count else None for index in found]

        def body(position: int, found: Offsets, block: Block) -> int:
            def load(index: int) -> Word:
                return Word(block.load(walk + index * entry.size, entry.load), entry.bound)

            values = [None if index is None else load(index) for index in found]
            results = self._forward_layers(block, values, 0, LAYERS_AT_ONCE)
            return _store(block, spectrum.moving(WORD * step) + WORD * position, gap, results)

        return max(
            routine.loop(turns, partial(body, start * step + column, found))
            for column in range(step)
            for start, turns, found in runs(gap // step, step, partial(indices, column))
        )

    def later_passes(self, routine: Routine, bound: int) -> int:
        """routine(spectrum), in place."""
        for done, count in self._passes()[1:]:
            routine.note(f"Layers {done + 1} to {done + count}, on sizes up to {bound}.")
            gap = self.size >> (done + count)
            at = routine.arguments[0].moving(WORD, WORD * gap << count)
            layers = partial(self._forward_layers, done=done, count=count)
            bound = _pass(routine, at, gap, count, bound, layers, gap, 1 << done)
        return bound

    def multiply(self, routine: Routine, pair: tuple[Place, Place], bound: int) -> int:
        """The product of two spectra over 2^32, in place of the first."""
        routine.note(f"Products of blocks, over 2^32, on sizes up to {bound}.")
        base = self.base
        roots = [self._root(self.layers, j) for j in range(self.length)]
        turns, rows = (self.length, 1) if self.good else (1, self.length)

        def walk(place: Place) -> Place:
            return place.moving(WORD * base * self.good, WORD * base * (not self.good))

        def body(block: Block) -> int:
            modular = Modular(block, self.field.q)
            a, b = (_load(block, walk(place), 1, base, bound) for place in pair)
            sums: list[Word] = []
            for k in reversed(range(base)):
                sums.insert(0, modular.montgomery_dot([(a[i], b[k - i]) for i in range(base)]))
                if k and not self.good:
                    b[k] = modular.times(b[k], roots)  # from here on this term wraps around
            small = [x if x.bound <= self.field.q else modular.reduce(x) for x in sums]
            return _store(block, walk(pair[0]), 1, small)

        return routine.loop(turns, body, rows)

    def _inverse_layers(
        self, block: Block, values: list[Word | None], done: int, offsets: Sequence[int]
    ) -> list[Word]:
        """`offsets` has each row's first block."""

        def factors(distance: int, place: int) -> Factors:
            unit = len(self._powers) // (2 * distance << done)
            return [self._powers[-unit * (j + (place % distance << done))] for j in offsets]

        distances = [1 << bit for bit in range(len(values).bit_length() - 1)]
        return butterflies(Modular(block, self.field.q), values, distances, factors)

    def inverse(self, routine: Routine, spectrum: Place, bound: int) -> int:
        """In place. Afterwards each word lacks the factor `scale`."""
        for done, count in self._passes():
            routine.note(f"Inverse layers {done + 1} to {done + count}, on sizes up to {bound}.")
            gap, groups = self.base << done, self.length >> (done + count)
            columns = self.base if groups > 1 else 1
            at = spectrum.moving(WORD * gap << count if groups > 1 else WORD, WORD * self.base)
            layers = partial(self._inverse_layers, done=done, offsets=range(1 << done))
            turns = groups if groups > 1 else self.base
            bound = max(
                _pass(routine, at + WORD * i, gap, count, bound, layers, turns, 1 << done)
                for i in range(columns)
            )
        return bound

    @property
    def scale(self) -> int:
        return (1 << 32) * self.field.inverse(self.length)

    def position(self, index: int) -> int:
        """The word of a spectrum that holds this coefficient."""
        if not self.good:
            return index
        column = index * pow(self.length, -1, self.base) % self.base
        return (index - column * self.length) % self.size + column


def _load(block: Block, at: Place, gap: int, count: int, bound: int) -> list[Word]:
    return [Word(block.load(at + WORD * gap * i), bound) for i in range(count)]


def _store(block: Block, at: Place, gap: int, values: Sequence[Word]) -> int:
    for i, each in enumerate(values):
        block.store(at + WORD * gap * i, each.value)
    return max(each.bound for each in values)


def _pass(
    routine: Routine,
    at: Place,
    gap: int,
    layers: int,
    bound: int,
    compute: Callable[[Block, list[Word | None]], list[Word]],
    turns: int,
    rows: int,
) -> int:
    def body(block: Block) -> int:
        return _store(block, at, gap, compute(block, [*_load(block, at, gap, 1 << layers, bound)]))

    return routine.loop(turns, body, rows)
