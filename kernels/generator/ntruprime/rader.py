"""transform.h after Hwang's "Pushing the Limit of Vectorized Polynomial Multiplications for NTRU
Prime": products modulo the cyclotomic polynomial of a prime order, in x^(16 * radix).

Truncated Rader splits that modulus, Good–Thomas splits each factor down to x^16 - c, and a twist
makes those x^16 - 1 and x^16 + 1. After a transposition each lane holds one small ring, which
Cooley–Tukey or Bruun halves and Karatsuba multiplies in.
"""

from generator.c_text import initialiser
from generator.model import Impl
from generator.modular import Field
from generator.ntruprime.butterflies import (
    Values,
    cyclic_convolution,
    differences,
    halves,
    karatsuba,
    rader_order,
    scaled,
    sums,
)
from generator.ntruprime.constants import fold_limit
from generator.ntruprime.lanes import ZERO, Program, Value
from generator.ntruprime.splitting import Split
from generator.ntruprime.transform import IN_PLACE, Transform, require_room

BLOCK = 16
LANE_COUNTS = {"c": 1, "avx2": 16}


def cyclic_product(program: Program, a: Values, b: Values) -> list[Value]:
    """2ab / R modulo x^16 - 1, through x^8 - 1 and x^8 + 1."""
    plus, minus = (
        fold(program, *halves(karatsuba(program, *(fold(program, *halves(x)) for x in (a, b)))))
        for fold in (sums, differences)
    )
    return sums(program, plus, minus) + differences(program, plus, minus)


def _bruun_remainders(program: Program, a: Values, root_2: int) -> list[list[Value]]:
    """Modulo z^2 + sz + 1 for s = root_2 and its negative. z is x^4, and z^3 is z + s."""
    (a0, a1), (a2, a3) = map(halves, halves(a))
    shared = differences(program, a0, a2) + sums(program, a1, a3)
    signed = scaled(program, a3, root_2) + scaled(program, a2, -root_2)
    return [sums(program, shared, signed), differences(program, shared, signed)]


def _bruun_reduce(program: Program, a: Values, s: int) -> list[Value]:
    (a0, a1), (a2, a3) = map(halves, halves(a))
    low = sums(program, differences(program, a0, a2), scaled(program, a3, s))
    return low + sums(program, sums(program, a1, a3), scaled(program, a2, -s))


def negacyclic_product(program: Program, a: Values, b: Values) -> list[Value]:
    """2ab / R modulo x^16 + 1, through Bruun's factors x^8 ± √2 x^4 + 1."""
    root_2 = program.field.square_root(2)
    operands = zip(*(_bruun_remainders(program, x, root_2) for x in (a, b)), strict=True)
    plus, minus = (
        _bruun_reduce(program, karatsuba(program, x, y), s)
        for (x, y), s in zip(operands, (root_2, -root_2), strict=True)
    )
    sum0, sum1 = halves(sums(program, plus, minus))
    gap0, gap1 = halves(differences(program, plus, minus))
    c2 = scaled(program, gap1, -program.field.inverse(root_2))
    c3 = scaled(program, gap0, program.field.inverse(root_2))
    return sums(program, sum0, c2) + differences(program, sum1, c3) + c2 + c3


