"""Keccak-f[1600] in general registers with BMI, two rounds a loop between two copies of the state.

Row 0 is computed last. It takes the registers of theta's effect, which are free by then, and its
results stay where the next round's column sums start. A round is 176 instructions.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from generator.backends.c_text import comment, header, source
from generator.math.keccak import LANE_BITS, rho_offsets, round_constants
from generator.model import Impl

SUMS, EFFECTS = ([f"%[{name}{x}]" for x in range(5)] for name in ("sum", "effect"))
RHO = rho_offsets()
MIDDLE = 12  # pointers go to this lane, so that every offset fits a byte
STORES_PER_LOOP = 28  # of a vector each; a few more would slow the rounds down
VECTOR_BYTES = 32
ROUNDS = "All 24 rounds, on lanes x + 5y. Each has theta, and then the rest row by row."


@dataclass(frozen=True)
class State:
    pointer: str
    first_lane: int

    def lane(self, x: int, y: int) -> str:
        return f"{8 * (self.first_lane + x + 5 * y)}(%[{self.pointer}])"


def _theta(old: State) -> Iterator[str]:
    yield from (f"xor {old.lane(x, y)}, {SUMS[x]}" for y in range(4, 0, -1) for x in range(5))
    yield from (f"rorx ${LANE_BITS - 1}, {SUMS[(x + 1) % 5]}, {EFFECTS[x]}" for x in range(5))
    yield from (f"xor {SUMS[x - 1]}, {EFFECTS[x]}" for x in range(5))


def _row(old: State, new: State, y: int, iota: str) -> Iterator[str]:
    """Pi moves lane (x + 3y, x) to (x, y)."""
    row = SUMS if y else EFFECTS
    for x, register in enumerate(row):
        column = (x + 3 * y) % 5
        if y:
            yield f"mov {old.lane(column, x)}, {register}"
        yield f"xor {EFFECTS[column] if y else old.lane(column, x)}, {register}"
        if RHO[column, x]:
            yield f"rorx ${LANE_BITS - RHO[column, x]}, {register}, {register}"
    for x in range(5):
        result = "%[spare]" if y else SUMS[x]
        yield f"andn {row[(x + 2) % 5]}, {row[(x + 1) % 5]}, {result}"
        yield f"xor {row[x]}, {result}"
        if x == y == 0:
            yield f"xor {iota}, {result}"
        yield f"mov {result}, {new.lane(x, y)}"


def _round(old: State, new: State, iota: str) -> Iterator[str]:
    yield from _theta(old)
    for y in range(4, -1, -1):
        yield from _row(old, new, y, iota)


def _statements(
    state: State, other: State, beside: Sequence[str], changed: str, inputs: str
) -> list[str]:
    """The instructions `beside` are spread evenly over each loop."""
    *earlier, last = (constant & 0xFFFF_FFFF for constant in round_constants())
    assert last not in earlier, "no register is left to count, so the last constant ends the loop"
    body = [*_round(state, other, "(%[iota])"), *_round(other, state, "8(%[iota])")]
    spacing = len(body) // max(len(beside), 1)
    for place, line in reversed(list(enumerate(beside))):
        body.insert(place * spacing, line)
    lines = [
        *(f"mov {state.lane(x, 0)}, {SUMS[x]}" for x in range(5)),
        "1:",
        *body,
        "add $16, %[iota]",
        f"cmpl ${last:#x}, -8(%[iota])",
        "jne 1b",
    ]
    names = [register.strip("%[]") for register in (*SUMS, *EFFECTS)] + ["spare"]
    outputs = ", ".join(f'[{name}] "=&r"({name})' for name in names)
    return [
        f"    uint64_t {', '.join(names)};",
        "    const uint64_t *iota = KECCAK_IOTA;",
        "    __asm__ volatile(",
        *(f'        "{line}\\n"' for line in lines),
        f'        : {changed}[iota] "+&r"(iota), {outputs}',
        f"        : {inputs}",
        '        : "cc", "memory");',
    ]


def _plain() -> dict[str, str]:
    inputs = f'[state] "r"(state + {MIDDLE}), [other] "r"(other + {MIDDLE})'
    function = [
        comment(ROUNDS),
        "void keccak_permute(uint64_t state[25]) {",
        "    uint64_t other[25];",
        *_statements(State("state", -MIDDLE), State("other", -MIDDLE), (), "", inputs),
        "}",
    ]
    includes = ['#include "hash/keccak_constants.h"', '#include "hash/sha3.h"']
    return {"keccak.c": source(includes, function)}


def _wiping() -> dict[str, str]:
    """The memory's pointer takes a register, so one has to serve both copies of the state."""
    step = STORES_PER_LOOP * VECTOR_BYTES
    stores = [f"vmovdqu %[zero], {at}(%[memory])" for at in range(0, step, VECTOR_BYTES)]
    return header(
        "keccak_wiping.h",
        {"KECCAK_WIPED_BYTES": step * len([*round_constants()]) // 2},
        '#include "hash/keccak_constants.h"',
        comment(f"{ROUNDS} Meanwhile it zeroes KECCAK_WIPED_BYTES of `memory`."),
        "static __attribute__((noinline)) void keccak_permute_wiping(uint64_t state[2 * 25],",
        "                                                            void *memory) {",
        f"    static const char zero __attribute__((vector_size({VECTOR_BYTES}))) = {{0}};",
        *_statements(
            State("state", -25),
            State("state", 0),
            [*stores, f"add ${step}, %[memory]"],
            '[memory] "+&r"(memory), ',
            '[state] "r"(state + 25), [zero] "x"(zero)',
        ),
        "}",
    )


def generate(_: Impl, wiping: bool = False) -> dict[str, str]:
    return _wiping() if wiping else _plain()
