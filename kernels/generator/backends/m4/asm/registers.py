"""The core's registers as the allocator sees them, and its steps as Thumb-2."""

from collections.abc import Callable, Mapping, Sequence

from generator.backends.allocator import Home, Instruction, Move, Registers, Slot, allocate
from generator.backends.m4.asm.block import Op, Place, Value

CORE_REGISTERS = (*(f"r{number}" for number in range(13)), "lr")


def fetch_from(slot: str) -> str:
    """The instruction that reads a slot: an FPU register, a word of memory or an immediate."""
    return f"{ {'s': 'vmov', '[': 'ldr', '#': 'movw'}[slot[0]] } {{}}, {slot}"


def _spill_before_loads(lines: Sequence[str]) -> list[str]:
    """A spill that makes room for a load would break the run of loads."""
    done: list[str] = []
    for line in lines:
        at = len(done)
        if line.startswith("vmov s"):
            register = line.split()[-1]
            while at and done[at - 1].startswith("ldr") and f" {register}," not in done[at - 1]:
                at -= 1
        done.insert(at, line)
    return done


def assemble(
    ops: Sequence[Op],
    registers: Sequence[str],
    address: Callable[[Place], str],
    spill_slots: Sequence[str],
    pinned: Mapping[Value, str],
    homes: Mapping[Value, str],
) -> list[str]:
    """Constants either are `pinned` to a register or have a slot in `homes`."""

    def move(step: Move[Value]) -> str:
        target, source = step.target, step.source
        if isinstance(target, Slot):
            slot = spill_slots[target.number]
            return f"vmov {slot}, {source}" if slot.startswith("s") else f"str {source}, {slot}"
        if isinstance(source, str):
            return f"mov {target}, {source}"
        slot = homes[source.value] if isinstance(source, Home) else spill_slots[source.number]
        return fetch_from(slot).format(target)

    code = [Instruction(op.results, op.operands, op.in_place, saves=op.saves) for op in ops]
    steps = allocate(code, Registers(registers, pinned, len(spill_slots)))
    lines: list[str] = []
    for op, placed in zip(ops, steps, strict=True):
        text = op.text.format(*placed.results, *placed.operands)
        lines += [*map(move, placed.moves), text + address(op.place) if op.place else text]
    return _spill_before_loads(lines)
