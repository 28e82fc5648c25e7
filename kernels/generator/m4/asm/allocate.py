"""Gives a block's values registers, evicting the one whose next use is furthest away."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from generator.m4.asm.block import Op, Place, Value
from generator.model import PlanError

CORE_REGISTERS = (*(f"r{number}" for number in range(13)), "lr")


def fetch_from(slot: str) -> str:
    """The instruction that reads a slot: an FPU register, a word of memory or an immediate."""
    return f"{ {'s': 'vmov', '[': 'ldr', '#': 'movw'}[slot[0]] } {{}}, {slot}"


class _Allocator:
    def __init__(
        self,
        ops: Sequence[Op],
        registers: Sequence[str],
        homes: Mapping[Value, str],
        spill_slots: Sequence[str],
    ) -> None:
        self.lines: list[str] = []
        self.free = list(reversed(registers))
        self.free_slots = list(reversed(spill_slots))
        self.homes = homes
        self.held: dict[Value, str] = {}
        self.spilled: dict[Value, str] = {}
        self.uses: defaultdict[Value, list[int]] = defaultdict(list)  # the next one last
        for index, op in reversed(list(enumerate(ops))):
            for value in op.operands:
                self.uses[value].append(index)

    def take(self, keep: Sequence[Value]) -> str:
        if self.free:
            return self.free.pop()
        victim = max((v for v in self.held if v not in keep), key=lambda v: self.uses[v][-1])
        register = self.held.pop(victim)
        if victim not in self.homes and victim not in self.spilled:
            if not self.free_slots:
                raise PlanError("a block keeps more values alive than there are registers")
            slot = self.spilled[victim] = self.free_slots.pop()
            in_fpu = slot.startswith("s")
            self.lines.append(f"vmov {slot}, {register}" if in_fpu else f"str {register}, {slot}")
        return register

    def fetch(self, value: Value, keep: Sequence[Value]) -> str:
        if value not in self.held:
            self.held[value] = register = self.take(keep)
            slot = self.spilled.get(value) or self.homes[value]
            self.lines.append(fetch_from(slot).format(register))
        return self.held[value]

    def release_if_dead(self, value: Value) -> None:
        if value in self.held and not self.uses[value]:
            self.free.append(self.held.pop(value))
            if value in self.spilled:
                self.free_slots.append(self.spilled.pop(value))


def allocate(
    ops: Sequence[Op],
    registers: Sequence[str],
    address: Callable[[Place], str],
    spill_slots: Sequence[str],
    pinned: Mapping[Value, str],
    homes: Mapping[Value, str],
) -> list[str]:
    """Constants either are `pinned` to a register or have a slot in `homes`."""
    state = _Allocator(ops, registers, homes, spill_slots)
    for op in ops:
        operands = [pinned.get(value) or state.fetch(value, op.operands) for value in op.operands]
        for value in op.operands:
            state.uses[value].pop()
            state.release_if_dead(value)
        for value, register in zip(op.results, operands if op.in_place else (), strict=False):
            if register not in state.free:
                raise PlanError(f"'{op.text}' overwrites a value that is still needed")
            state.free.remove(register)
            state.held[value] = register
        for value in () if op.in_place else op.results:
            state.held[value] = state.take(op.results)
        text = op.text.format(*(state.held[value] for value in op.results), *operands)
        state.lines.append(text + address(op.place) if op.place else text)
        for value in op.results:
            state.release_if_dead(value)
    return state.lines
