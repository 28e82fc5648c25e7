"""Products in the ring by a mixed-radix NTT modulo q itself."""

from math import isqrt, prod

from generator.backends.m4 import rader
from generator.backends.m4.asm.block import WORD, Block, Place, Value
from generator.backends.m4.asm.routine import Routine, assembly
from generator.backends.m4.block_products import multiply_blocks
from generator.backends.m4.edges import HALF, widen
from generator.backends.m4.modular import HALF_MAX, WORD_MAX, Factors, Modular, Word
from generator.backends.m4.stages import Stage, plan_stages, run_forward, run_inverse
from generator.backends.m4.trinomial import fold
from generator.math.bounds import Bounded
from generator.math.modular import Field
from generator.model import Impl, PlanError

RADER_FROM = 17
SPILL_WORDS = 12


def _forward(impl: Impl, stages: list[Stage], small: bool, limit: int) -> tuple[Routine, int]:
    """The operand's upper half is zero, so a first stage of radix 2 only makes two copies."""
    routine = Routine("mixed_forward" + "_small" * small, 2)
    routine.reserve_spills(SPILL_WORDS)
    (spectrum, source), first = routine.arguments, stages[0]
    used = -(-impl.scheme.n // first.gap)
    bound = impl.scheme.small if small else impl.scheme.q // 2
    if used * first.gap > impl.padded:
        raise PlanError(f"the first stage reads {used * first.gap} of {impl.padded} coefficients")

    def copy(block: Block) -> None:
        word = block.load((spectrum if small else source).moving(WORD))
        for i in range(small, first.radix):
            block.store(spectrum.moving(WORD) + HALF * first.gap * i, word)

    if first.radix >= RADER_FROM:
        bound = rader.forward(routine, first, spectrum, source, 1 if small else HALF, used, bound)
    elif used > 1:
        raise PlanError(f"the first radix is 2 or a prime for Rader's trick, not {first.radix}")
    else:
        if small:
            widen(routine, spectrum, source, first.gap + -first.gap % WORD)
        routine.loop(first.gap // 2, copy)
    bound = run_forward(routine, stages[1:], spectrum, bound, limit)
    routine.about = f"(spectrum, a): to blocks of {stages[-1].gap} halfwords, up to {bound}."
    return routine, bound


def _pointwise(
    routine: Routine,
    c: Place,
    a: Bounded[Place],
    b: Bounded[Place],
    size: int,
    roots: Factors,
    q: int,
) -> int:
    routine.note(f"Products modulo x^{size} - root, on sizes up to {a.bound} and {b.bound}.")
    words = size // 2

    def body(block: Block) -> int:
        modular = Modular(block, q)

        def load(operand: Bounded[Place], k: int) -> Word:
            return Word(block.load(operand.value.moving(0, HALF * size) + WORD * k), operand.bound)

        twisted = {k - words: modular.dot_halves([load(a, k)], [roots]) for k in range(1, words)}

        def window(k: int) -> Value:
            return (twisted.get(k) or load(a, k)).value

        rows = [(c.moving(0, HALF * size), [window])]
        return multiply_blocks(modular, rows, [[load(b, j) for j in range(words)]], roots, a.bound)

    return routine.loop(1, body, len(roots))


def _products(name: str, count: int, forward: Routine, size: int) -> Routine:
    routine = Routine(name, 2 * count + 1, public=True)
    routine.about = "(c, a, ..., b): products in the ring over one transform of b."
    *pairs, shared = routine.arguments
    spectrum = routine.reserve(HALF * size)
    routine.call(forward.name, spectrum, shared)
    for c, a in zip(pairs[::2], pairs[1::2], strict=True):
        routine.call("mixed_by_spectrum", c, a, spectrum)
    return routine


def generate(impl: Impl, radices: list[int], block: int) -> dict[str, str]:
    field, size = Field(impl.scheme.q), prod(radices) * block
    if size < 2 * impl.scheme.n + 2 or block % 2:
        raise PlanError(f"size {size} in blocks of {block} cannot hold a product in whole words")
    stages, roots = plan_stages(field, radices, block)
    forward, big = _forward(impl, stages, False, isqrt(WORD_MAX // block))
    forward_small, small = _forward(impl, stages, True, min(WORD_MAX // block // big, HALF_MAX))

    routine = Routine("mixed_by_spectrum", 3)
    routine.about = "(c, a, spectrum): transforms a, multiplies, and goes back to the ring."
    routine.reserve_spills(SPILL_WORDS)
    c, a, right = routine.arguments
    # Each block of the product overwrites the block before its own factor.
    product, left = (routine.reserve(HALF * count) for count in (block, size))
    routine.call(forward.name, left, a)
    factors = Bounded(left, big), Bounded(right, max(big, small))
    bound = _pointwise(routine, product, *factors, block, roots, field.q)
    first, scale = stages[0], field.inverse(prod(radices))
    limit = rader.INPUT_LIMIT if first.radix >= RADER_FROM else HALF_MAX
    bound = run_inverse(routine, stages[1:], product, bound, limit)
    if first.radix >= RADER_FROM:
        bound = rader.inverse(routine, first, product, bound, scale)
    else:
        bound = first.inverse(routine, product, bound, HALF_MAX, scale)
    fold(routine, c, product, bound, impl)

    routines = [forward, forward_small, routine, _products("ring_mul", 1, forward, size)]
    routines.append(_products("ring_mul_small", 1, forward_small, size))
    if impl.scheme.constants["PRIME_LPR"]:
        routines.append(_products("ring_mul_small_pair", 2, forward_small, size))
    return {"mixed_mul.S": assembly(each.text() for each in routines)}
