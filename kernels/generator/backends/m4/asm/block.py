"""Straight-line Thumb-2 code, written as expressions on values that have no register yet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

WORD = 4
WORD_MASK = 0xFFFFFFFF
FPU_SLOTS = 29  # the other three registers control the loops


class Value:
    """The result of one instruction, or a constant. Only its identity matters."""


@dataclass(frozen=True)
class Place:
    """An address. In a loop it moves by `step` bytes a turn and by `row_step` bytes a row."""

    base: str  # a register, or a word of the frame that holds a pointer
    offset: int = 0
    step: int = 0
    row_step: int = 0

    def __add__(self, distance: int) -> "Place":
        return Place(self.base, self.offset + distance, self.step, self.row_step)

    def moving(self, step: int, row_step: int = 0) -> "Place":
        return replace(self, step=step, row_step=row_step)

    def overlaps(self, other: "Place") -> bool:
        return self.base == other.base and abs(self.offset - other.offset) < WORD


class Op(NamedTuple):
    """`text` numbers the results, then the operands. An access to `place` appends its address."""

    text: str
    results: tuple[Value, ...]
    operands: tuple[Value, ...]
    place: Place | None = None
    in_place: bool = False  # the results take the registers of the first operands
    saves: bool = False  # its operand can be fetched again from where this puts it

    @property
    def loads(self) -> bool:
        return self.place is not None and bool(self.results)

    @property
    def stores(self) -> bool:
        return self.place is not None and not self.results


def kept_register(slot: int) -> str:
    """These count down, as constants and spills count up."""
    return f"s{FPU_SLOTS - 1 - slot}"


def halves(low: int, high: int) -> int:
    """Two 16-bit constants as one word."""
    return low & 0xFFFF | (high & 0xFFFF) << 16


class Block:
    """Loads may later move up, but never past a store to the same place."""

    def __init__(self) -> None:
        self.ops: list[Op] = []
        self.constants: dict[tuple[int, ...], Value] = {}
        self.kept: dict[Value, int] = {}  # the values that wait in a slot, and its number
        self.turn = 0  # of an unrolled loop

    def constant(self, value: int | Sequence[int]) -> Value:
        """One number, or one for each row of the loop."""
        words = tuple(each & WORD_MASK for each in ([value] if isinstance(value, int) else value))
        return self.constants.setdefault(words[:1] if len(set(words)) == 1 else words, Value())

    def op(self, name: str, *operands: Value, then: str = "") -> Value:
        """`then` is a last operand that is no value: an immediate or a shift."""
        fields = [f"{{{number}}}" for number in range(len(operands) + 1)] + [then] * bool(then)
        result = Value()
        self.ops.append(Op(f"{name} {', '.join(fields)}", (result,), operands))
        return result

    def _at(self, place: Place) -> Place:
        return place + self.turn * place.step

    def load(self, place: Place, name: str = "ldr") -> Value:
        result = Value()
        self.ops.append(Op(f"{name} {{0}}, ", (result,), (), self._at(place)))
        return result

    def store(self, place: Place, value: Value, name: str = "str") -> None:
        self.ops.append(Op(f"{name} {{0}}, ", (), (value,), self._at(place)))

    def keep(self, slot: int, value: Value) -> Value:
        """Leaves a value in an FPU register, for later rows and loops of the routine too."""
        self.ops.append(Op(f"vmov {kept_register(slot)}, {{0}}", (), (value,), saves=True))
        self.kept[value] = slot
        return value

    def recall(self, slot: int) -> Value:
        """What was kept before this block. It is good until the next `keep` in that slot."""
        value = Value()
        self.kept[value] = slot
        return value

    def load_through(self, pointer: Value, offset: int) -> Value:
        result = Value()
        self.ops.append(Op(f"ldr {{0}}, [{{1}}, #{offset}]", (result,), (pointer,)))
        return result

    def store_through(self, pointer: Value, offset: int, value: Value) -> None:
        self.ops.append(Op(f"str {{0}}, [{{1}}, #{offset}]", (), (value, pointer)))

    def pack(self, low: Value, high: Value) -> Value:
        """The bottom halves of two words."""
        return self.op("pkhbt", low, high, then="lsl #16")

    def pack_tops(self, low: Value, high: Value) -> Value:
        return self.op("pkhtb", high, low, then="asr #16")

    def multiply(self, kind: str, a: Value, b: Value, total: Value | None = None) -> Value:
        """A product of halves (`bb`, `tb`, `tt`) or a sum of two (`d`, `dx`), plus `total`."""
        if total is not None:
            return self.op(f"smla{kind}", a, b, total)
        return self.op(f"smua{kind}" if kind[0] == "d" else f"smul{kind}", a, b)

    def multiply_long(self, a: Value, b: Value, total: Sequence[Value] = ()) -> Sequence[Value]:
        """The low and high words of a signed product, plus `total`, which is used up."""
        results = Value(), Value()
        text = "smlal {0}, {1}, {4}, {5}" if total else "smull {0}, {1}, {2}, {3}"
        self.ops.append(Op(text, results, (*total, a, b), in_place=bool(total)))
        return results
