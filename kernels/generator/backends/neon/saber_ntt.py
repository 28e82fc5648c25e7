"""Saber's inner products over the integers, by six NTT layers modulo one 32-bit prime.

The layers leave 64 rings x^4 - zeta, one vector each. The secret is stored as the columns of its
64 matrices, so an inner product is only multiply-accumulates by lanes, with one reduction a ring.
"""

from collections.abc import Sequence
from math import isqrt

from generator.backends.neon.asm.block import Block
from generator.backends.neon.asm.ops import ALU, LANES, SHIFT, VECTOR_BYTES, Address, Lane, Value
from generator.backends.neon.asm.routine import Routine, files
from generator.backends.neon.residues import (
    Arithmetic,
    Factor,
    FactorTable,
    Residues,
    barrett_quotient,
)
from generator.math.modular import Field, square_plus_one_primes
from generator.model import Impl

RINGS = 64
RING_TERMS = 4
GROUP = 8  # vectors that three layers relate
GROUP_BYTES = GROUP * VECTOR_BYTES
POLYNOMIAL_BYTES = RINGS * VECTOR_BYTES
PREPARED_HEADER = """#include <stdint.h>
typedef struct {{
    int32_t columns[{words}];
}} saber_prepared;
"""


def choose_prime(largest: int) -> tuple[Field, int]:
    """The least p = i^2 + 1 with roots of order 128 for which one Barrett reduction of any lane
    recovers an integer of size `largest`. So small a square root i of -1 makes the first layer a
    widening multiplication with no reduction. Returns the field and i."""

    def suits(p: int) -> bool:
        field = Field(p, 32)
        return barrett_quotient(field, 1)[1].bound(field.lane_max) < p - largest

    prime = next(filter(suits, square_plus_one_primes(2 * RINGS, 2 * largest)))
    return Field(prime, 32), isqrt(prime)


def _forward(math: Arithmetic, values: list[Residues], tree: Sequence[Factor | None]) -> None:
    """Cooley-Tukey on a group. Node k of the tree has the children 2k + 1 and 2k + 2."""
    for node, factor in enumerate(tree):
        if factor is None:
            continue
        for low, high in _butterflies(node):
            product = math.times(values[high], factor)
            values[low], values[high] = (
                math.add(values[low], product),
                math.sub(values[low], product),
            )


def _backward(math: Arithmetic, values: list[Residues], tree: Sequence[Factor]) -> None:
    """Gentleman-Sande: eight times the inverse of `_forward`, given the inverse factors."""
    for node, factor in reversed(list(enumerate(tree))):
        for low, high in _butterflies(node):
            total = math.add(values[low], values[high])
            values[low], values[high] = (
                total,
                math.times(math.sub(values[low], values[high]), factor),
            )


