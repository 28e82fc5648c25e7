"""The samplers of ntruprime/sample.h, which make a word of coefficients at a time."""

from collections.abc import Callable
from functools import partial

from generator.backends.m4.asm.block import WORD, Block, Op, Place, Value, halves
from generator.backends.m4.asm.routine import Routine, assembly
from generator.backends.m4.edges import HALF
from generator.model import Impl

EACH_BYTE = 0x01010101
SIGN_BIT = 1 << 31


def _high_product(block: Block, a: Value, factor: int) -> Value:
    low, high = Value(), Value()
    block.ops.append(Op("umull {0}, {1}, {2}, {3}", (low, high), (a, block.constant(factor))))
    return high


def _fill(
    routine: Routine,
    impl: Impl,
    size: int,
    field: Callable[[Block, Place], Value],
    finish: Callable[[Block, Value], Value],
) -> None:
    """Packs the unsigned `field` of each random word into `size` bytes, and has `finish` make
    coefficients of a word of those. Zeros follow."""
    (out, words), lanes, n = routine.arguments, WORD // size, impl.scheme.n
    whole = n // lanes

    def packed(block: Block, start: int, count: int) -> Value:
        walk = (words + WORD * lanes * start).moving(WORD * lanes)
        word, *others = (field(block, walk + WORD * lane) for lane in range(count))
        for lane, other in enumerate(others, 1):
            word = block.op("orr", word, other, then=f"lsl #{8 * size * lane}")
        return finish(block, word)

    def rest(block: Block) -> None:
        last = block.op(
            "ubfx", packed(block, whole, n % lanes), then=f"#0, #{n % lanes * size * 8}"
        )
        for index in range(whole, impl.padded // lanes):
            block.store(out + WORD * index, last if index == whole else block.constant(0))

    routine.loop(whole, lambda block: block.store(out.moving(WORD), packed(block, 0, lanes)))
    routine.loop(1, rest)


def _trits(block: Block, word: Value) -> Value:
    digits = block.op("and", word, then=f"#{3 * EACH_BYTE}")
    return block.op("usub8", digits, block.constant(EACH_BYTE))


def _small(impl: Impl) -> Routine:
    def digit(block: Block, place: Place) -> Value:
        return _high_product(block, block.op("lsl", block.load(place), then="#2"), 3)

    routine = Routine("sample_small", 2, public=True)
    routine.about = "(s, words): three times the low 30 bits of a word, over 2^30, less 1."
    _fill(routine, impl, 1, digit, _trits)
    return routine


def _short(impl: Impl) -> Routine:
    routine = Routine("sample_short", 2, public=True)
    routine.about = "(s, words): a flipped sign bit makes the signed order the unsigned one."
    words, n, weight = routine.arguments[1], impl.scheme.n, impl.scheme.constants["PRIME_WEIGHT"]

    def mark(start: int, cleared: int, flipped: int, block: Block) -> None:
        place = (words + WORD * start).moving(WORD)
        word = block.op("bic", block.load(place), then=f"#{cleared}")
        block.store(place, block.op("eor", word, block.constant(SIGN_BIT | flipped)))

    for first, end, cleared, flipped in ((0, weight, 1, 0), (weight, n, 3, 1)):
        middle = end - (end - first) % 16  # so that the longer loop unrolls
        for start, stop in ((first, middle), (middle, end))[: 1 + (middle < end)]:
            routine.loop(stop - start, partial(mark, start, cleared, flipped))
    routine.call("RB_NAME(sort_int32)", words, Place(f"#{n}"))
    _fill(routine, impl, 1, lambda block, place: block.load(place, "ldrb"), _trits)
    return routine


def _uniform(impl: Impl) -> Routine:
    q = impl.scheme.q

    def residue(block: Block, place: Place) -> Value:
        word = block.load(place)
        return block.op("mls", _high_product(block, word, (1 << 32) // q), block.constant(q), word)

    def centred(block: Block, word: Value) -> Value:
        exact = block.op("sel", block.op("usub16", word, block.constant(halves(q, q))), word)
        return block.op("ssub16", exact, block.constant(halves(q // 2, q // 2)))

    routine = Routine("sample_uniform", 2, public=True)
    routine.about = f"(a, words): a quotient is at most 1 short, which leaves less than {2 * q}."
    _fill(routine, impl, HALF, residue, centred)
    return routine


def generate(impl: Impl) -> dict[str, str]:
    other = _uniform if impl.scheme.constants["PRIME_LPR"] else _small
    return {"sample.S": assembly(each(impl).text() for each in (_short, other))}
