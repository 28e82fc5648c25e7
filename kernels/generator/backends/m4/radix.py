"""The mixed-radix encodings of ntruprime/encode.h, with each pass's moduli as constants."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count

from generator.backends.m4.asm.block import WORD, Block, Place, Value, halves
from generator.backends.m4.asm.routine import Routine, assembly
from generator.backends.m4.edges import HALF, clear_padding
from generator.backends.m4.modular import WORD_MAX
from generator.math.bounds import fitting
from generator.math.radix import Merge, merge, radix_passes
from generator.model import Impl

SUFFIXES = {1: "b", 2: "h"}  # of an access to this many bytes
ONE = 1 << 16  # in the fixed point of rounding


def exact_reciprocal(modulus: int, largest: int) -> tuple[int, int]:
    """y * multiplier >> 32 + shift is the floor of y / modulus, for 0 <= y <= largest."""
    shift = next(s for s in count() if -(1 << 32 + s) % modulus * largest < 1 << 32 + s)
    return fitting(-(-(1 << 32 + shift) // modulus), WORD_MAX, "a reciprocal"), shift


def _quotient(block: Block, y: Value, modulus: int, largest: int) -> Value:
    multiplier, shift = exact_reciprocal(modulus, fitting(largest, WORD_MAX))
    high = block.op("smmul", y, block.constant(multiplier))
    return block.op("lsr", high, then=f"#{shift}") if shift else high


@dataclass(frozen=True)
class _Run:
    """Pairs that merge alike, or with no `merge` an entry that has no partner."""

    merge: Merge | None
    entries: Place
    merged: Place
    shed: Place
    outermost: bool  # its entries are the polynomial's coefficients


class _Code:
    """Entry e stands for the coefficient step * e - (q - 1) / 2."""

    def __init__(self, routine: Routine, impl: Impl, step: int, a: Place, string: Place) -> None:
        self.routine, self.step, self.half = routine, step, impl.scheme.q // 2
        passes, self.top_modulus = radix_passes(impl.scheme.n, -(-impl.scheme.q // step))
        self.runs: list[_Run] = []
        for number, (bulk, last) in enumerate(passes):
            merged = routine.reserve(HALF * (bulk.pairs + 1))
            for each, start in [(bulk, 0)] * bool(bulk.pairs) + [(last, bulk.pairs)]:
                places = (a + WORD * start).moving(WORD), (merged + HALF * start).moving(HALF)
                shed = string.moving(each.shed if each else 0)
                self.runs.append(_Run(each, *places, shed, not number))
                string += each.pairs * each.shed if each else 0
            a = merged
        self.top, self.top_string, self.top_bytes = a, string, 1 + (self.top_modulus > 256)

    def _loops(self, runs: list[_Run]) -> Iterator[tuple[int, _Run]]:
        for run in runs:
            if each := run.merge:
                self.routine.note(
                    f"{each.pairs} pairs below {each.low_modulus} and {each.high_modulus}, "
                    f"with {each.shed} bytes each in the string."
                )
            yield each.pairs if each else 1, run

    def _merge(self, run: _Run, block: Block) -> None:
        word = block.load(run.entries, "ldr" if run.merge else "ldrh")
        if run.outermost and self.step == 1:
            word = block.op("sadd16", word, block.constant(halves(self.half, self.half)))
        elif run.outermost:
            # The factor's error must not move a coefficient across a half.
            fitting(2 * self.half * (ONE % self.step), ONE - 1, "the error of rounding")
            factor = block.constant(ONE // self.step)
            offset = block.constant(self.half // self.step * ONE + ONE // 2)
            word = block.pack_tops(*(block.multiply(x, word, factor, offset) for x in ("bb", "tb")))
        if each := run.merge:
            word = block.multiply("d", word, block.constant(halves(1, each.low_modulus)))
            if each.shed:
                block.store(run.shed, word, f"str{SUFFIXES[each.shed]}")
                word = block.op("lsr", word, then=f"#{8 * each.shed}")
        block.store(run.merged, word, "strh")

    def _split(self, run: _Run, block: Block) -> None:
        word = block.load(run.merged, "ldrh")
        if each := run.merge:
            low, high = each.low_modulus, each.high_modulus
            largest = (merge(1, low, high)[1] << 8 * each.shed) - 1
            if each.shed:
                shed = block.load(run.shed, f"ldr{SUFFIXES[each.shed]}")
                word = block.op("orr", shed, word, then=f"lsl #{8 * each.shed}")
            # The remainder stays in the low half, as the quotient goes into the high one.
            quotient = _quotient(block, word, low, largest)
            word = block.op("mla", quotient, block.constant(ONE - low), word)
            if fitting(largest // low, 2 * high - 1, "a quotient") >= high:
                less = block.op("usub16", word, block.constant(halves(0, high)))
                word = block.op("sel", less, word)
        if run.outermost:
            word = block.op("mul", word, block.constant(self.step)) if self.step > 1 else word
            word = block.op("ssub16", word, block.constant(halves(self.half, self.half)))
        block.store(run.entries, word, "str" if run.merge else "strh")

    def encode(self) -> None:
        def write_top(block: Block) -> None:
            top = block.load(self.top, "ldrh")
            block.store(self.top_string, top, f"str{SUFFIXES[self.top_bytes]}")

        for turns, run in self._loops(self.runs):
            self.routine.loop(turns, partial(self._merge, run))
        self.routine.loop(1, write_top)

    def decode(self) -> None:
        def read_top(block: Block) -> None:
            y = block.load(self.top_string, f"ldr{SUFFIXES[self.top_bytes]}")
            quotient = _quotient(block, y, self.top_modulus, 256**self.top_bytes - 1)
            top = block.op("mls", quotient, block.constant(self.top_modulus), y)
            block.store(self.top, top, "strh")

        self.routine.loop(1, read_top)
        for turns, run in self._loops(self.runs[::-1]):
            self.routine.loop(turns, partial(self._split, run))


def generate(impl: Impl) -> dict[str, str]:
    """NTRU LPRime encodes only rounded polynomials."""
    steps = {"rounded": 3} | ({} if impl.scheme.constants["PRIME_LPR"] else {"full": 1})
    functions = []
    for name, step in steps.items():
        encoder, decoder = (Routine(f"{x}_{name}", 2, public=True) for x in ("encode", "decode"))
        encoder.about = "(bytes, a), as encode.h has it."
        decoder.about = "(a, bytes), as encode.h has it. Any string gives entries in range."
        _Code(encoder, impl, step, *reversed(encoder.arguments)).encode()
        _Code(decoder, impl, step, *decoder.arguments).decode()
        clear_padding(decoder, decoder.arguments[0], impl)
        functions += [encoder.text(), decoder.text()]
    return {"radix.S": assembly(functions)}
