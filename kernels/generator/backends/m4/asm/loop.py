"""Compiles a block into two nested loops: rows, which may have constants of their own, and turns.

Core registers hold pointers, data and the busiest constants. The FPU's registers hold the other
constants, the loop bounds and spilled values, since a move from there costs one cycle.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from generator.backends.m4.asm.block import FPU_SLOTS, Block, Place, Value, kept_register
from generator.backends.m4.asm.registers import CORE_REGISTERS, assemble, fetch_from
from generator.backends.m4.asm.schedule import cycles, gather_loads, pressure
from generator.model import PlanError

OFFSET_REACH = 4096
UNROLLED_OPS = 280
TURN_END, ROWS_LEFT, NEXT_ROW = "s31", "s30", "s29"
LEAST_DATA_REGISTERS = 4
SCRATCH = CORE_REGISTERS[0]


def add_immediate(target: str, source: str, amount: int) -> list[str]:
    name = "sub" if amount < 0 else "add"
    low = abs(amount) % OFFSET_REACH
    lines = []
    for part in filter(None, (abs(amount) - low, low)):
        lines.append(f"{name} {target}, {source}, #{part}")
        source = target
    return lines or [f"mov {target}, {source}"] * (target != source)


def point(register: str, place: Place) -> list[str]:
    if place.base.startswith("["):
        return [f"ldr {register}, {place.base}", *add_immediate(register, register, place.offset)]
    return add_immediate(register, place.base, place.offset)


def unroll(block: Block, body: Callable[[Block], object], turns: int, ops: int) -> None:
    """Adds copies of the turn in `block`, up to `ops`, so that their number divides `turns`."""
    most = min(turns, max(ops // len(block.ops), 1))
    copies = max(count for count in range(1, most + 1) if turns % count == 0)
    for turn in range(1, copies):
        block.turn = turn
        body(block)


class _Pointers:
    """One register for all the places that move together and lie within reach of each other."""

    def __init__(self, block: Block, moves: bool) -> None:
        self.origins: dict[str, Place] = {}
        self._addresses: dict[Place, str] = {}
        names = iter(reversed(CORE_REGISTERS))
        places = {op.place for op in block.ops if op.place}
        register, origin = "", Place("")
        for place in sorted(places, key=lambda at: (at.base, at.step, at.row_step, at.offset)):
            distance = place.offset - origin.offset
            still = not moves or place.step == place.row_step == 0
            if place.base == "sp" and still and place.offset < OFFSET_REACH:
                self._addresses[place] = f"[sp, #{place.offset}]"
                continue
            if place != origin + distance or distance >= OFFSET_REACH:
                register, origin, distance = next(names), place, 0
                self.origins[register] = origin
            self._addresses[place] = f"[{register}, #{distance}]"

    def address(self, place: Place) -> str:
        return self._addresses[place]

    def advance(self, distance: Callable[[Place], int]) -> list[str]:
        moves = self.origins.items()
        return [line for name, at in moves for line in add_immediate(name, name, distance(at))]


class _Constants:
    """Halfwords are made by MOVW. The table holds the other fixed ones, then those of each row."""

    def __init__(self, block: Block, rows: int) -> None:
        fixed = [words for words in block.constants if len(words) == 1 and words[0] >> 16]
        varying = [words for words in block.constants if len(words) > 1]
        if any(len(words) != rows for words in varying):
            raise PlanError(f"a constant does not have one value for each of {rows} rows")
        self.fixed, self.slots = len(fixed), len(fixed) + len(varying)
        self.room = FPU_SLOTS - max(block.kept.values(), default=-1) - 1
        if self.slots > self.room:
            raise PlanError(f"a loop needs {self.slots} constants; {self.room} fit the FPU")
        self.table = [word for (word,) in fixed]
        self.table += [word for row in zip(*varying, strict=True) for word in row]
        self.varying = {block.constants[words] for words in varying}
        self.homes = {value: f"#{words[0]}" for words, value in block.constants.items()}
        self.homes |= {block.constants[words]: f"s{i}" for i, words in enumerate(fixed + varying)}

    def _pin(self, pinned: dict[Value, str], varying: bool) -> list[str]:
        chosen = (value for value in pinned if (value in self.varying) == varying)
        return [fetch_from(self.homes[value]).format(pinned[value]) for value in chosen]

    def set_up(self, label: str, pinned: dict[Value, str]) -> list[str]:
        lines = [f"movw {SCRATCH}, #:lower16:{label}", f"movt {SCRATCH}, #:upper16:{label}"]
        lines += [f"vldm {SCRATCH}!, {fpu_range(0, self.fixed)}"] if self.fixed else []
        lines += [f"vmov {NEXT_ROW}, {SCRATCH}"] if self.varying else []
        return (lines if self.table else []) + self._pin(pinned, varying=False)

    def next_row(self, pinned: dict[Value, str]) -> list[str]:
        if not self.varying:
            return []
        return [
            f"vmov {SCRATCH}, {NEXT_ROW}",
            f"vldm {SCRATCH}!, {fpu_range(self.fixed, self.slots)}",
            f"vmov {NEXT_ROW}, {SCRATCH}",
            *self._pin(pinned, varying=True),
        ]


def fpu_range(start: int, stop: int) -> str:
    return f"{{s{start}-s{stop - 1}}}" if stop > start + 1 else f"{{s{start}}}"


def _best_allocation(
    block: Block, pointers: _Pointers, constants: _Constants, spare_words: Sequence[str]
) -> tuple[list[str], dict[Value, str]]:
    """Tries pinning about as many constants as the data leaves room for."""
    registers = [name for name in CORE_REGISTERS if name not in pointers.origins]
    uses = Counter(value for op in block.ops for value in op.operands if value in constants.homes)
    slots = [*(f"s{number}" for number in range(constants.slots, constants.room)), *spare_words]
    homes = constants.homes | {value: kept_register(slot) for value, slot in block.kept.items()}
    room = len(registers) - max(pressure(block.ops, uses))
    most = min(len(uses), len(registers) - LEAST_DATA_REGISTERS)

    def attempt(count: int) -> tuple[list[str], dict[Value, str]]:
        free = registers[: len(registers) - count]
        busiest = (value for value, _ in uses.most_common(count))
        pinned = dict(zip(busiest, registers[len(free) :], strict=True))
        ops = gather_loads(block.ops, len(free), pinned)
        return assemble(ops, free, pointers.address, slots, pinned, homes), pinned

    counts = sorted({min(max(count, 0), most) for count in (room - 2, room - 1, room)})
    return min(map(attempt, counts), key=lambda found: cycles(found[0]))


class CompiledLoop(NamedTuple):
    lines: list[str]
    table: list[int]  # the words that belong at the loop's label


def compile_loop(
    block: Block, turns: int, rows: int, label: str, spare_words: Sequence[str]
) -> CompiledLoop:
    copies = block.turn + 1
    repeats = copies < turns
    pointers = _Pointers(block, moves=repeats or rows > 1)
    constants = _Constants(block, rows)
    lines, pinned = _best_allocation(block, pointers, constants, spare_words)
    if repeats:
        leader, origin = next(each for each in pointers.origins.items() if each[1].step)
        lines = [
            *add_immediate(SCRATCH, leader, turns * origin.step),
            f"vmov {TURN_END}, {SCRATCH}",
            ".balign 4",
            "1:",
            *lines,
            *pointers.advance(lambda at: copies * at.step),
            f"vmov {SCRATCH}, {TURN_END}",
            f"cmp {SCRATCH}, {leader}",
            "bne 1b",
        ]
    if rows > 1:
        lines = [
            f"movw {SCRATCH}, #{rows}",
            ".balign 4",
            "2:",
            f"vmov {ROWS_LEFT}, {SCRATCH}",
            *constants.next_row(pinned),
            *lines,
            *pointers.advance(lambda at: at.row_step - repeats * turns * at.step),
            f"vmov {SCRATCH}, {ROWS_LEFT}",
            f"subs {SCRATCH}, #1",
            "bne 2b",
        ]
    start = [line for name, origin in pointers.origins.items() for line in point(name, origin)]
    return CompiledLoop([*start, *constants.set_up(label, pinned), *lines], constants.table)
