"""A leap of ntruprime/m4/invert_q.c: a 2 x 2 matrix of polynomials times a pair of long ones, a
stretch at a time. The products are cyclic, by NTT, and the outputs that wrap are dropped."""

from collections.abc import Sequence
from functools import partial
from math import prod

from generator.backends.c_text import header
from generator.backends.m4 import jumps
from generator.backends.m4.asm.block import WORD, Block, Place, Value
from generator.backends.m4.asm.routine import Routine, assembly
from generator.backends.m4.block_products import multiply_blocks
from generator.backends.m4.edges import HALF
from generator.backends.m4.modular import HALF_MAX, WORD_MAX, Modular, Word
from generator.backends.m4.stages import plan_stages, run_forward, run_inverse
from generator.math.modular import Field
from generator.model import Impl, PlanError

SIDES = range(2)


class _Leaps:
    """The first radix is 2, whose stage needs no multiplication and moves the data on the way."""

    def __init__(self, impl: Impl, leap: int, radices: Sequence[int], block: int) -> None:
        self.q, self.leap, self.block = impl.scheme.q, leap, block
        (_, *self.stages), self.roots = plan_stages(Field(self.q), radices, block)
        self.size = prod(radices) * block
        if radices[0] != 2 or block % 2 or 2 * leap >= self.size:
            raise PlanError("leaps need radix 2 first, an even block, and over twice their length")
        self.outputs = self.size - leap
        self.room = -(-(impl.scheme.n + 1) // self.outputs) * self.outputs + leap
        # Each block of a matrix holds the words of four windows, from the last twisted one up.
        self.window_bytes = WORD * (block - 1)
        self.forward, self.bound = self._forward()

    def _forward(self) -> tuple[Routine, int]:
        routine, gap = Routine("leap_forward", 2), HALF * self.size // 2
        spectrum, source = (place.moving(WORD) for place in routine.arguments)

        def halve(block: Block) -> int:
            words = [Word(block.load(source + gap * side), self.q) for side in SIDES]
            for side, name in enumerate(("add", "sub")):
                result = Modular(block, self.q).add_halves(words[0], words[1], name)
                block.store(spectrum + gap * side, result.value)
            return result.bound

        bound = routine.loop(gap // WORD, halve)
        limit = WORD_MAX // (2 * self.block * (self.q // 2))
        bound = run_forward(routine, self.stages, routine.arguments[0], bound, min(limit, HALF_MAX))
        routine.about = f"(spectrum, a): {self.size} coefficients within q, to within {bound}."
        return routine, bound

    def prepare(self) -> Routine:
        routine = Routine("leap_prepare", 2, public=True)
        routine.about = "(windows, entry): transforms one entry of a matrix, and centres it."
        windows, entry = routine.arguments
        spectrum, words = routine.reserve(HALF * self.size), self.block // 2
        routine.call(self.forward.name, spectrum, entry)
        scale = pow(len(self.roots), -1, self.q)
        routine.note("Divide by the transform's length, and twist the diagonals that wrap.")

        def body(block: Block) -> None:
            source, target = spectrum.moving(0, HALF * self.block), self._windows(windows)
            values = [Word(block.load(source + WORD * k), self.bound) for k in range(words)]
            for k in range(1 - words, words):
                factors = [scale * root for root in self.roots] if k < 0 else [scale]
                word = Modular(block, self.q).dot_halves([values[k]], [factors])
                block.store(target + WORD * k, word.value)

        routine.loop(1, body, len(self.roots))
        return routine

    def _windows(self, first: Place) -> Place:
        """Word 0 of one entry's window, in each block."""
        return (first + WORD * (self.block // 2 - 1)).moving(0, 4 * self.window_bytes)

    def backward(self, bound: int) -> Routine:
        routine, half = Routine("leap_backward", 2), self.size // 2
        routine.about = f"(out, spectrum): the last {self.outputs} coefficients, within q."
        out, spectrum = routine.arguments
        bound = run_inverse(routine, self.stages, spectrum, bound, self.q // 2)

        def join(start: int, block: Block) -> None:
            places = (spectrum.moving(WORD) + HALF * (start + half * side) for side in SIDES)
            a, b = (Word(block.load(place), bound) for place in places)
            for side, name in list(enumerate(("add", "sub")))[start < self.leap :]:
                place = out.moving(WORD) + HALF * (start + half * side - self.leap)
                block.store(place, Modular(block, self.q).add_halves(a, b, name).value)

        for start, end in ((0, self.leap), (self.leap, half)):
            routine.loop((end - start) // 2, partial(join, start))
        return routine

    def stretch(self) -> list[Routine]:
        routine = Routine("leap_stretch", 3, public=True)
        routine.about = "(out, pair, matrix): both rows. The outputs may overwrite the inputs."
        out, pair, matrix = routine.arguments
        # Each block of a product overwrites the block before its own factor.
        products = [routine.reserve(HALF * (self.block + self.size)) for _ in SIDES]
        spectra = [place + HALF * self.block for place in products]
        for side in SIDES:
            routine.call(self.forward.name, spectra[side], pair + HALF * self.room * side)
        routine.note(f"Matrices times vectors modulo x^{self.block} - root.")

        def body(block: Block) -> int:
            def window(entry: int, k: int) -> Value:
                return block.load(self._windows(matrix) + self.window_bytes * entry + WORD * k)

            def walk(place: Place) -> Place:
                return place.moving(0, HALF * self.block)

            offsets = range(0, HALF * self.block, WORD)
            vectors = [
                [Word(block.load(walk(x) + at), self.bound) for at in offsets] for x in spectra
            ]
            rows = [
                (walk(products[row]), [partial(window, 2 * row + column) for column in SIDES])
                for row in SIDES
            ]
            return multiply_blocks(Modular(block, self.q), rows, vectors, self.roots, self.q // 2)

        backward = self.backward(routine.loop(1, body, len(self.roots)))
        for side in SIDES:
            routine.call(backward.name, out + HALF * self.room * side, products[side])
        return [backward, routine]


def generate(impl: Impl, jump: int, leap: int, radices: list[int], block: int) -> dict[str, str]:
    plan = _Leaps(impl, leap, radices, block)
    text = assembly(each.text() for each in (plan.forward, plan.prepare(), *plan.stretch()))
    sizes = {
        "LEAP": leap,
        "LEAP_SIZE": plan.size,
        "LEAP_ROOM": plan.room,
        "LEAP_BLOCKS": len(plan.roots),
        "LEAP_WINDOW_WORDS": plan.window_bytes // WORD,
    }
    return {"leap.S": text, **header("leap_sizes.h", sizes), **jumps.generate(impl, jump, leap)}
