"""A jump of ntruprime/m4/invert_q.c: one row of a matrix of short polynomials, times a pair of
longer ones, by schoolbook."""

from functools import partial

from generator.backends.c_text import header
from generator.backends.m4.asm.block import WORD, Block, Place, Value
from generator.backends.m4.asm.routine import assembly
from generator.backends.m4.asm.sweep import (
    MAX_SHORT_WORDS,
    OUT_SLOT,
    POINTER,
    short_word,
    sweep_function,
)
from generator.backends.m4.edges import HALF
from generator.backends.m4.modular import Modular, reciprocal
from generator.backends.m4.schoolbook import PAIRS_AT_ONCE, convolve
from generator.model import Impl, PlanError

OUTPUTS = 2 * PAIRS_AT_ONCE


def generate(impl: Impl, jump: int, leap: int) -> dict[str, str]:
    """A row is two entries of `jump` halfwords, and the pair has up to `leap` + 1 each."""
    if jump % 4 or jump > MAX_SHORT_WORDS or leap % 2:
        raise PlanError(f"a jump is a multiple of 4 up to {MAX_SHORT_WORDS}, and a leap is even")
    q, words, margin = impl.scheme.q, jump // 2, jump + OUTPUTS
    room = 2 * margin + leap + 2
    block = Block()

    def window(start: Place, k: int) -> Value:
        return block.load(start + WORD * k)

    sums: list[tuple[Value, Value]] = []
    for column in range(2):
        entry = partial(short_word, block, column * words)
        long = partial(window, POINTER + HALF * (jump + column * room))
        sums = convolve(block, range(PAIRS_AT_ONCE), long, range(-words, words), entry, words, sums)
    out = block.op("vmov", then=OUT_SLOT)
    for number, (even, odd) in enumerate(sums):
        reduced = Modular(block, q).reduce_and_pack(even, odd, 2 * jump * q * q)
        block.store_through(out, WORD * number, reduced.value)

    about = (
        f"a row of two entries of {jump} terms times a pair, below q in and {reduced.bound} out."
    )
    text = sweep_function(
        "jump_row", about, block, jump, HALF * OUTPUTS, HALF * jump, reciprocal(1, q)
    )
    sizes = {"JUMP": jump, "JUMP_OUTPUTS": OUTPUTS, "JUMP_MARGIN": margin, "JUMP_ROOM": room}
    return {"jump_row.S": assembly([text]), **header("jump_sizes.h", sizes)}
