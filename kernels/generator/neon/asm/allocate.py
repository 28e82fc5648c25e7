"""Gives straight-line code its registers, spilling the value that is needed last."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from generator.neon.asm.ops import LANE_REGISTERS, REGISTERS, VECTOR_BYTES, Address, Op, Value

SPILL_POINTER = "sp"


@dataclass
class Allocation:
    """Instructions, each with the address that it still has to be given."""

    lines: list[tuple[str, Address | None]] = field(default_factory=list)
    spill_slots: int = 0


class _Allocator:
    def __init__(self, ops: list[Op], reserved: int) -> None:
        self.done = Allocation()
        self.free_low = deque(range(reserved, LANE_REGISTERS))
        self.free_high = deque(range(LANE_REGISTERS, REGISTERS))
        self.register: dict[Value, int] = {}
        self.slot: dict[Value, int] = {}
        self.uses: dict[Value, deque[int]] = defaultdict(deque)
        self.wants_low = {v for op in ops for v in op.operands if v.has_lanes_read}
        for position, op in enumerate(ops):
            for value in set(op.operands):
                self.uses[value].append(position)
        for op in reversed(ops):
            if op.accumulates and op.results[0] in self.wants_low:
                self.wants_low.add(op.operands[0])

    def _spill_address(self, value: Value) -> Address:
        return Address(SPILL_POINTER, VECTOR_BYTES * self.slot[value])

    def _free(self, number: int) -> None:
        (self.free_low if number < LANE_REGISTERS else self.free_high).append(number)

    def _evict(self, low: bool, keep: tuple[Value, ...]) -> None:
        limit = LANE_REGISTERS if low else REGISTERS
        movable = [v for v, number in self.register.items() if number < limit and v not in keep]
        victim = max(movable, key=lambda value: self.uses[value][0])
        number = self.register.pop(victim)
        if victim not in self.slot:
            taken = set(self.slot.values())
            self.slot[victim] = next(slot for slot in range(len(taken) + 1) if slot not in taken)
            self.done.spill_slots = max(self.done.spill_slots, self.slot[victim] + 1)
            self.done.lines.append((f"str q{number}", self._spill_address(victim)))
        self._free(number)

    def _take(self, value: Value, keep: tuple[Value, ...]) -> int:
        low = value in self.wants_low
        if not self.free_low and (low or not self.free_high):
            self._evict(low, keep)
        number = (self.free_low if low else self.free_high or self.free_low).popleft()
        self.register[value] = number
        return number

    def _operand(self, value: Value, keep: tuple[Value, ...]) -> int:
        if value.pinned is not None:
            return value.pinned
        if value not in self.register:
            self.done.lines.append((f"ldr q{self._take(value, keep)}", self._spill_address(value)))
        return self.register[value]

    def _release_if_dead(self, value: Value) -> None:
        if not self.uses[value] and value in self.register:
            self._free(self.register.pop(value))
            self.slot.pop(value, None)

    def place(self, op: Op) -> None:
        keep = op.operands + op.results
        operands = [self._operand(value, keep) for value in op.operands]
        distinct = list(dict.fromkeys(op.operands))
        for value in distinct:
            self.uses[value].popleft()
        if op.accumulates:
            first, result = op.operands[0], op.results[0]
            if self.uses[first] or first.pinned is not None:
                copy = self._take(result, keep)
                self.done.lines.append((f"mov v{copy}.16b, v{operands[0]}.16b", None))
            else:
                self.register[result] = self.register.pop(first)
                self.slot.pop(first, None)
        for value in distinct:
            self._release_if_dead(value)
        results = [
            self.register[value] if op.accumulates else self._take(value, op.results)
            for value in op.results
        ]
        self.done.lines.append((op.text.format(*results, *operands), op.address))
        for value in op.results:
            self._release_if_dead(value)


def allocate(ops: list[Op], reserved: int) -> Allocation:
    """Registers below `reserved` hold pinned values."""
    allocator = _Allocator(ops, reserved)
    for op in ops:
        allocator.place(op)
    return allocator.done
