"""C for one level of a plan: loops that run its three programs over blocks of an array."""

from dataclasses import dataclass
from typing import NamedTuple

from generator.split.c_text import block, loop, statements
from generator.split.plan import Level
from generator.split.program import Program

# c is the result, a the matrix or first factor, and b the vector or second factor.
PARAMETERS = "lane *restrict c, const lane *restrict a, const lane *restrict b"


class Layout(NamedTuple):
    """Where an evaluation leaves the operand of each product."""

    stores: list[tuple[int, int]]  # a value of the program, and its offset in the buffer
    operands: list[tuple[bool, int]]  # whether in the buffer or else in the source, and the offset
    size: int

    def pointers(self, source: str, buffer: str) -> list[str]:
        return [f"{buffer if stored else source} + {offset}" for stored, offset in self.operands]


def layout(program: Program, products: int, stride: int, length: int, share: bool) -> Layout:
    """Without `share`, operands of `length` elements lie back to back. With it, one that is a run
    of input blocks is not copied, and one that starts as the previous one ends overlaps it."""
    blocks = len(program.outputs) // products
    stores: list[tuple[int, int]] = []
    operands = []
    size = 0
    for product in range(products):
        values = program.outputs[product * blocks : (product + 1) * blocks]
        if share and values == tuple(range(program.inputs))[values[0] : values[0] + blocks]:
            operands.append((False, values[0] * stride))
            continue
        overlaps = share and stores[-1:] == [(values[0], size - stride)]
        start = size - stride if overlaps else size
        stores += [(value, start + h * stride) for h, value in enumerate(values)][overlaps:]
        operands.append((True, start))
        size = start + length
    return Layout(stores, operands, size)


def _element(array: str, offset: int) -> str:
    return f"{array}[i + {offset}]"


@dataclass(frozen=True)
class LevelCode:
    """Arrays have the C type `lane`. For `share`, see `layout`."""

    level: Level
    share: bool = True

    @property
    def products(self) -> int:
        return self.level.formula.products

    @property
    def first_layout(self) -> Layout:
        level = self.level
        length = level.span * level.stride if level.toeplitz else level.child.rows
        return layout(level.first, self.products, level.stride, length, self.share)

    @property
    def second_layout(self) -> Layout:
        level = self.level
        share = self.share and level.child.columns == level.stride
        return layout(level.second, self.products, level.stride, level.child.columns, share)

    @property
    def result_length(self) -> int:
        return self.level.child.rows if self.level.toeplitz else self.level.child.wide

    def _blocks(self, array: str, count: int) -> list[str]:
        return [_element(array, number * self.level.stride) for number in range(count)]

    def _evaluate(self, program: Program, inputs: list[str], to: str, where: Layout) -> list[str]:
        places = [(value, _element(to, offset)) for value, offset in where.stores]
        return statements(program, inputs, places, "lane", self.level.lane_bits)

    def first(self, source: str, buffer: str) -> list[str]:
        program = self.level.first
        inputs = self._blocks(source, program.inputs)
        body = self._evaluate(program, inputs, buffer, self.first_layout)
        return loop("i", self.level.stride, body)

    def second(self, source: str, buffer: str) -> list[str]:
        program, stride, where = self.level.second, self.level.stride, self.second_layout
        inputs = self._blocks(source, program.inputs)
        lines = loop("i", stride, self._evaluate(program, inputs, buffer, where))
        if (columns := self.level.child.columns) > stride:
            # Overlapping columns count once, so only the last block reaches past the stride.
            inputs[:-1] = ["0"] * (program.inputs - 1)
            body = self._evaluate(program, inputs, buffer, where)
            lines += block(f"for (int i = {stride}; i < {columns}; i++)", body)
        return lines

    def result(self, buffer: str, target: str) -> list[str]:
        """The products lie back to back in `buffer`."""
        program = self.level.result
        length = self.result_length if self.level.toeplitz else self.level.stride
        inputs = [_element(buffer, number * length) for number in range(program.inputs)]
        places = zip(program.outputs, self._blocks(target, len(program.outputs)), strict=True)
        body = statements(program, inputs, list(places), "lane", self.level.lane_bits)
        return loop("i", length, body)

    def function(self, name: str, child: str) -> list[str]:
        """Evaluates both operands, calls `child` for each product, and recombines."""
        first, second, length = self.first_layout, self.second_layout, self.result_length
        operands = zip(first.pointers("a", "as"), second.pointers("b", "bs"), strict=True)
        body = [
            f"RB_ALIGNED lane as[{first.size}], bs[{second.size}];",
            f"RB_ALIGNED lane cs[{self.products * length}];",
            *self.first("a", "as"),
            *self.second("b", "bs"),
            *(f"{child}(cs + {p * length}, {a}, {b});" for p, (a, b) in enumerate(operands)),
            *self.result("cs", "c"),
        ]
        return block(f"__attribute__((noinline)) static void {name}({PARAMETERS})", body)
