"""Gives a graph's values the sixteen AVX2 registers, and prints it as inline assembly.

Compilers spill and copy too much in straight-line code this long. With the whole future known, the
value to evict is the one that is needed last (Belady's rule).
"""

from collections import defaultdict
from dataclasses import dataclass

from generator.split.avx2.graph import Graph, Place, Store, Value

REGISTERS = 16
VECTOR_BYTES = 32
COMMUTATIVE = ("vpaddw", "vpmullw", "vpand")
# A memory operand is free but for its load, so only a value in demand is worth an instruction.
USES_WORTH_A_LOAD = 3


@dataclass(frozen=True)
class Assembly:
    lines: list[str]
    spill_slots: int


def _address(place: Place) -> str:
    return f"{place.offset}(%[{place.pointer}])"


class _Allocator:
    def __init__(self, instructions: list[Value | Store]) -> None:
        self.lines: list[str] = []
        self.registers: dict[Value, int] = {}
        self.free_registers = list(range(REGISTERS))[::-1]
        self.stored: dict[Value, Place] = {}
        self.spilled: dict[Value, Place] = {}
        self.free_slots: list[Place] = []
        self.slots = 0
        self.uses: defaultdict[Value, list[int]] = defaultdict(list)  # the next one is last
        for time, item in reversed(list(enumerate(instructions))):
            for source in dict.fromkeys(item.sources):
                self.uses[source].append(time)

    def _place(self, value: Value) -> Place:
        return value.place or self.stored.get(value) or self.spilled[value]

    def _victim(self) -> Value:
        return max(self.registers, key=lambda value: self.uses[value][-1])

    def _claim(self, value: Value) -> int:
        if not self.free_registers:
            victim = self._victim()
            register = self.registers.pop(victim)
            if not (victim.place or victim in self.stored or victim in self.spilled):
                if not self.free_slots:
                    self.free_slots.append(Place("spills", VECTOR_BYTES * self.slots))
                    self.slots += 1
                self.spilled[victim] = self.free_slots.pop()
                self.lines.append(f"vmovdqa %%ymm{register}, {_address(self.spilled[victim])}")
            self.free_registers.append(register)
        self.registers[value] = self.free_registers.pop()
        return self.registers[value]

    def _load(self, value: Value, width: str = "y") -> int:
        if value not in self.registers:
            register = self._claim(value)
            self.lines.append(f"vmovdqu {_address(self._place(value))}, %%{width}mm{register}")
        return self.registers[value]

    def _in_demand(self, value: Value) -> bool:
        uses = self.uses[value]
        if len(uses) < USES_WORTH_A_LOAD:
            return False
        return bool(self.free_registers) or uses[-USES_WORTH_A_LOAD] < self.uses[self._victim()][-1]

    def _release(self, item: Value | Store) -> None:
        for source in dict.fromkeys(item.sources):
            self.uses[source].pop()
            if not self.uses[source]:
                if source in self.registers:
                    self.free_registers.append(self.registers.pop(source))
                if source in self.spilled:
                    self.free_slots.append(self.spilled.pop(source))

    def store(self, item: Store) -> None:
        register = self._load(item.value)
        low, *high = map(_address, item.places)
        self.lines.append(f"vmovdqu %%{'x' if high else 'y'}mm{register}, {low}")
        self.lines += [f"vextracti128 $1, %%ymm{register}, {address}" for address in high]
        if not high:
            self.stored[item.value] = item.places[0]
        self._release(item)

    def compute(self, value: Value) -> None:
        sources = list(value.sources)
        if value.mnemonic in COMMUTATIVE:
            sources.sort(key=lambda v: (v not in self.registers, -len(self.uses[v])))
        first, *rest = sources
        operands = [f"%%ymm{self._load(first, 'x' if value.mnemonic == 'vinserti128' else 'y')}"]
        for second in rest:
            in_register = second in self.registers or self._in_demand(second)
            operands.append(
                f"%%ymm{self._load(second)}" if in_register else _address(self._place(second))
            )
        if value.immediate is not None:
            operands.append(f"${value.immediate}")
        # A slot that this instruction reads must not take the spill that makes room for its result.
        slots_in_use = len(self.free_slots)
        self._release(value)
        released, self.free_slots = self.free_slots[slots_in_use:], self.free_slots[:slots_in_use]
        target = self._claim(value)
        self.free_slots += released
        self.lines.append(f"{value.mnemonic} {', '.join(reversed(operands))}, %%ymm{target}")


def allocate(graph: Graph) -> Assembly:
    instructions = graph.instructions()
    allocator = _Allocator(instructions)
    for item in instructions:
        if isinstance(item, Store):
            allocator.store(item)
        else:
            allocator.compute(item)
    return Assembly(allocator.lines, allocator.slots)


def c_function(name: str, graph: Graph, sources: list[str]) -> list[str]:
    """A C function of `out` and `sources`, the pointers that the graph's places name."""
    assembly = allocate(graph)
    parameters = ", ".join(["uint16_t *out", *(f"const uint16_t *{s}" for s in sources)])
    pointers = ["out", *sources]
    lines = [f"__attribute__((noinline)) static void {name}({parameters}) {{"]
    if graph.constants:
        rows = ", ".join(f"SIXTEEN_TIMES({lane})" for lane in graph.constants)
        lines.append(f"    static const vec constants[] = {{{rows}}};")
        pointers.append("constants")
    if assembly.spill_slots:
        lines.append(f"    vec spills[{assembly.spill_slots}];")
        pointers.append("spills")
    operands = ", ".join(f'[{pointer}] "r"({pointer})' for pointer in pointers)
    clobbers = ", ".join(f'"xmm{number}"' for number in range(REGISTERS))
    return [
        *lines,
        "    __asm__ volatile(",
        *(f'        "{line}\\n"' for line in assembly.lines),
        f'        : : {operands} : "memory", {clobbers});',
        "}",
    ]
