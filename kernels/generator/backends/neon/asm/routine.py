"""A C-callable function made of counted loops around straight-line blocks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from generator.backends.c_text import comment
from generator.backends.neon.asm import source
from generator.backends.neon.asm.block import CONSTANT_POINTER, Block, Constants
from generator.backends.neon.asm.ops import REGISTERS, VECTOR_BYTES, Address, without_dead_code
from generator.backends.neon.asm.registers import Allocation, assemble
from generator.backends.neon.asm.schedule import schedule

COUNTERS = ("w5", "w6", "w7")
TABLE_POINTER = "x4"
FAR_POINTERS = [f"x{number}" for number in range(8, 17)]
CALLEE_SAVED = re.compile(r"\b[vq](?:[89]|1[0-5])\b")
SPARE_REGISTERS = (2, 5, 12)
MOST_GROWTH = 1.04


def _add(target: str, start: str, amount: int) -> list[str]:
    name = "sub" if amount < 0 else "add"
    lines = []
    for part in (abs(amount) & ~0xFFF, abs(amount) & 0xFFF):
        if part:
            lines.append(f"{name} {target}, {start}, #{part}")
            start = target
    return lines


def _reaches(instruction: str, offset: int) -> bool:
    if offset % VECTOR_BYTES:
        return False
    return -1024 <= offset < 1024 if instruction[2] == "p" else 0 <= offset < 1 << 16


def _with_addresses(allocation: Allocation) -> list[str]:
    """An offset that its instruction cannot encode goes through a second pointer."""
    far: dict[Address, str] = {}
    lines = []
    for text, address in allocation.lines:
        if address is None:
            lines.append(text)
            continue
        pointer, offset = address
        if not _reaches(text, offset):
            near = [b for b in far if b.pointer == pointer and _reaches(text, offset - b.offset)]
            base = near[0] if near else address.plus(1024 if text[2] == "p" else 0)
            if not near:
                full = len(far) == len(FAR_POINTERS)
                far[base] = far.pop(next(iter(far))) if full else FAR_POINTERS[len(far)]
                lines += _add(far[base], pointer, base.offset) or [f"mov {far[base]}, {pointer}"]
            pointer, offset = far[base], offset - base.offset
        lines.append(f"{text}, [{pointer}, #{offset}]")
    return lines


def _compile(block: Block, reserved: int) -> Allocation:
    """The most freely scheduled order that needs no spill. Failing that, the shortest, or the
    written order if scheduling costs too many more spills."""
    ops = without_dead_code(block.ops)
    spilling = []
    for spare in SPARE_REGISTERS:
        scheduled = assemble(schedule(ops, REGISTERS - reserved - spare), reserved)
        if scheduled.spill_slots == 0:
            return scheduled
        spilling.append(scheduled)
    shortest, written = min(spilling, key=lambda each: len(each.lines)), assemble(ops, reserved)
    return shortest if len(shortest.lines) <= len(written.lines) * MOST_GROWTH else written


class Routine:
    """`void name(...)` with up to four pointers, which are `arguments`."""

    def __init__(self, name: str, parameters: str, lane_bits: int = 16) -> None:
        self.name = name
        self.parameters = parameters
        self.about = ""  # what it computes, its layout and its bounds
        self.arguments = [Address(f"x{n}") for n in range(parameters.count(",") + 1)]
        self._constants = Constants(lane_bits)
        self._items: list[str | Block] = []
        self._tables: list[str] = []
        self._moved: dict[str, int] = {}  # bytes that each pointer has yet to be moved by
        self._depth = 0

    def declaration(self) -> str:
        return f"#define {self.name} RB_NAME({self.name})\nvoid {self.name}({self.parameters});\n"

    def table(self, entries: Sequence[int]) -> Address:
        """A pointer to constants, which loops may move like an argument."""
        label = f"{self.name}_table_{len(self._tables)}"
        self._tables.append(source.table(label, self._constants.bits, entries))
        self._moved.pop(TABLE_POINTER, None)
        self._items += source.address_of(TABLE_POINTER, label)
        return Address(TABLE_POINTER)

    def _move_pointers(self) -> None:
        for pointer, amount in self._moved.items():
            self._items += _add(pointer, pointer, amount)
        self._moved = {}

    def _move_later(self, steps: dict[Address, int], times: int) -> None:
        for address, step in steps.items():
            self._moved[address.pointer] = self._moved.get(address.pointer, 0) + step * times

    def note(self, text: str) -> None:
        """A comment on the stage that follows."""
        self._items.append(comment(text))

    def block(self) -> Block:
        self._move_pointers()
        block = Block(self._constants)
        self._items.append(block)
        return block

    @contextmanager
    def loop(self, count: int, steps: dict[Address, int]) -> Iterator[None]:
        """Repeats what is added inside, moving each pointer by its step in bytes. Afterwards
        the pointers are back where they were."""
        if count == 1:
            yield
            return
        self._move_pointers()
        counter, label = COUNTERS[self._depth], self._depth + 1
        self._items += [f"mov {counter}, #{count}", f"{label}:"]
        self._depth += 1
        yield
        self._depth -= 1
        self._move_later(steps, 1)
        self._move_pointers()
        self._items += [f"subs {counter}, {counter}, #1", f"b.ne {label}b"]
        self._move_later(steps, -count)

    def _load_constants(self) -> tuple[list[str], list[str]]:
        """The instructions, and the table that they read."""
        pinned, streamed = list(self._constants.pinned), self._constants.streamed
        if not pinned and not streamed:
            return [], []
        label = f"{self.name}_constants"
        lines = source.address_of(CONSTANT_POINTER, label)
        for number in range(len(self._constants.registers)):
            offset = 2 * len(streamed) + VECTOR_BYTES * number
            lines.append(f"ldr q{number}, [{CONSTANT_POINTER}, #{offset}]")
        entries = [*streamed, *pinned, *[0] * (-len(pinned) % self._constants.per_vector)]
        return lines, [source.table(label, self._constants.bits, entries)]

    def render(self) -> str:
        body, tables = self._load_constants()
        frame = 0
        for item in self._items:
            if isinstance(item, str):
                body.append(item)
            else:
                allocation = _compile(item, len(self._constants.registers))
                frame = max(frame, VECTOR_BYTES * allocation.spill_slots)
                body += _with_addresses(allocation)
        body = [*_add("sp", "sp", -frame), *body, *_add("sp", "sp", frame)]
        if any(CALLEE_SAVED.search(line) for line in body):
            upper = [f"d{n}, d{n + 1}, [sp, #{8 * (n - 8)}]" for n in (10, 12, 14)]
            saves = ["stp d8, d9, [sp, #-64]!", *(f"stp {pair}" for pair in upper)]
            body = [*saves, *body, *(f"ldp {pair}" for pair in upper), "ldp d8, d9, [sp], #64"]
        about = f"{self.name}({self.parameters}): {self.about}"
        return "\n".join([*self._tables, *tables, source.function(self.name, about, body)])


def files(
    stem: str, routines: Sequence[Routine], defines: Mapping[str, int | str]
) -> dict[str, str]:
    """The routines as `stem`.S, and `stem`.h to call them."""
    lines = ['#include "namespace.h"\n#include <stdint.h>\n']
    lines += [f"#define {name} {value}\n" for name, value in defines.items()]
    lines += [routine.declaration() for routine in routines]
    assembly = source.source_file(routine.render() for routine in routines)
    return {f"{stem}.h": "".join(lines), f"{stem}.S": assembly}
