"""Straight-line programs on 16-bit lanes modulo q that prove their own bounds.

Every value carries the largest size that it can have. A sum that could overflow has an operand
reduced first, and a program that cannot be made to fit is refused. The text calls the functions
of a `lanes.h`, so one program serves as scalar C and as vector code.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from generator.c_text import initialiser
from generator.model import PlanError
from generator.modular import Field


@dataclass(frozen=True)
class Value:
    name: str
    bound: int
    sign: int = 1  # the value is sign * name: negation waits for the next operation

    def __neg__(self) -> "Value":
        return replace(self, sign=-self.sign)


ZERO = Value("lanes_zero()", 0)


@cache
def shrunk_bound(q: int) -> int:
    """The largest size of x - q * round(x * round(2^15 / q) / 2^15) for 16-bit x."""
    reciprocal = round((1 << 15) / q)
    drift = abs(reciprocal * q - (1 << 15))
    return q // 2 + drift + 1


def reduced_sum_bound(field: Field, bound: int) -> int:
    """The size of a 32-bit sum of products once it is divided by R."""
    reduced = field.montgomery_bound(bound)
    if reduced > field.lane_max:
        raise PlanError(f"a sum of products can reach {bound}, which overflows its lane")
    return reduced


class Program:
    """The body of a loop over `rows` values of `row`, and over `i` from 0 to `width`."""

    def __init__(self, field: Field, name: str, width: int, rows: int = 1) -> None:
        self.field, self.name, self.width, self.rows = field, name, width, rows
        self.stored_bound = 0
        self._lines: list[str] = []
        self._constants: dict[tuple[tuple[int, int], ...], int] = {}
        self._twists: list[list[list[int]]] = []
        self._shrunk: dict[str, Value] = {}
        self._interleaved: dict[tuple[str, str], str] = {}

    def _declare(self, expression: str, kind: str = "lanes") -> str:
        name = f"t{len(self._lines)}"
        self._lines.append(f"{kind} {name} = {expression};")
        return name

    def compute(self, expression: str, bound: int, sign: int = 1) -> Value:
        if bound > self.field.lane_max:
            raise PlanError(f"{self.name}: {expression} can reach {bound} and overflow its lane")
        return Value(self._declare(expression), bound, sign)

    def _constant(self, even: Sequence[int], odd: Sequence[int] | None = None) -> str:
        """One pair of lanes for each row, repeated across the vector."""
        pairs = tuple(zip(even, odd or even, strict=True)) * (self.rows // len(even))
        return f"lanes_repeat(k + {2 * self._constants.setdefault(pairs, len(self._constants))})"

    def load(self, address: str, bound: int) -> Value:
        return self.compute(f"lanes_load({address} + i)", bound)

    def store(self, address: str, value: Value, limit: int | None = None) -> None:
        value = self.positive(self.within(value, limit or self.field.lane_max))
        self.stored_bound = max(self.stored_bound, value.bound)
        self._lines.append(f"lanes_store({address} + i, {value.name});")

    def positive(self, value: Value) -> Value:
        if value.sign > 0:
            return value
        return self.compute(f"lanes_sub({ZERO.name}, {value.name})", value.bound)

    def _best(self, value: Value) -> Value:
        return replace(self._shrunk.get(value.name, value), sign=value.sign)

    def shrink(self, value: Value) -> Value:
        bound = shrunk_bound(self.field.q)
        if value.bound > bound and value.name not in self._shrunk:
            reciprocal = self._constant([round((1 << 15) / self.field.q)])
            self._shrunk[value.name] = self.compute(
                f"lanes_shrink({value.name}, {reciprocal}, q)", bound
            )
        return self._best(value)

    def within(self, value: Value, limit: int) -> Value:
        value = self.shrink(value) if value.bound > limit else value
        if value.bound > limit:
            raise PlanError(f"{self.name}: no reduction brings {value.bound} down to {limit}")
        return value

    def add(self, a: Value, b: Value) -> Value:
        if not (a.bound and b.bound):
            return a if a.bound else b if b.bound else ZERO
        a, b = self._best(a), self._best(b)
        for _ in range(2):
            if a.bound + b.bound > self.field.lane_max:
                a, b = (self.shrink(a), b) if a.bound > b.bound else (a, self.shrink(b))
        a, b = (a, b) if a.sign > 0 else (b, a)
        operation = "add" if a.sign == b.sign else "sub"
        return self.compute(f"lanes_{operation}({a.name}, {b.name})", a.bound + b.bound, a.sign)

    def sub(self, a: Value, b: Value) -> Value:
        return self.add(a, -b)

    def total(self, values: Sequence[Value]) -> Value:
        if len(values) == 1:
            return values[0]
        half = len(values) // 2
        return self.add(self.total(values[:half]), self.total(values[half:]))

    def _montgomery(self, value: Value, factor: str, companion: str, size: int) -> Value:
        bound = self.field.montgomery_bound(value.bound * size)
        return self.compute(f"lanes_montgomery({value.name}, {factor}, {companion}, q)", bound)

    def scale(self, value: Value, *by_row: int) -> Value:
        """The product with one constant, or with one for each row."""
        distinct = {self.field.centre(constant) for constant in by_row}
        if not value.bound or distinct == {0}:
            return ZERO
        if distinct in ({1}, {-1}):
            return value if distinct == {1} else -value
        factors = [self.field.montgomery(value.sign * constant) for constant in by_row]
        companions = [self.field.companion(factor) for factor in factors]
        size = max(map(abs, factors))
        return self._montgomery(value, self._constant(factors), self._constant(companions), size)

    def twist(self, value: Value, by_row_and_lane: Sequence[Sequence[int]]) -> Value:
        factors = [[self.field.montgomery(value.sign * c) for c in row] for row in by_row_and_lane]
        self._twists += [factors, [[self.field.companion(f) for f in row] for row in factors]]
        factor, companion = (
            f"lanes_load({self.name}_twists[{len(self._twists) - back}][row] + i)"
            for back in (2, 1)
        )
        return self._montgomery(value, factor, companion, self.field.q // 2)

    def multiply(self, a: Value, b: Value) -> Value:
        """ab / R. Operands are reduced when that is cheaper than reducing sums of products."""
        a, b = sorted((self._best(a), self._best(b)), key=lambda value: value.bound)
        if a.bound * b.bound > self.field.q * self.field.radix:
            b = self.shrink(b)
        companion = f"lanes_low_product({b.name}, {self._constant([self.field.q_inverse])})"
        return replace(self._montgomery(a, b.name, companion, b.bound), sign=a.sign * b.sign)

    def dot(self, values: Sequence[Value], constants: Sequence[int]) -> Value:
        """The sum of products. With several large values it needs widening multiplication."""
        terms = [(v, c * v.sign) for v, c in zip(values, constants, strict=True) if v.bound]
        if all(v.bound * (self.field.q // 2) <= self.field.lane_max for v, _ in terms):
            return self.total([self._exact(v, self.field.centre(c)) for v, c in terms])
        if len(terms) == 1:
            return self.scale(Value(terms[0][0].name, terms[0][0].bound), terms[0][1])
        factors = [(v, self.field.montgomery(c)) for v, c in terms] + [(ZERO, 0)] * (len(terms) % 2)
        wide = ""
        for (a, a_factor), (b, b_factor) in zip(factors[::2], factors[1::2], strict=True):
            if (a.name, b.name) not in self._interleaved:
                both = self._declare(f"wide_interleave({a.name}, {b.name})", "wide_lanes")
                self._interleaved[a.name, b.name] = both
            operands = (
                f"{self._interleaved[a.name, b.name]}, {self._constant([a_factor], [b_factor])}"
            )
            call = f"wide_accumulate({wide}, {operands})" if wide else f"wide_product({operands})"
            wide = self._declare(call, "wide_lanes")
        bound = reduced_sum_bound(self.field, sum(v.bound * abs(f) for v, f in factors))
        q_inverse = self._constant([self.field.q_inverse])
        return self.compute(f"wide_divide_by_r({wide}, {q_inverse}, q)", bound)

    def _exact(self, value: Value, factor: int) -> Value:
        if factor == 1:
            return Value(value.name, value.bound)
        product = f"lanes_low_product({value.name}, {self._constant([factor])})"
        return self.compute(product, value.bound * abs(factor))

    def function(self, parameters: str) -> str:
        q = self._constant([self.field.q])
        by_row = [[n for pairs in self._constants for n in pairs[row]] for row in range(self.rows)]
        table = "static const RB_ALIGNED int16_t"
        lines = [f"{table} {self.name}_constants[][{len(by_row[0])}] = {initialiser(by_row)};"]
        if self._twists:
            shape = f"[][{self.rows}][{self.width}]"
            lines.append(f"{table} {self.name}_twists{shape} = {initialiser(self._twists)};")
        lines += [
            f"__attribute__((unused, noinline)) static void {self.name}({parameters}) {{",
            f"    for (size_t row = 0; row < {self.rows}; row++)",
            f"        for (size_t i = 0; i < {self.width}; i += LANE_COUNT) {{",
            f"            const int16_t *k = lanes_table({self.name}_constants[row]);",
            f"            __attribute__((unused)) lanes q = {q};",
            *(f"            {line}" for line in self._lines),
            "        }",
            "}",
        ]
        return "\n".join(lines)
