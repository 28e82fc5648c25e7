"""Reorders straight-line code so that a Cortex-A72's short issue queues stay fed."""

from collections import Counter, defaultdict

from generator.neon.asm.ops import STORE, Op, Value

WINDOW = 20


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
                touching = accesses[op.address.plus(16 * vector)]
                earlier.update(other for other in touching if STORE in (op.unit, other.unit))
                touching.append(op)
        before[op] = earlier
        for value in op.operands:
            readers[value].append(op)
        writer.update(dict.fromkeys(op.results, op))
    return before


def schedule(ops: list[Op], most_live: int) -> list[Op]:
    """List scheduling over a sliding window. With `most_live` values in registers, only
    instructions that need no further register may overtake."""
    waiting_for = _predecessors(ops)
    uses_left = Counter(value for op in ops for value in set(op.operands))
    ready_at: dict[Value, int] = {}
    free_at: dict[str, int] = defaultdict(int)
    issued: set[Op] = set()
    live = 0

    def growth(op: Op) -> int:
        dying = sum(uses_left[v] == 1 and v.pinned is None for v in set(op.operands))
        return sum(value in uses_left for value in op.results) - dying

    def start(op: Op) -> int:
        # Multipliers forward an accumulator early, so it is not waited for.
        late = op.accumulates and op.unit.pipes == ("f0",)
        operands = [ready_at.get(value, 0) for value in op.operands[late:]]
        return max([min(free_at[pipe] for pipe in op.unit.pipes), *operands])

    upcoming = ops[::-1]
    window: list[Op] = []
    ordered = []
    while upcoming or window:
        while upcoming and len(window) < WINDOW:
            window.append(upcoming.pop())
        able = [op for op in window[1:] if waiting_for[op] <= issued]
        if live >= most_live:
            able = [op for op in able if growth(op) <= 0]
        chosen = min([window[0], *able], key=start)
        cycle = start(chosen)
        free_at[min(chosen.unit.pipes, key=free_at.__getitem__)] = cycle + chosen.unit.busy
        ready_at.update(dict.fromkeys(chosen.results, cycle + chosen.unit.latency))
        live += growth(chosen)
        uses_left.subtract(set(chosen.operands))
        window.remove(chosen)
        issued.add(chosen)
        ordered.append(chosen)
    return ordered
