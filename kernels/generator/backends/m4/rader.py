"""A stage of prime radix by Rader's trick, on 16-bit coefficients.

With g a primitive root, output g^j less input 0 is a cyclic convolution of the inputs g^-i. That
splits into a cyclic one of half the length on sums of opposite inputs, and a negacyclic one on
their differences. The cyclic one splits once more.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial

from generator.backends.m4.asm.block import Block, Place, Value, halves
from generator.backends.m4.asm.routine import Routine
from generator.backends.m4.edges import HALF
from generator.backends.m4.modular import HALF_MAX, WORD_MAX, Modular, Word
from generator.backends.m4.stages import Stage
from generator.math.bounds import fitting
from generator.math.modular import Field
from generator.model import PlanError

INPUT_LIMIT = HALF_MAX // 4  # four inputs are added in 16 bits
Kernel = Callable[[int], int]


def _halve(field: Field, kernel: Kernel, length: int, sign: int) -> Kernel:
    """The kernel of the convolution modulo x^length - sign."""
    return lambda m: field.centre((kernel(m) + sign * kernel(m + length)) * field.inverse(2))


def _convolve(block: Block, words: Sequence[Word], kernel: Kernel, j: int, start: Word) -> Word:
    """Adds kernel(j - i) times input i to `start`. A word holds two inputs."""
    total, bound = start.value, start.bound
    for i, word in reversed(list(enumerate(words))):
        low, high = kernel(j - 2 * i), kernel(j - 2 * i - 1)
        total = block.multiply("d", word.value, block.constant(halves(low, high)), total)
        bound += word.bound * (abs(low) + abs(high))
    return Word(total, fitting(bound, WORD_MAX))


def _butterfly(
    block: Block, words: Sequence[Word], kernel: Kernel, j: int, start: Word
) -> tuple[Word, Word]:
    """`start` plus and minus a convolution. The second is twice `start` less the first."""
    total = _convolve(block, words, kernel, j, start)
    return total, Word(block.op("rsb", total.value, start.value, then="lsl #1"), total.bound)


def _fold_inputs(
    modular: Modular,
    opposite: Sequence[tuple[int, int]],
    load: Callable[[int], Value],
    used: int,
    bound: int,
) -> tuple[list[Word], list[Word]]:
    """The sums and differences of opposite inputs, two a word. Those from `used` on are zero."""
    block, sums, differences = modular.block, [], []
    pack, load = cache(block.pack), cache(load)

    def signed(a: int, b: int) -> Value:
        return load(a) if a < b else block.op("rsb", load(b), then="#0")

    for pairs in zip(opposite[::2], opposite[1::2], strict=True):
        if all(min(pair) < used <= max(pair) for pair in pairs):
            sums.append(Word(pack(*(load(min(pair)) for pair in pairs)), bound))
            differences.append(Word(pack(*(signed(*pair) for pair in pairs)), bound))
        else:
            a, b = (
                Word(pack(*(load(i) if i < used else block.constant(0) for i in side)), bound)
                for side in zip(*pairs, strict=True)
            )
            sums.append(modular.add_halves(a, b))
            differences.append(modular.add_halves(a, b, "sub"))
    return sums, differences


def _dft(
    stage: Stage,
    root: int,
    scale: int,
    target: Place,
    load: Callable[[Block, int], Value],
    used: int,
    bound: int,
    block: Block,
) -> int:
    """Output k is `scale` times the sum of root^(ik) times input i. It is reduced unless the
    inputs are ternary and it fits 16 bits as it is. Returns the bound of the outputs."""
    field, length, quarter = stage.field, stage.radix, stage.radix // 4
    if length % 8 != 1:
        raise PlanError(f"Rader's trick is written for primes that are 1 modulo 8, not {length}")
    power, modular = partial(pow, Field(length).generator, mod=length), Modular(block, field.q)

    def whole(m: int) -> int:
        return scale * pow(root, power(m), field.q)

    even, negacyclic = (_halve(field, whole, 2 * quarter, sign) for sign in (1, -1))
    cyclic, middle = (_halve(field, even, quarter, sign) for sign in (1, -1))

    def finish(index: int, total: Word) -> int:
        total = modular.at_most(total, field.q if bound > 1 else HALF_MAX)
        block.store(target.moving(HALF) + HALF * stage.gap * index, total.value, "strh")
        return total.bound

    opposite = [(power(-i), length - power(-i)) for i in range(2 * quarter)]
    sums, differences = _fold_inputs(modular, opposite, partial(load, block), used, bound)
    pairs = list(zip(sums[: quarter // 2], sums[quarter // 2 :], strict=True))
    totals, gaps = ([modular.add_halves(*pair, name) for pair in pairs] for name in ("add", "sub"))
    start, factor = Word(load(block, 0), bound), field.centre(scale)
    if factor != 1:
        scaled = block.multiply("bb", start.value, block.constant(halves(factor, factor)))
        start = Word(scaled, bound * abs(factor))
    reached = [finish(0, _convolve(block, totals, lambda _: factor, 0, start))]

    # Outputs of one parity share their constants.
    evens: dict[int, Word] = {}
    for parity in range(2):
        group = range(parity, quarter, 2)
        starts = [_convolve(block, totals, cyclic, j, start) for j in group]
        for j, each in zip(group, starts, strict=True):
            evens[j], evens[j + quarter] = _butterfly(block, gaps, middle, j, each)
    for j in sorted(evens, key=lambda j: (-(j % 2), j)):
        plus, minus = _butterfly(block, differences, negacyclic, j, evens[j])
        reached += finish(power(j), plus), finish(length - power(j), minus)
    return max(reached)


def _loader(stage: Stage, source: Place, size: int) -> Callable[[Block, int], Value]:
    name = "ldrsh" if size == HALF else "ldrsb"
    return lambda block, i: block.load(source.moving(size) + size * stage.gap * i, name)


def forward(
    routine: Routine, stage: Stage, target: Place, source: Place, size: int, used: int, bound: int
) -> int:
    """Coefficients of `source` have `size` bytes. Only `used` inputs of a butterfly are not 0."""
    routine.note(f"Rader's trick for radix {stage.radix}, on sizes up to {bound}.")
    load = _loader(stage, source, size)
    body = partial(_dft, stage, stage.points[1][0], 1, target, load, used, bound)
    return routine.loop(stage.gap, body)


def inverse(routine: Routine, stage: Stage, spectrum: Place, bound: int, scale: int) -> int:
    """In place, times `scale` and the radix."""
    routine.note(f"Rader's trick backwards for radix {stage.radix}, on sizes up to {bound}.")
    root, load = stage.field.inverse(stage.points[1][0]), _loader(stage, spectrum, HALF)
    body = partial(_dft, stage, root, scale, spectrum, load, stage.radix, bound)
    return routine.loop(stage.gap, body)
