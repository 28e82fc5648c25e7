"""The Toeplitz product of common/m4/mul_3.c: three levels of TMVP-2 over Kronecker substitution
at 2^8, so that one SMLAL makes sixteen products of trits.

Operands are cut into pieces as long as a leaf. A level of [[T0, T-], [T+, T0]] (v0, v1) makes
P = T0 (v0 + v1), and adds (T- - T0) v1 for one half and (T0 - T+) (-v0) for the other.
"""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from generator.backends.c_text import header
from generator.backends.m4.asm.block import WORD, Block, Op, Place, Value
from generator.backends.m4.asm.loop import fpu_range
from generator.backends.m4.asm.routine import Routine, assembly, function_text
from generator.backends.m4.asm.sweep import MAX_SHORT_WORDS, POINTER, short_word, with_one_pointer
from generator.backends.m4.schoolbook import RESULT_SLOT, RETURN_SLOT, passes
from generator.math.bounds import Bounded, fitting
from generator.model import Impl

LEAF = "ternary_leaf"
PIECES, WORDS_AT_ONCE = 8, 4
CARRY_SLOT = f"s{MAX_SHORT_WORDS}"
EACH_BYTE, BYTE_MAX = 0x01010101, 255
SPARE = 5  # what the caller may still add to a byte
# (x + LIFT + 1) * 11 >> 5 rounds (x + LIFT) / 3 within a byte, for |x| <= LIFT + 1.
LIFT, THIRD, THIRD_SHIFT = 9, 11, 5


class Term(NamedTuple):
    """An instruction on other terms, or with no operands a piece of the input."""

    name: str
    operands: tuple["Term", ...] = ()
    piece: int = 0


def _split_matrix(pieces: Sequence[Term], sub: str = "sub") -> list[Sequence[Term]]:
    k = len(pieces) // 4
    differences = [Term(sub, (pieces[i], pieces[i + k])) for i in range(3 * k)]
    return [pieces[k : 3 * k], differences[: 2 * k], differences[k:]]


