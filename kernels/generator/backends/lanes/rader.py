"""transform.h after Hwang's "Pushing the Limit of Vectorized Polynomial Multiplications for NTRU
Prime": products modulo the cyclotomic polynomial of a prime order, in x^(16 * radix).

Truncated Rader splits that modulus, Good–Thomas splits each factor down to x^16 - c, and a twist
makes those x^16 - 1 and x^16 + 1. After a transposition each lane holds one small ring, which
Cooley–Tukey or Bruun halves and Karatsuba multiplies in.
"""

from generator.backends.c_text import initialiser
from generator.backends.lanes.program import ZERO, Program
from generator.backends.lanes.rows import Rows
from generator.backends.lanes.transform import IN_PLACE, Transform, require_room
from generator.math.centring import fold_limit
from generator.math.modular import Field
from generator.math.roots import rader_order
from generator.methods.butterflies import cyclic_convolution
from generator.methods.small_products import cyclic_product, negacyclic_product
from generator.methods.splitting import Split
from generator.model import Impl

BLOCK = 16
LANE_COUNTS = {"c": 1, "avx2": 16}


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

        split = Rows(self.split, "good_thomas")
        blocks = split.load_rows("a", rader.stored_bound)
        residues = self.split.forward(split, blocks)
        for child, address in enumerate(split.addresses("blocks")):
            split.store(address, split.twist(residues[child], self._twist_table(child, 1)))

        transform.declarations += [
            f'#include "ntruprime/{transform.isa}/transpose.h"',
            f"static const uint8_t ring_order[] = {initialiser(self._ring_order())};",
        ]
        transform.forward += [
            f"RB_ALIGNED int16_t blocks[{self.size}];",
            transform.stage(
                rader, f"Truncated Rader: row j is modulo x^{self.width} - c_j.", IN_PLACE, "a"
            ),
            transform.stage(
                split,
                "Good-Thomas, and the twists that make each block modulo x^16 +- 1.",
                "int16_t *restrict blocks, const int16_t *a",
                "blocks, a",
            ),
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
            about = f"{product.__doc__} Each lane is one ring."
            parameters = "int16_t *restrict a, const int16_t *b"
            self.transform.product.append(self.transform.stage(program, about, parameters, "a, b"))
            stored.append(program.stored_bound)
        return max(stored)

    def _inverse(self, bound: int) -> None:
        field, transform, (outputs, inputs) = self.field, self.transform, self._rader_addresses()
        join = Rows(self.split, "inverse_good_thomas")
        residues = [
            join.twist(join.load(at, bound), self._twist_table(child, -1))
            for child, at in enumerate(join.addresses("blocks"))
        ]
        # Both operands were multiplied by x^width, and the inverse takes that back only once.
        scales = [field.radix * field.inverse(2 * self.split.radix * c) for c in self.points]
        join.store_rows("a", self.split.inverse(join, residues, scales))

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
            transform.stage(
                join,
                "Undoes the twists and Good-Thomas.",
                "int16_t *restrict a, const int16_t *blocks",
                "a, blocks",
            ),
            transform.stage(rader, "Undoes the truncated Rader transform.", IN_PLACE, "a"),
        ]

    def files(self) -> dict[str, str]:
        self._inverse(self._products(self._forward()))
        return self.transform.files()


def generate(impl: Impl, prime: int, radix: int) -> dict[str, str]:
    return RaderPlan(impl, prime, radix).files()
