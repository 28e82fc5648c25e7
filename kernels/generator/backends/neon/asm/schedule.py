"""Reorders straight-line code for the Cortex-A72, by the rules of docs/cortex-a72-model.md.

Only F0 multiplies, and an instruction that either vector pipe could run goes to the one that was
not used last. So it is free right after a product, and after another of its kind it delays F0.
"""

from bisect import bisect, insort
from collections import Counter, defaultdict

from generator.backends.neon.asm.ops import ALU, LOAD, STORE, VECTOR_BYTES, Op, Value

WINDOW = 64  # instructions past the oldest that may overtake it
LOAD_WINDOW = 28  # the same for a load, which holds a register from then on
LAG = 4  # cycles that another pipe can fall behind F0 and still catch up: dispatch is in order
F0_TOLL = 2  # cycles by which a product is preferred on F0


def _predecessors(ops: list[Op]) -> dict[Op, set[Op]]:
    """Accesses through different pointers, or at different offsets, never overlap."""
    writer: dict[Value, Op] = {}
    readers: dict[Value, list[Op]] = defaultdict(list)
    accesses: dict[tuple[str, int], list[Op]] = defaultdict(list)
    before = {}
    for op in ops:
        earlier = {writer[value] for value in op.operands if value in writer}
        if op.accumulates:
            earlier.update(readers[op.operands[0]])
        if op.address:
            for vector in range(len(op.results) + len(op.operands)):
                touching = accesses[op.address.plus(VECTOR_BYTES * vector)]
                earlier.update(other for other in touching if STORE in (op.unit, other.unit))
                touching.append(op)
        before[op] = earlier
        for value in op.operands:
            readers[value].append(op)
        writer.update(dict.fromkeys(op.results, op))
    return before


class _Pipes:
    """When each pipe is free and each value ready, as instructions are placed one by one."""

    def __init__(self) -> None:
        self._free_at: dict[str, int] = defaultdict(int)
        self._results: dict[Value, tuple[int, str]] = {}
        self._either = "f0"

    def operands_ready(self, op: Op) -> int:
        made = [self._results.get(value, (0, "")) for value in op.operands]
        # F0 forwards its own accumulator early, so that is not waited for.
        chained = op.accumulates and op.unit.pipes == ("f0",) and made[0][1] == "f0"
        return max((cycle for cycle, _ in made[chained:]), default=0)

    def _slot(self, op: Op, ready: int) -> tuple[int, str]:
        pipe = self._either if op.unit is ALU else op.unit.pipes[0]
        return max(ready, self._free_at[pipe], self._free_at["f0"] - LAG), pipe

    def cost(self, op: Op, ready: int) -> int:
        cycle, pipe = self._slot(op, ready)
        return cycle + F0_TOLL * (op.unit is ALU and pipe == "f0")

    def place(self, op: Op, ready: int) -> None:
        cycle, pipe = self._slot(op, ready)
        vectors = len(op.results) + len(op.operands) if op.address else 1
        self._free_at[pipe] = cycle + op.unit.busy * vectors
        self._either = {"f0": "f1", "f1": "f0"}.get(pipe, self._either)
        for value in op.results:
            self._results[value] = cycle + op.unit.latency + (pipe == "f0"), pipe


def schedule(ops: list[Op], most_live: int) -> list[Op]:
    """List scheduling over a sliding window. With `most_live` values in registers, only
    instructions that need no further register may overtake."""
    predecessors = _predecessors(ops)
    successors: dict[Op, list[int]] = defaultdict(list)
    for position, op in enumerate(ops):
        for earlier in predecessors[op]:
            successors[earlier].append(position)
    waiting_for = [len(predecessors[op]) for op in ops]
    uses_left = Counter(value for op in ops for value in set(op.operands))
    ready = [0] * len(ops)
    pipes = _Pipes()

    def growth(op: Op) -> int:
        dying = [v for v in set(op.operands) if uses_left[v] == 1 and v.pinned is None]
        return len(op.results) - len(dying)

    able = [position for position, count in enumerate(waiting_for) if count == 0]
    ordered: list[Op] = []
    live = 0
    while able:
        oldest, *others = able[: bisect(able, able[0] + WINDOW)]
        others = [p for p in others if ops[p].unit is not LOAD or p <= oldest + LOAD_WINDOW]
        if live >= most_live:
            others = [position for position in others if growth(ops[position]) <= 0]
        chosen = min((oldest, *others), key=lambda each: pipes.cost(ops[each], ready[each]))
        able.remove(chosen)
        op = ops[chosen]
        ordered.append(op)
        pipes.place(op, ready[chosen])
        live += growth(op)
        for value in set(op.operands):
            uses_left[value] -= 1
        for position in successors[op]:
            waiting_for[position] -= 1
            if waiting_for[position] == 0:
                ready[position] = pipes.operands_ready(ops[position])
                insort(able, position)
    return ordered
