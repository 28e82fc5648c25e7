"""Straight-line vector code, written as expressions."""

from collections.abc import Sequence

from generator.backends.neon.asm.ops import (
    ALU,
    LANES,
    LOAD,
    MULTIPLY,
    MULTIPLY_LONG,
    SHAPES,
    SHIFT,
    STORE,
    VECTOR_BYTES,
    Address,
    Lane,
    Op,
    Unit,
    Value,
)

CONSTANT_POINTER = "x17"
BITWISE = ("and", "bic", "eor", "orn", "orr")
Wide = tuple[Value, Value]  # a vector's lanes at twice the width


class Constants:
    """A routine's constants: a few pinned in the lowest registers, the rest read from a table."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.per_vector = 8 * VECTOR_BYTES // bits
        self.pinned: dict[int, Lane] = {}
        self.registers: list[Value] = []
        self.streamed: list[int] = []

    def pin(self, constant: int) -> Lane:
        constant %= 1 << self.bits
        if constant not in self.pinned:
            register, number = divmod(len(self.pinned), self.per_vector)
            if number == 0:
                self.registers.append(Value(pinned=register))
            self.pinned[constant] = Lane(self.registers[register], number, self.bits)
        return self.pinned[constant]


class Block:
    def __init__(self, constants: Constants) -> None:
        self.ops: list[Op] = []
        self.constants = constants
        self.shape = SHAPES[constants.bits]
        self._known: dict[tuple[str, tuple[Value, ...]], Value] = {}
        self._chunk: list[Value] = []
        self._chunk_lanes: dict[int, Lane] = {}
        self._chunk_start = 0

    def emit(self, text: str, unit: Unit, *operands: Value, accumulates: bool = False) -> Value:
        """One instruction, unless the block already has its result."""
        if (text, operands) not in self._known:
            result = self._known[text, operands] = Value()
            self.ops.append(Op(text, unit, (result,), operands, accumulates))
        return self._known[text, operands]

    def load(self, address: Address, count: int = 1) -> list[Value]:
        values = [Value() for _ in range(count)]
        for first in range(0, count, 2):
            pair = tuple(values[first : first + 2])
            text = "ldp q{0}, q{1}" if len(pair) == 2 else "ldr q{0}"
            self.ops.append(Op(text, LOAD, pair, (), address=address.plus(first * VECTOR_BYTES)))
        return values

    def load_eight(self, address: Address, size: int) -> Value:
        """Eight signed integers of `size` bytes, as 16-bit lanes."""
        if size == 2:
            return self.load(address)[0]
        value = Value()
        self.ops.append(Op("ldr d{0}", LOAD, (value,), (), address=address))
        return self.widen_bytes(value)[0]

    def store(self, address: Address, values: Sequence[Value]) -> None:
        for first in range(0, len(values), 2):
            pair = tuple(values[first : first + 2])
            text = "stp q{0}, q{1}" if len(pair) == 2 else "str q{0}"
            self.ops.append(Op(text, STORE, (), pair, address=address.plus(first * VECTOR_BYTES)))

    def pinned(self, constant: int) -> Lane:
        return self.constants.pin(constant)

    def streamed(self, constant: int) -> Lane:
        """A 16-bit constant that is loaded near its use, sixteen at a time."""
        constant %= 1 << 16
        table = self.constants.streamed
        if constant not in self._chunk_lanes:
            if not self._chunk or len(self._chunk_lanes) == 2 * LANES:
                self._chunk_start, self._chunk_lanes = len(table), {}
                self._chunk = self.load(Address(CONSTANT_POINTER, 2 * len(table)), 2)
                table += [0] * (2 * LANES)
            used = len(self._chunk_lanes)
            table[self._chunk_start + used] = constant
            self._chunk_lanes[constant] = Lane(self._chunk[used // LANES], used % LANES)
        return self._chunk_lanes[constant]

    def binary(self, name: str, a: Value, b: Value, shape: str = "") -> Value:
        shape = shape or ("16b" if name in BITWISE else self.shape)
        return self.emit(f"{name} v{{0}}.{shape}, v{{1}}.{shape}, v{{2}}.{shape}", ALU, a, b)

    def add(self, a: Value, b: Value) -> Value:
        return self.binary("add", a, b)

    def sub(self, a: Value, b: Value) -> Value:
        return self.binary("sub", a, b)

    def select(self, mask: Value, if_set: Value, if_clear: Value, overwrite: Value) -> Value:
        """Bit by bit. The result takes the register of `overwrite`, one of the three."""
        name, operands = {
            mask: ("bsl", (mask, if_set, if_clear)),
            if_set: ("bif", (if_set, if_clear, mask)),
            if_clear: ("bit", (if_clear, if_set, mask)),
        }[overwrite]
        text = f"{name} v{{0}}.16b, v{{2}}.16b, v{{3}}.16b"
        return self.emit(text, ALU, *operands, accumulates=True)

    def sign_mask(self, name: str, a: Value) -> Value:
        """Compares 16-bit lanes with zero: `cmge`, `cmlt` and the like."""
        return self.emit(f"{name} v{{0}}.8h, v{{1}}.8h, #0", ALU, a)

    def invert_bits(self, a: Value) -> Value:
        return self.emit("mvn v{0}.16b, v{1}.16b", ALU, a)

    def neg(self, a: Value) -> Value:
        return self.emit(f"neg v{{0}}.{self.shape}, v{{1}}.{self.shape}", ALU, a)

    def zero(self) -> Value:
        return self.emit("movi v{0}.8h, #0", ALU)

    def shift(self, name: str, a: Value, bits: int) -> Value:
        return self.emit(f"{name} v{{0}}.{self.shape}, v{{1}}.{self.shape}, #{bits}", SHIFT, a)

    def keep_below(self, a: Value, power_of_two: int) -> Value:
        """16-bit lanes modulo a power of two of at least 256."""
        text = f"bic v{{0}}.8h, #{(1 << 16) - power_of_two >> 8}, lsl #8"
        return self.emit(text, ALU, a, accumulates=True)

    def widen_bytes(self, a: Value) -> list[Value]:
        return [
            self.emit("sxtl v{0}.8h, v{1}.8b", SHIFT, a),
            self.emit("sxtl2 v{0}.8h, v{1}.16b", SHIFT, a),
        ]

    def window(self, low: Value, high: Value, start: int) -> Value:
        """The 16-bit lanes start ... start + 7 of the two vectors side by side."""
        if start in (0, LANES):
            return high if start else low
        return self.byte_window(low, high, 2 * start)

    def byte_window(self, low: Value, high: Value, start: int) -> Value:
        return self.emit(f"ext v{{0}}.16b, v{{1}}.16b, v{{2}}.16b, #{start}", ALU, low, high)

    def _by_lane(self, start: str, unit: Unit, total: Value | None, a: Value, lane: Lane) -> Value:
        lane.value.has_lanes_read |= lane.bits == 16
        operands = (a, lane.value) if total is None else (total, a, lane.value)
        text = start.replace("A", f"v{{{len(operands) - 1}}}")
        text += f", v{{{len(operands)}}}.{SHAPES[lane.bits][-1]}[{lane.number}]"
        return self.emit(text, unit, *operands, accumulates=total is not None)

    def multiply(self, name: str, a: Value, lane: Lane, total: Value | None = None) -> Value:
        """`mul`, `sqdmulh` or `sqrdmulh`; with a total, `mla` or `mls`."""
        shape = SHAPES[lane.bits]
        return self._by_lane(f"{name} v{{0}}.{shape}, A.{shape}", MULTIPLY, total, a, lane)

    def add_product(self, total: Value | None, a: Value, lane: Lane) -> Value:
        return self.multiply("mla" if total else "mul", a, lane, total)

    def add_wide_product(
        self, total: Wide | None, a: Value, lane: Lane, subtract: bool = False
    ) -> Wide:
        assert total or not subtract
        low, high = total or (None, None)
        name = "smlsl" if subtract else "smlal" if total else "smull"
        wide, whole, half = (
            SHAPES[2 * lane.bits],
            SHAPES[lane.bits],
            {16: "4h", 32: "2s"}[lane.bits],
        )
        return (
            self._by_lane(f"{name} v{{0}}.{wide}, A.{half}", MULTIPLY_LONG, low, a, lane),
            self._by_lane(f"{name}2 v{{0}}.{wide}, A.{whole}", MULTIPLY_LONG, high, a, lane),
        )
