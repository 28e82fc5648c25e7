"""The inner loop of ntruprime/m4/invert_q.c: one row of a matrix of short polynomials, times a
pair of long ones."""

from functools import partial

from generator.m4.asm.block import WORD, Block, Place, Value
from generator.m4.asm.loop import fpu_range
from generator.m4.asm.routine import assembly, function_text
from generator.m4.edges import HALF
from generator.m4.modular import Modular
from generator.m4.schoolbook import PAIRS_AT_ONCE, convolve, vector_word, with_one_pointer
from generator.model import Impl
from generator.ntruprime.c_text import header

# Two entries fill 28 FPU registers; the others hold a constant, the output and its end.
JUMP = 28
RECIPROCAL_SLOT, OUT_SLOT, END_SLOT = "s28", "s29", "s30"
OUTPUTS = 2 * PAIRS_AT_ONCE
MARGIN = JUMP + OUTPUTS


def generate(impl: Impl) -> dict[str, str]:
    q, words = impl.scheme.q, JUMP // 2
    room = 2 * MARGIN + impl.scheme.n + 1
    block, pair = Block(), Place("r1", HALF * JUMP)

    def window(start: Place, k: int) -> Value:
        return block.load(start + WORD * k)

    sums: list[tuple[Value, Value]] = []
    for column in range(2):
        entry = partial(vector_word, block, column * words)
        long = partial(window, pair + column * HALF * room)
        sums = convolve(block, range(PAIRS_AT_ONCE), long, range(-words, words), entry, words, sums)
    out = block.op("vmov", then=OUT_SLOT)
    for number, (even, odd) in enumerate(sums):
        reduced = Modular(block, q).reduce_and_pack(even, odd, 2 * JUMP * q * q)
        block.store_through(out, WORD * number, reduced.value)

    modulus = block.constant(q)
    ((reciprocal,),) = (words for words, value in block.constants.items() if value is not modulus)
    homes = {modulus: f"#{q}", block.constant(reciprocal): RECIPROCAL_SLOT}
    lines = [
        "push {r4-r11, lr}",
        "vpush {s16-s31}",
        f"vldm r2, {fpu_range(0, JUMP)}",
        f"movw r2, #{reciprocal & 0xFFFF}",
        f"movt r2, #{reciprocal >> 16}",
        f"vmov {RECIPROCAL_SLOT}, r2",
        "add r3, r0, r3, lsl #1",
        f"vmov {END_SLOT}, r3",
        f"sub r1, #{HALF * JUMP}",
        ".balign 4",
        "1:",
        f"vmov {OUT_SLOT}, r0",
        *with_one_pointer(block, pair, homes),
        f"add r1, #{HALF * OUTPUTS}",
        f"vmov r0, {OUT_SLOT}",
        f"vmov r2, {END_SLOT}",
        f"add r0, #{HALF * OUTPUTS}",
        "cmp r0, r2",
        "blo 1b",
        "vpop {s16-s31}",
        "pop {r4-r11, pc}",
    ]
    sizes = {"JUMP": JUMP, "JUMP_OUTPUTS": OUTPUTS, "JUMP_MARGIN": MARGIN, "JUMP_ROOM": room}
    text = assembly([function_text("jump_row", lines, public=True)])
    return {"jump_row.S": text, **header("jump_sizes.h", sizes)}
