"""C for one level of a plan: loops that run its three programs over blocks of an array."""

from dataclasses import dataclass

from generator.split.c_text import block, loop, statements
from generator.split.plan import Level
from generator.split.program import Program


def signature(name: str, kind: str) -> str:
    """c is the result, a the matrix or first factor, b the vector or second factor."""
    operands = f"const {kind} *restrict a, const {kind} *restrict b"
    return f"static void {name}({kind} *restrict c, {operands})"


@dataclass(frozen=True)
class LevelCode:
    """Arrays hold elements of the C type `kind`, each of `width` consecutive coefficients."""

    level: Level
    kind: str = "lane"
    width: int = 1

    @property
    def stride(self) -> int:
        return self.level.stride // self.width

    @property
    def lengths(self) -> tuple[int, int, int]:
        """Elements in a child's first operand, second operand and result."""
        rows, columns, wide = (size // self.width for size in self.level.child)
        if self.level.toeplitz:
            return self.level.span * self.stride, columns, rows
        return rows, columns, wide

    def _run(self, program: Program, inputs: list[str], outputs: list[str]) -> list[str]:
        return statements(program, inputs, outputs, self.kind, self.level.lane_bits)

    def _blocks(self, array: str, count: int) -> list[str]:
        return [f"{array}[i + {number * self.stride}]" for number in range(count)]

    def _child_blocks(self, array: str, count: int) -> list[str]:
        """`array` has {} where the product's number goes."""
        products = self.level.formula.products
        return [
            b for p in range(products) for b in self._blocks(array.format(p), count // products)
        ]

    def first(self, source: str, target: str) -> list[str]:
        program = self.level.first
        outputs = self._child_blocks(target, len(program.outputs))
        body = self._run(program, self._blocks(source, program.inputs), outputs)
        return loop("i", self.stride, body)

    def second(self, source: str, target: str) -> list[str]:
        program = self.level.second
        inputs = self._blocks(source, program.inputs)
        outputs = self._child_blocks(target, len(program.outputs))
        lines = loop("i", self.stride, self._run(program, inputs, outputs))
        if (columns := self.lengths[1]) > self.stride:
            # Overlapping columns count once, so only the last block reaches past the stride.
            body = self._run(program, [*["0"] * (program.inputs - 1), inputs[-1]], outputs)
            lines += block(f"for (int i = {self.stride}; i < {columns}; i++)", body)
        return lines

    def result(self, source: str, target: str) -> list[str]:
        program = self.level.result
        inputs = self._child_blocks(source, program.inputs)
        body = self._run(program, inputs, self._blocks(target, len(program.outputs)))
        return loop("i", self.lengths[2] if self.level.toeplitz else self.stride, body)

    def function(self, name: str, child: str) -> list[str]:
        """Evaluates both operands, calls `child` for each product, and recombines."""
        products = self.level.formula.products
        arrays = zip(("as", "bs", "cs"), self.lengths, strict=True)
        body = [
            *(f"RB_ALIGNED {self.kind} {array}[{products}][{size}];" for array, size in arrays),
            *self.first("a", "as[{}]"),
            *self.second("b", "bs[{}]"),
            *loop("p", products, [f"{child}(cs[p], as[p], bs[p]);"]),
            *self.result("cs[{}]", "c"),
        ]
        return block(f"__attribute__((noinline)) {signature(name, self.kind)}", body)