def _split_vector(
    pieces: Sequence[Term], add: str = "add", neg: str = "neg"
) -> list[Sequence[Term]]:
    low, high = pieces[: len(pieces) // 2], pieces[len(pieces) // 2 :]
    return [
        [Term(add, x) for x in zip(low, high, strict=True)],
        high,
        [Term(neg, (x,)) for x in low],
    ]


class _Evaluator:
    """A word holds four digits: at first signed bytes, then their polynomial's value at 256."""

    def __init__(self, block: Block, source: Place, stride: int, bounds: Sequence[int]) -> None:
        self.block, self.source, self.stride, self.bounds = block, source, stride, bounds
        self.known: dict[Term, Bounded[Value]] = {}

    def value(self, term: Term) -> Bounded[Value]:
        if term not in self.known:
            self.known[term] = self._compute(term)
        return self.known[term]

    def _compute(self, term: Term) -> Bounded[Value]:
        block = self.block
        if not term.operands:
            word = block.load(self.source.moving(WORD) + self.stride * term.piece)
            return Bounded(word, self.bounds[term.piece])
        for operand in term.operands:
            if sum(self.value(each).bound for each in term.operands) > LIFT + 1:
                self.trits(operand)
        values = [self.value(each).value for each in term.operands]
        if term.name == "substitute":
            signs = block.op("and", values[0], then=f"#{0x80 * EACH_BYTE}")
            word = block.op("sub", values[0], signs, then="lsl #1")
        elif term.name == "neg":
            word = block.op("rsb", *values, then="#0")
        elif term.name == "neg8":
            word = block.op("ssub8", block.constant(0), *values)
        else:
            word = block.op(term.name, *values)
        return Bounded(word, sum(self.value(each).bound for each in term.operands))

    def trits(self, term: Term) -> Value:
        """Centred modulo 3."""
        block, x = self.block, self.value(term)
        if fitting(x.bound, LIFT + 1) > 1:
            lifted = block.op("add", x.value, then=f"#{LIFT * EACH_BYTE}")
            scaled = block.op(
                "mla", lifted, block.constant(THIRD), block.constant(THIRD * EACH_BYTE)
            )
            mask = block.constant((BYTE_MAX >> THIRD_SHIFT) * EACH_BYTE)
            thirds = block.op("and", mask, scaled, then=f"lsr #{THIRD_SHIFT}")
            x = self.known[term] = Bounded(block.op("mls", thirds, block.constant(3), lifted), 1)
        return x.value


def _leaf(words: int) -> tuple[str, int]:
    """Its text, and the largest byte that it writes."""
    # Sums lie within ±4 * words. A multiple of 3 lifts them into unsigned bytes, and adding a
    # byte's nibbles keeps it modulo 3.
    bias = -(-WORD * words // 3) * 3
    largest = fitting(bias + WORD * words, BYTE_MAX)
    block, lift = Block(), f"#{bias * EACH_BYTE}"
    for outputs in passes(fitting(words, MAX_SHORT_WORDS, "a leaf"), WORDS_AT_ONCE):
        window = cache(lambda k: block.load(POINTER + WORD * (words + k)))
        sums: dict[int, Sequence[Value]] = {}
        for j in range(words):
            factor = short_word(block, 0, j)
            for i in reversed(outputs):
                sums[i] = block.multiply_long(window(i - j), factor, sums.get(i, ()))
        # Each high word belongs to the next output; the last waits in the FPU for the next pass.
        final = outputs.stop == words
        results = [block.op("mov", then=lift if final else "#0")]
        for low, high in sums.values():
            results[:1] = block.op("adds", low, then=lift), block.op("adc", results[0], high)
        if outputs.start:
            results[0] = block.op("add", results[0], block.op("vmov", then=CARRY_SLOT))
        if not final:
            block.ops.append(Op(f"vmov {CARRY_SLOT}, {{0}}", (), (results.pop(),)))
        out = block.op("vmov", then=f"s{RESULT_SLOT}")
        for i, word in enumerate(results, outputs.start):
            low = block.op("and", word, then=f"#{0x0F * EACH_BYTE}")
            block.store_through(
                out, WORD * i, block.op("add", low, block.op("sub", word, low), then="lsr #4")
            )
    lines = [
        f"vldm r0, {fpu_range(0, words)}",
        f"vmov s{RETURN_SLOT}, lr",
        f"vmov s{RESULT_SLOT}, r0",
        *with_one_pointer(block, {}),
        f"vmov lr, s{RETURN_SLOT}",
        "bx lr",
    ]
    reached = max(x // 16 + x % 16 for x in range(largest + 1))
    about = (
        f"(v, t): a Toeplitz matrix times {words} words of trits, in place and one word longer. "
        f"Its bytes count modulo 3, up to {reached}."
    )
    return function_text(LEAF, about, lines), reached


def _third(routine: Routine, number: int, words: int, bounds: Sequence[int], room: Place) -> None:
    """One of the top level's products: evaluates it for nine leaves, and adds up theirs."""
    sums, matrix, vector = routine.arguments
    stride, leaves = WORD * words, range(9)
    vectors = [room + (stride + WORD) * leaf for leaf in leaves]
    matrices = vectors[-1] + stride + WORD

    def substituted(terms: Sequence[Term]) -> list[Term]:
        return [Term("substitute", (term,)) for term in terms]

    pieces = [Term("piece", piece=i) for i in range(2 * PIECES)]
    # Two of a last level's matrices overlap, so that five pieces hold all three.
    diagonals: list[Term] = []
    for part in _split_matrix(substituted(_split_matrix(pieces, "ssub8")[number])):
        middle, upper, lower = _split_matrix(part)
        diagonals += *middle, *upper, lower[-1]
    top = substituted(_split_vector(pieces[:PIECES], "sadd8", "neg8")[number])
    factors = [term for part in _split_vector(top) for (term,) in _split_vector(part)]

    def evaluate(
        source: Place, sizes: Sequence[int], terms: dict[Place, Term], block: Block
    ) -> None:
        evaluator = _Evaluator(block, source, stride, sizes)
        for place, term in terms.items():
            block.store(place.moving(WORD), evaluator.trits(term))

    def join(start: int, first: Place, distance: int, block: Block) -> None:
        def level(parts: Sequence[Sequence[Value]]) -> list[Value]:
            return [
                block.op("add", *x) for part in parts[1:] for x in zip(parts[0], part, strict=True)
            ]

        def loaded(leaf: int) -> list[Value]:
            return [block.load(vectors[leaf].moving(WORD) + start)]

        results = level([level([loaded(3 * i + j) for j in range(3)]) for i in range(3)])
        places = [first.moving(WORD) + distance * i for i in range(PIECES)]
        if number:
            places = places[len(results) * (number - 1) :][: len(results)]
            results = [
                block.op("add", block.load(at), x) for at, x in zip(places, results, strict=True)
            ]
        for i, place in enumerate(places):
            block.store(place, results[i % len(results)])

    routine.note(f"Product {number}: two more levels on the matrix and the vector, down to trits.")
    targets = {matrices + stride * i: term for i, term in enumerate(diagonals)}
    routine.loop(words, partial(evaluate, matrix, bounds, targets))
    routine.loop(
        words, partial(evaluate, vector, [1] * PIECES, dict(zip(vectors, factors, strict=True)))
    )
    for leaf in leaves:
        routine.call(
            LEAF, vectors[leaf], matrices + stride * (5 * (leaf // 3) + (0, 2, 3)[leaf % 3])
        )
    routine.note("Add up the leaves' words, and then the last word of each.")
    routine.loop(words, partial(join, 0, sums, stride))
    routine.loop(1, partial(join, stride, sums + PIECES * stride, WORD))


def generate(impl: Impl) -> dict[str, str]:
    words = -(-(-(-impl.scheme.n // WORD) + 1) // PIECES)
    leaf, largest = _leaf(words)
    routine = Routine("ternary_product", 3, public=True)
    reached = fitting(PIECES * largest, BYTE_MAX - SPARE)
    routine.about = f"(sums, matrix, vector), as mul_3.c has it, with bytes up to {reached}."
    # Modulo a trinomial, a diagonal from the main one up is the sum of two trits.
    wrapped = 2 if impl.scheme.ring == "trinomial" else 1
    bounds = [wrapped if piece <= PIECES else 1 for piece in range(2 * PIECES)]
    room = routine.reserve(WORD * (9 * (words + 1) + 15 * words))
    for number in range(3):
        _third(routine, number, words, bounds, room)
    sizes = {"PIECES": PIECES, "PIECE_WORDS": words}
    return {
        "ternary_product.S": assembly([leaf, routine.text()]),
        **header("ternary_sizes.h", sizes),
    }