def _butterflies(node: int) -> list[tuple[int, int]]:
    depth = (node + 1).bit_length() - 1
    size = GROUP >> depth
    first = (node + 1 - (1 << depth)) * size
    return [(low, low + size // 2) for low in range(first, first + size // 2)]


class Products:
    def __init__(self, impl: Impl) -> None:
        scheme = self.scheme = impl.scheme
        self.rank = scheme.constants["SABER_RANK"]
        self.largest = self.rank * scheme.n * (scheme.q - 1) * scheme.small
        self.field, self.i = choose_prime(self.largest)
        p, root = self.field.q, self.field.root_of_unity(2 * RINGS)
        root = root if pow(root, RINGS // 2, p) == self.i else self.field.inverse(root)
        # Node k of the whole tree, counted from 1, is the ring x^size - root^exponents[k].
        exponents = [0, RINGS]
        for node in range(2, 2 * RINGS):
            exponents.append(exponents[node // 2] // 2 + RINGS * (node % 2))
        self.zetas = [pow(root, exponent, p) for exponent in exponents]

    def _twiddles(self, top: int) -> list[int]:
        """For the three layers from this node down."""
        nodes = [(top << depth) + k for depth in range(3) for k in range(1 << depth)]
        return [self.zetas[2 * node] for node in nodes]

    def _routine(self, name: str, parameters: str) -> Routine:
        return Routine(f"saber_ntt_{name}", parameters, lane_bits=32)

    def _public_layer(self, block: Block, x: Value, y: Value) -> list[list[Residues]]:
        """x + iy and iy - x. The secret has the same wrong sign, so products have none."""
        pinned = block.pinned(self.i)
        products = block.add_wide_product(None, y, Lane(pinned.value, 2 * pinned.number))
        bound = (self.scheme.q - 1) * (self.i + 1)
        shapes = ("{} v{{0}}.4s, v{{1}}.4s, v{{2}}.4h", "{}2 v{{0}}.4s, v{{1}}.4s, v{{2}}.8h")
        return [
            [
                Residues(block.emit(text.format(name), ALU, product, x), bound)
                for text, product in zip(shapes, products, strict=True)
            ]
            for name in ("saddw", "ssubw")
        ]

    def _secret_layer(self, block: Block, x: Value, y: Value) -> list[list[Residues]]:
        """Also multiplies by R / 64, which the reduction and the inverse NTT take out again."""
        scale = self.field.radix * self.field.inverse(RINGS)
        halves, bound = [], 0
        for vector, factor in ((y, scale * self.i), (x, scale)):
            centred = self.field.centre(factor)
            texts = ("sxtl v{0}.4s, v{1}.4h", "sxtl2 v{0}.4s, v{1}.8h")
            wide = [block.emit(text, SHIFT, vector) for text in texts]
            halves.append([block.multiply("mul", w, block.pinned(centred)) for w in wide])
            bound += self.scheme.small * abs(centred)
        pairs = list(zip(*halves, strict=True))
        return [[Residues(op(a, b), bound) for a, b in pairs] for op in (block.add, block.sub)]

    def outer_layers(self, name: str, size: int) -> tuple[Routine, int]:
        """The first three layers of a vector whose coefficients have `size` bytes."""
        routine = self._routine(name, f"int32_t *out, const int{8 * size}_t *in")
        out, source = routine.arguments
        row = size * self.scheme.n // GROUP
        first_layer = self._public_layer if size == 2 else self._secret_layer
        with (
            routine.loop(self.rank, {out: POLYNOMIAL_BYTES, source: GROUP * row}),
            routine.loop(GROUP // 2, {out: 2 * VECTOR_BYTES, source: LANES * size}),
        ):
            block = routine.block()
            math = Arithmetic(block, self.field)
            inputs = [block.load_eight(source.plus(row * k), size) for k in range(GROUP)]
            layer = [first_layer(block, x, y) for x, y in zip(inputs, inputs[4:], strict=False)]
            columns = [[pair[side][c] for side in (0, 1) for pair in layer] for c in (0, 1)]
            tree = [None, *(math.factor(zeta, pinned=True) for zeta in self._twiddles(1)[1:])]
            for column in columns:
                _forward(math, column, tree)
            for k, pair in enumerate(zip(*columns, strict=True)):
                block.store(out.plus(GROUP_BYTES * k), [x.value for x in pair])
        reached = max(x.bound for column in columns for x in column)
        routine.about = (
            f"The first three layers of {self.rank} polynomials, modulo {self.field.q}. Sizes "
            f"reach {reached}."
        )
        return routine, reached

    def _inner_layers(
        self, math: Arithmetic, place: Address, bound: int, tree: Sequence[Factor]
    ) -> list[Residues]:
        values = [Residues(value, bound) for value in math.block.load(place, GROUP)]
        _forward(math, values, tree)
        return values

    def columns(self, bound: int) -> tuple[Routine, int]:
        """Finishes the secret's transform, storing matrices by group, polynomial and ring."""
        routine = self._routine("columns", "int32_t *out, const int32_t *in")
        out, source = routine.arguments
        rows = [
            self._twiddles(g) + self.zetas[GROUP * g :][:GROUP] for g in range(GROUP, 2 * GROUP)
        ]
        table = FactorTable(routine, self.field, rows)
        matrices = RING_TERMS * GROUP_BYTES
        steps = {out: self.rank * matrices, source: GROUP_BYTES, table.pointer: table.step}
        with routine.loop(GROUP, steps):
            block = routine.block()
            math, factors = Arithmetic(block, self.field), table.load(block)
            largest = 0
            for j in range(self.rank):
                place = source.plus(POLYNOMIAL_BYTES * j)
                values = self._inner_layers(math, place, bound, factors[: GROUP - 1])
                for ring, (value, zeta) in enumerate(
                    zip(values, factors[GROUP - 1 :], strict=True)
                ):
                    twisted, value = math.times(value, zeta), math.reduce(value)
                    starts = range(LANES, 0, -2)
                    matrix = [block.window(twisted.value, value.value, at) for at in starts]
                    block.store(out.plus(matrices * j + RING_TERMS * VECTOR_BYTES * ring), matrix)
                    largest = max(largest, twisted.bound, value.bound)
        routine.about = (
            "The secret's last three layers. Each ring x^4 - zeta is stored as its matrix's four "
            f"columns, by group, polynomial and ring. Sizes go from {bound} to {largest}."
        )
        return routine, largest

    def accumulate(self, bound: int, column_bound: int) -> tuple[Routine, int]:
        """The inner layers, the products and the inverse layers, into the first polynomial."""
        routine = self._routine("accumulate", "int32_t *vector, const int32_t *columns")
        data, columns = routine.arguments
        forward = [self._twiddles(group) for group in range(GROUP, 2 * GROUP)]
        rows = [[*row, 0, *map(self.field.inverse, row)] for row in forward]
        table = FactorTable(routine, self.field, rows)
        matrices = RING_TERMS * GROUP_BYTES
        steps = {data: GROUP_BYTES, columns: self.rank * matrices, table.pointer: table.step}
        with routine.loop(GROUP, steps):
            block = routine.block()
            math, tree = Arithmetic(block, self.field), table.load(block, range(GROUP - 1))
            places = [data.plus(POLYNOMIAL_BYTES * j) for j in range(self.rank)]
            operands = [self._inner_layers(math, place, bound, tree) for place in places]
            sums = []
            for ring in range(GROUP):
                wide, terms = None, []
                for j, operand in enumerate(operands):
                    place = columns.plus(matrices * j + RING_TERMS * VECTOR_BYTES * ring)
                    for k, column in enumerate(block.load(place, RING_TERMS)):
                        wide = block.add_wide_product(
                            wide, column, Lane(operand[ring].value, k, 32)
                        )
                        terms.append((operand[ring], column_bound))
                assert wide
                sums.append(math.narrow(wide, terms))
            _backward(math, sums, table.load(block, range(GROUP, 2 * GROUP - 1)))
            sums = [math.at_most(x, self.field.lane_max // GROUP) for x in sums]
            block.store(data, [x.value for x in sums])
        reached = max(x.bound for x in sums)
        routine.about = (
            "The last three layers, each ring's sum of products with the secret's columns, and "
            f"three layers back, into the first polynomial. Sizes are up to {bound} in, and "
            f"{reached} out."
        )
        return routine, reached

    def finish(self, bound: int) -> Routine:
        """The outer inverse layers, then the exact integers modulo q."""
        routine = self._routine("finish", "int16_t *out, const int32_t *in")
        routine.about = (
            f"Three more layers back from sizes up to {bound}; then the integers, at most "
            f"{self.largest}, modulo q."
        )
        out, source = routine.arguments
        with routine.loop(GROUP // 2, {out: VECTOR_BYTES, source: 2 * VECTOR_BYTES}):
            block = routine.block()
            math = Arithmetic(block, self.field)
            tree = [math.factor(self.field.inverse(z), pinned=True) for z in self._twiddles(1)]
            pairs = [block.load(source.plus(GROUP_BYTES * k), 2) for k in range(GROUP)]
            columns = [[Residues(pair[c], bound) for pair in pairs] for c in (0, 1)]
            for column in columns:
                _backward(math, column, tree)
            for k, pair in enumerate(zip(*columns, strict=True)):
                low, high = (math.at_most(x, self.field.q - self.largest - 1).value for x in pair)
                narrow = block.keep_below(block.binary("uzp1", low, high, "8h"), self.scheme.q)
                block.store(out.plus(2 * self.scheme.n // GROUP * k), [narrow])
        return routine


def generate(impl: Impl) -> dict[str, str]:
    products = Products(impl)
    public, public_bound = products.outer_layers("public", size=2)
    secret, secret_bound = products.outer_layers("secret", size=1)
    columns, column_bound = products.columns(secret_bound)
    accumulate, bound = products.accumulate(public_bound, column_bound)
    routines = [public, secret, columns, accumulate, products.finish(bound)]
    header = PREPARED_HEADER.format(words=products.rank * RINGS * RING_TERMS**2)
    return files("saber_ntt", routines, {}) | {"saber_prepared.h": header}
