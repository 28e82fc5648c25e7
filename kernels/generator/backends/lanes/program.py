"""Straight-line programs on 16-bit lanes modulo q.

The text calls the functions of a `lanes.h`, so one program serves as scalar C and as vector code.
"""

from collections.abc import Sequence
from dataclasses import replace

from generator.backends.c_text import comment, initialiser
from generator.math.bounds import Bounded, LaneProducts, barrett
from generator.math.modular import Field

Value = Bounded[str]
ZERO = Value("lanes_zero()", 0)
ROUNDING_BITS = 15


def shrunk_bound(q: int) -> int:
    """The largest size that lanes_shrink leaves of any lane."""
    return barrett(q, ROUNDING_BITS)[1].bound(1 << ROUNDING_BITS)


class Program(LaneProducts[str]):
    """The body of a loop over `rows` values of `row`, and over `i` from 0 to `width`."""

    zero = ZERO
    rows_at_once = 1

    def __init__(self, field: Field, name: str, width: int, rows: int = 1) -> None:
        self._reciprocal, reduction = barrett(field.q, ROUNDING_BITS)
        super().__init__(field, reduction)
        self.name, self.width, self.rows = name, width, rows
        self.loaded_bound = self.stored_bound = 0
        self._lines: list[str] = []
        self._constants: dict[tuple[tuple[int, int], ...], int] = {}
        self._twists: list[list[list[int]]] = []
        self._interleaved: dict[tuple[str, str], str] = {}

    def _declare(self, expression: str, kind: str = "lanes") -> str:
        name = f"t{len(self._lines)}"
        self._lines.append(f"{kind} {name} = {expression};")
        return name

    def _constant(self, even: Sequence[int], odd: Sequence[int] | None = None) -> str:
        """One pair of lanes for each row, repeated across the vector."""
        pairs = tuple(zip(even, odd or even, strict=True)) * (self.rows // len(even))
        at = 2 * self._constants.setdefault(pairs, len(self._constants))
        return self._repeated(at, by_row=len(set(pairs)) > 1)

    def _repeated(self, at: int, by_row: bool) -> str:
        return f"lanes_repeat(k + {at})"

    def _add(self, a: str, b: str, subtract: bool) -> str:
        return self._declare(f"lanes_{'sub' if subtract else 'add'}({a}, {b})")

    def _reduce(self, x: str) -> str:
        return self._declare(f"lanes_shrink({x}, {self._constant([self._reciprocal])}, q)")

    def load(self, address: str, bound: int) -> Value:
        self.loaded_bound = max(self.loaded_bound, bound)
        return Value(self._declare(f"lanes_load({address} + i)"), bound)

    def _storable(self, value: Value, limit: int | None) -> str:
        if limit and value.bound > limit:
            value = self.at_most(value, limit)
        self.stored_bound = max(self.stored_bound, value.bound)
        return value.value if value.sign > 0 else self._add(ZERO.value, value.value, subtract=True)

    def store(self, address: str, value: Value, limit: int | None = None) -> None:
        name = self._storable(value, limit)
        self._lines.append(f"lanes_store({address} + i, {name});")

    def permuted(self, function: str, value: Value) -> Value:
        return replace(value, value=self._declare(f"{function}({value.value})"))

    def shrink(self, value: Value) -> Value:
        return self.at_most(value, shrunk_bound(self.field.q))

    def add(self, a: Value, b: Value) -> Value:
        if not (a.bound and b.bound):
            return a if a.bound else b if b.bound else ZERO
        return super().add(a, b)

    def _montgomery(self, value: Value, factor: str, companion: str, size: int) -> Value:
        product = self._declare(f"lanes_montgomery({value.value}, {factor}, {companion}, q)")
        return self.montgomery(product, (value, size))

    def scale(self, x: Value, *by_row: int) -> Value:
        distinct = {self.field.centre(constant) for constant in by_row}
        if not x.bound or distinct == {0}:
            return ZERO
        if distinct in ({1}, {-1}):
            return x if distinct == {1} else -x
        factors = [self.field.montgomery(x.sign * constant) for constant in by_row]
        companions = [self.field.companion(factor) for factor in factors]
        size = max(map(abs, factors))
        return self._montgomery(x, self._constant(factors), self._constant(companions), size)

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
        a, b = sorted((self.smallest(a), self.smallest(b)), key=lambda value: value.bound)
        if a.bound * b.bound > self.field.q * self.field.radix:
            b = self.shrink(b)
        companion = f"lanes_low_product({b.value}, {self._constant([self.field.q_inverse])})"
        return replace(self._montgomery(a, b.value, companion, b.bound), sign=a.sign * b.sign)

    def dot(self, values: Sequence[Value], constants: Sequence[int]) -> Value:
        """The sum of products. With several large values it needs widening multiplication."""
        terms = [(v, c * v.sign) for v, c in zip(values, constants, strict=True) if v.bound]
        if all(v.bound * (self.field.q // 2) <= self.field.lane_max for v, _ in terms):
            return self.total([self._exact(v, self.field.centre(c)) for v, c in terms])
        if len(terms) == 1:
            return self.scale(replace(terms[0][0], sign=1), terms[0][1])
        factors = [(v, self.field.montgomery(c)) for v, c in terms] + [(ZERO, 0)] * (len(terms) % 2)
        wide = ""
        for (a, a_factor), (b, b_factor) in zip(factors[::2], factors[1::2], strict=True):
            if (a.value, b.value) not in self._interleaved:
                both = self._declare(f"wide_interleave({a.value}, {b.value})", "wide_lanes")
                self._interleaved[a.value, b.value] = both
            operands = (
                f"{self._interleaved[a.value, b.value]}, {self._constant([a_factor], [b_factor])}"
            )
            call = f"wide_accumulate({wide}, {operands})" if wide else f"wide_product({operands})"
            wide = self._declare(call, "wide_lanes")
        q_inverse = self._constant([self.field.q_inverse])
        return self.montgomery(self._declare(f"wide_divide_by_r({wide}, {q_inverse}, q)"), *factors)

    def _exact(self, value: Value, factor: int) -> Value:
        product = value.value
        if factor != 1:
            product = self._declare(f"lanes_low_product({product}, {self._constant([factor])})")
        return self.exact(product, (value, factor))

    def function(self, about: str, parameters: str, exported: bool = False) -> str:
        q = self._constant([self.field.q])
        by_row = [[n for pairs in self._constants for n in pairs[row]] for row in range(self.rows)]
        table = "static const RB_ALIGNED int16_t"
        lines = [f"{table} {self.name}_constants[][{len(by_row[0])}] = {initialiser(by_row)};"]
        if self._twists:
            shape = f"[][{self.rows}][{self.width}]"
            lines.append(f"{table} {self.name}_twists{shape} = {initialiser(self._twists)};")
        linkage = "" if exported else "__attribute__((unused, noinline)) static "
        loop = f"Modulo {self.field.q}, on {self.rows} x {self.width} lanes."
        sizes = f"It reads sizes up to {self.loaded_bound}, and writes up to {self.stored_bound}."
        step = "row++" if self.rows_at_once == 1 else f"row += {self.rows_at_once}"
        lines += [
            comment(f"{about} {loop} {sizes}"),
            f"{linkage}void {self.name}({parameters}) {{",
            f"    for (size_t row = 0; row < {self.rows}; {step})",
            f"        for (size_t i = 0; i < {self.width}; i += LANE_COUNT) {{",
            f"            const int16_t *k = lanes_table({self.name}_constants[row]);",
            f"            __attribute__((unused)) lanes q = {q};",
            *(f"            {line}" for line in self._lines),
            "        }",
            "}",
        ]
        return "\n".join(lines)
