"""The stages of a mixed-radix NTT modulo q, on pairs of 16-bit coefficients.

x^size - 1 splits by one radix after another into factors x^block - root. A stage works in place:
each row of its loop is one factor, with that factor's twiddles merged into the butterfly's matrix.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from math import prod

from generator.backends.m4.asm.block import WORD, Block, Place
from generator.backends.m4.asm.routine import Routine
from generator.backends.m4.edges import HALF
from generator.backends.m4.modular import HALF_MAX, Factors, Modular, Word
from generator.math.bounds import fitting
from generator.math.modular import Field

Butterfly = Callable[[Modular, list[Word]], Sequence[Word]]


@dataclass(frozen=True)
class Stage:
    field: Field
    radix: int
    gap: int  # coefficients between a butterfly's inputs
    points: list[list[int]]  # for each output, the value of x^gap in each row

    def _entry(self, output: int, exponent: int, scale: int = 1) -> Factors:
        return [scale * pow(point, exponent, self.field.q) for point in self.points[output]]

    def _run(self, routine: Routine, spectrum: Place, bound: int, butterfly: Butterfly) -> int:
        routine.note(
            f"Radix {self.radix} on coefficients {self.gap} apart, of sizes up to {bound}."
        )
        walk = spectrum.moving(WORD, HALF * self.gap * self.radix)
        places = [walk + HALF * self.gap * i for i in range(self.radix)]

        def body(block: Block) -> int:
            words = [Word(block.load(place), bound) for place in places]
            results = butterfly(Modular(block, self.field.q), words)
            for place, word in zip(places, results, strict=True):
                block.store(place, word.value)
            return max(word.bound for word in results)

        return routine.loop(self.gap // 2, body, len(self.points[0]))

    def forward(self, routine: Routine, spectrum: Place, bound: int, limit: int) -> int:
        """Input 0 is reduced only if results would pass `limit`. The last output follows from the
        others, since the twiddled parts sum to zero."""
        others = range(self.radix - 1)
        matrix = [[self._entry(k, i + 1) for i in others] for k in others]

        def butterfly(modular: Modular, words: list[Word]) -> list[Word]:
            parts = modular.transform_halves(words[1:], matrix)
            first = modular.halves_within(words[0], limit - sum(part.bound for part in parts))
            last = reduce(partial(modular.add_halves, name="sub"), parts, first)
            return [*(modular.add_halves(first, part) for part in parts), last]

        return fitting(self._run(routine, spectrum, bound, butterfly), limit)

    def inverse(
        self, routine: Routine, spectrum: Place, bound: int, limit: int, scale: int = 1
    ) -> int:
        """Times `scale` and the radix. Where it fits, output 0 is a plain sum, which is reduced
        only past `limit`, and the others need only the differences from input 0."""
        places = range(self.radix)
        matrix = [[self._entry(k, -i, scale) for k in places] for i in places]

        def butterfly(modular: Modular, words: list[Word]) -> list[Word]:
            if self.radix * bound > HALF_MAX or scale != 1:
                return modular.transform_halves(words, matrix)
            total = modular.halves_within(reduce(modular.add_halves, words), limit)
            differences = [modular.add_halves(word, words[0], "sub") for word in words[1:]]
            return [total, *modular.transform_halves(differences, [row[1:] for row in matrix[1:]])]

        return fitting(self._run(routine, spectrum, bound, butterfly), limit)


def plan_stages(field: Field, radices: Sequence[int], block: int) -> tuple[list[Stage], list[int]]:
    """The stages, and the roots of the factors that they leave."""
    order = prod(radices)
    root, gap = field.root_of_unity(order), order * block
    stages, exponents = [], [0]
    for radix in radices:
        gap //= radix
        children = [[(e + k * order) // radix for k in range(radix)] for e in exponents]
        points = [[pow(root, row[k], field.q) for row in children] for k in range(radix)]
        stages.append(Stage(field, radix, gap, points))
        exponents = [e for row in children for e in row]
    return stages, [pow(root, e, field.q) for e in exponents]


def run_forward(
    routine: Routine, stages: Sequence[Stage], spectrum: Place, bound: int, limit: int
) -> int:
    """`bound` is that of the inputs, and the result that of the outputs, at most `limit`."""
    for stage in stages:
        bound = stage.forward(routine, spectrum, bound, limit if stage is stages[-1] else HALF_MAX)
    return bound


def run_inverse(
    routine: Routine, stages: Sequence[Stage], spectrum: Place, bound: int, limit: int
) -> int:
    """The same backwards. Each stage leaves room for the next one's sum."""
    limits = [limit, *(HALF_MAX // stage.radix for stage in stages)]
    for stage, room in reversed(list(zip(stages, limits, strict=False))):
        bound = stage.inverse(routine, spectrum, bound, room)
    return bound
