"""AES-256 by table, for hash/m4/aes256_public.c. Its addresses depend on the key."""

from collections.abc import Sequence

from generator.backends.m4.asm.block import WORD, Block, Op, Place, Value
from generator.backends.m4.asm.registers import CORE_REGISTERS, assemble
from generator.backends.m4.asm.routine import assembly, function_text
from generator.math.aes import BITS, ROUNDS, ROWS
from generator.math.aes_sbox import round_table
from generator.model import Impl

OUT, KEYS, TABLE = Place("r0"), Place("r2"), "lr"
COUNTER, BLOCKS = "s0", "s1"
COLUMNS = 4


def _look_up(block: Block, name: str, table: Value, index: Value) -> Value:
    entry = Value()
    block.ops.append(Op(f"{name} {{0}}, [{{1}}, {{2}}, lsl #2]", (entry,), (table, index)))
    return entry


def _round(block: Block, table: Value, state: Sequence[Value], number: int) -> list[Value]:
    """Adds the look-ups of the columns in `state` to a key. A column's loads make one run."""
    last = number == ROUNDS
    result: list[Value] = []
    for column, word in enumerate(state):
        indices = [block.op("ubfx", word, then=f"#{BITS * row}, #{BITS}") for row in range(ROWS)]
        result = result or [block.load(KEYS + WORD * (COLUMNS * number + i)) for i in range(ROWS)]
        entries = [_look_up(block, "ldrb" if last else "ldr", table, index) for index in indices]
        for row, entry in enumerate(entries):
            places = -row % ROWS if last else ROWS - 1 - row
            turn = f"ror #{BITS * places}" if places else ""
            result[column - row] = block.op("eor", result[column - row], entry, then=turn)
    return result


def _one_block() -> list[str]:
    block, table = Block(), Value()
    index = block.load(KEYS + (WORD * COLUMNS - 1), "ldrb")
    key = block.load(KEYS + WORD * COLUMNS)
    counter = block.op("vmov", then=COUNTER)
    entry = _look_up(block, "ldr", table, block.op("eor", index, counter))
    state = [block.op("eor", key, entry)]
    for number in range(2, ROUNDS + 1):
        state = _round(block, table, state, number)
    for column, word in enumerate(state):
        block.store(OUT + WORD * column, word)
    free = [name for name in CORE_REGISTERS if name not in (OUT.base, KEYS.base, TABLE)]
    return assemble(
        block.ops, free, lambda at: f"[{at.base}, #{at.offset}]", (), {table: TABLE}, {}
    )


def generate(impl: Impl) -> dict[str, str]:
    lines = [
        "push {r4-r11, lr}",
        f"movw {TABLE}, #:lower16:RB_NAME(aes_table)",
        f"movt {TABLE}, #:upper16:RB_NAME(aes_table)",
        f"vmov {BLOCKS}, r1",
        "mov r3, #0",
        "1:",
        f"vmov {COUNTER}, r3",
        *_one_block(),
        f"vmov r3, {COUNTER}",
        f"vmov r1, {BLOCKS}",
        f"add {OUT.base}, #{WORD * COLUMNS}",
        "add r3, #1",
        "cmp r3, r1",
        "blo 1b",
        "pop {r4-r11, pc}",
    ]
    about = "(out, blocks, keys): the keys of rounds 1 and 2 hold the look-ups that never change."
    table = [
        ".section .rodata.aes_table\n.global RB_NAME(aes_table)\n.balign 4",
        f"RB_NAME(aes_table): .word {', '.join(map(hex, round_table()))}\n",
    ]
    return {
        "aes_table.S": assembly([function_text("aes_table_blocks", about, lines, True), *table])
    }