class RaderPlan:
    def __init__(self, impl: Impl, prime: int, radix: int) -> None:
        self.field = field = Field(impl.scheme.q)
        self.n, self.width, self.order = impl.scheme.n, radix * BLOCK, rader_order(prime)
        self.size = len(self.order) * self.width
        require_room(impl, self.size)
        # Both the kernel of Rader's convolution and the constants of the factors that it gives.
        self.points = [pow(field.root_of_unity(prime), e, field.q) for e in self.order]
        self.split = Split(field, self.points, radix, BLOCK)
        self.twists = [self._twist(c) for c in self.split.children]
        lanes = LANE_COUNTS[impl.isa]
        self.rings = -(-len(self.twists) // 2 // lanes) * lanes
        self.transform = Transform(impl.isa, 2 * self.rings * BLOCK)

    def _twist(self, constant: int) -> int:
        """t with t^16 = ±constant, whichever is a square."""
        root = constant if self.field.is_square(constant) else -constant
        for _ in range(BLOCK.bit_length() - 1):
            root = self.field.square_root(root)
        return root

    def _twist_table(self, child: int, direction: int) -> list[list[int]]:
        twists = self.twists[child :: self.split.radix]
        return [[pow(t, direction * i, self.field.q) for i in range(BLOCK)] for t in twists]

    def _rader_addresses(self) -> tuple[list[int], list[int]]:
        """Where the convolution's inputs and outputs lie. It multiplies by x^width on the way."""
        count = len(self.order)
        inputs = [(self.order[-m] - 1) * self.width for m in range(count)]
        return inputs, [k * self.width for k in range(count)]

    def _ring_order(self) -> list[int]:
        """The cyclic blocks, then the negacyclic. Spare lanes repeat the last block."""
        order = []
        for cyclic in (True, False):
            kind = [
                i for i, c in enumerate(self.split.children) if self.field.is_square(c) == cyclic
            ]
            order += kind + kind[-1:] * (self.rings - len(kind))
        return order

    def _forward(self) -> int:
        transform, (inputs, outputs) = self.transform, self._rader_addresses()
        rader = Program(self.field, "truncated_rader", self.width)
        half = self.field.q // 2
        blocks = [rader.load(f"a + {at}", half) if at < self.n else ZERO for at in inputs]
        for at, value in zip(outputs, cyclic_convolution(rader, self.points, blocks), strict=True):
            rader.store(f"a + {at}", value)

        split = self.split.program("good_thomas")
        blocks = [split.load(at, rader.stored_bound) for at in self.split.addresses("a")]
        residues = self.split.forward(split, blocks)
        for child, address in enumerate(self.split.addresses("blocks")):
            split.store(address, split.twist(residues[child], self._twist_table(child, 1)))

        transform.declarations += [
            f'#include "ntruprime/{transform.isa}/transpose.h"',
            f"static const uint8_t ring_order[] = {initialiser(self._ring_order())};",
        ]
        transform.forward += [
            f"RB_ALIGNED int16_t blocks[{self.size}];",
            transform.stage(rader, IN_PLACE, "a"),
            transform.stage(split, "int16_t *restrict blocks, const int16_t *a", "blocks, a"),
            f"blocks_to_lanes(a, blocks, ring_order, {2 * self.rings});",
        ]
        return split.stored_bound

    def _products(self, bound: int) -> int:
        stored = []
        for kind, product in enumerate((cyclic_product, negacyclic_product)):
            program = Program(self.field, product.__name__, self.rings)
            offsets = [(2 * k + kind) * self.rings for k in range(BLOCK)]
            a, b = ([program.load(f"{x} + {at}", bound) for at in offsets] for x in "ab")
            for at, value in zip(offsets, product(program, a, b), strict=True):
                program.store(f"a + {at}", value)
            parameters = "int16_t *restrict a, const int16_t *b"
            self.transform.product.append(self.transform.stage(program, parameters, "a, b"))
            stored.append(program.stored_bound)
        return max(stored)

    def _inverse(self, bound: int) -> None:
        field, transform, (outputs, inputs) = self.field, self.transform, self._rader_addresses()
        join = self.split.program("inverse_good_thomas")
        residues = [
            join.twist(join.load(at, bound), self._twist_table(child, -1))
            for child, at in enumerate(self.split.addresses("blocks"))
        ]
        # Both operands were multiplied by x^width, and the inverse takes that back only once.
        scales = [field.radix * field.inverse(2 * self.split.radix * c) for c in self.points]
        blocks = self.split.inverse(join, residues, scales)
        for address, value in zip(self.split.addresses("a"), blocks, strict=True):
            join.store(address, value)

        count = len(self.points)
        circulant = [[self.points[k - m] for m in range(count)] for k in range(count)]
        kernel = [row[0] for row in field.invert_matrix(circulant)]
        rader = Program(field, "inverse_truncated_rader", self.width)
        blocks = [rader.load(f"a + {at}", join.stored_bound) for at in inputs]
        for at, value in zip(outputs, cyclic_convolution(rader, kernel, blocks), strict=True):
            rader.store(f"a + {at}", value, fold_limit(field.q))

        transform.product += [
            f"RB_ALIGNED int16_t blocks[{self.size}];",
            f"lanes_to_blocks(blocks, a, ring_order, {2 * self.rings});",
            transform.stage(join, "int16_t *restrict a, const int16_t *blocks", "a, blocks"),
            transform.stage(rader, IN_PLACE, "a"),
        ]

    def files(self) -> dict[str, str]:
        self._inverse(self._products(self._forward()))
        return self.transform.files()


def generate(impl: Impl, prime: int, radix: int) -> dict[str, str]:
    return RaderPlan(impl, prime, radix).files()
