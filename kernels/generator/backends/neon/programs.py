"""Runs a split formula's straight-line program on rows of vectors."""

from collections import Counter
from collections.abc import Callable

from generator.backends.neon.asm.block import Block
from generator.backends.neon.asm.ops import Value
from generator.math.program import Program, Step

Row = list[Value]


class Evaluation:
    """Computes each value when it is first asked for, which keeps few of them alive.

    `fetch(i)` gives input i. If there is an `add_input`, then `add_input(i, total)` gives the sum
    of `total` and input i for no more than the input alone would cost.
    """

    def __init__(
        self,
        block: Block,
        program: Program,
        fetch: Callable[[int], Row],
        add_input: Callable[[int, Row], Row] | None = None,
    ) -> None:
        self._block = block
        self._program = program
        self._fetch = fetch
        self._add_input = add_input
        self._steps = dict(enumerate(program.steps, program.inputs))
        self._rows: dict[int, Row] = {}
        self._uses = Counter(term.value for step in program.steps for term in step.terms)
        self._uses.update(program.outputs)
        self._uses_left = self._uses.copy()

    def output(self, number: int) -> Row:
        return self._row(self._program.outputs[number])

    def _row(self, value: int) -> Row:
        if value not in self._rows:
            step = self._steps.get(value)
            self._rows[value] = self._compute(step) if step else self._fetch(value)
        return self._rows[value]

    def _consume(self, value: int) -> Row:
        row = self._row(value)
        self._uses_left[value] -= 1
        return row

    def _scale(self, vector: Value, factor: int) -> Value:
        if factor == -1:
            return self._block.neg(vector)
        if factor > 0 and factor & (factor - 1) == 0:
            return self._block.shift("shl", vector, factor.bit_length() - 1)
        return self._block.multiply("mul", vector, self._block.pinned(factor))

    def _fused(self, total: int, term: int, sign: int) -> Row | None:
        """total + sign * term as one multiply-accumulate, if that saves an instruction."""
        if self._uses[term] > 1:
            return None
        step = self._steps.get(term)
        if step is None and self._add_input and sign > 0:
            self._row(total)
            if self._uses_left[total] > 1:
                return None
            return self._add_input(term, self._consume(total))
        if step is None or step.operation != "mul":
            return None
        self._row(total)
        self._row(step.a)
        if self._uses_left[total] > 1:
            return None
        lane, name = self._block.pinned(step.b), "mla" if sign > 0 else "mls"
        pairs = zip(self._consume(total), self._consume(step.a), strict=True)
        return [self._block.multiply(name, vector, lane, start) for start, vector in pairs]

    def _compute(self, step: Step) -> Row:
        operation, a, b = step
        if operation == "mul":
            return [self._scale(vector, b) for vector in self._consume(a)]
        if operation == "add":
            fused = self._fused(a, b, 1) or self._fused(b, a, 1)
        else:
            fused = self._fused(a, b, -1)
        if fused:
            return fused
        pairs = zip(self._consume(a), self._consume(b), strict=True)
        return [self._block.binary(operation, x, y) for x, y in pairs]
