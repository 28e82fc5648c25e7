"""A transform for any NTRU Prime modulus: Toom–Cook over cosets of the sixth roots of unity.

A polynomial of k pieces of 96 coefficients is evaluated at x^96 = r^6 for 2k values of r. They come
in pairs r and 1/r, which share their products once the pieces are split into a symmetric and an
antisymmetric part. Every q is 1 modulo 6, so a transform of size 6 then leaves blocks modulo
x^16 - root. ntruprime/x86/blocks.h multiplies a block of `pairs` by a `window`.
"""

from collections.abc import Sequence

from generator.backends.c_text import function, header, source
from generator.backends.lanes.program import Program, Value, shrunk_bound
from generator.backends.lanes.rows import RowPairs, Rows
from generator.math.bounds import montgomery_bound
from generator.math.centring import fold_limit
from generator.math.modular import Field
from generator.methods.splitting import Split
from generator.model import Impl, PlanError

BLOCK = 16
RADIX = 6
PIECE = RADIX * BLOCK
COPYING = "int16_t *out, const int16_t *in"


class CosetPlan:
    """The stages use the widest vectors, unlike their callers, so they get a file of their own."""

    def __init__(self, field: Field, pieces: int, stem: str, isa: str) -> None:
        self.rows = RowPairs if isa == "avx512" else Rows
        self.field, self.pieces, self.stem = field, pieces, stem
        # Square roots of the points, since pieces are counted from their middle in half steps.
        self.half_points = [pow(field.generator, 3 * (j + 1), field.q) for j in range(pieces)]
        points = [pow(d, e, field.q) for d in self.half_points for e in (2, -2)]
        if len(set(points)) < len(points):
            raise PlanError(f"there are too few sixth powers modulo {field.q} for {pieces} pieces")
        self.split = Split(field, points, RADIX, BLOCK)
        self.declarations: list[str] = []
        self.stages: list[str] = []

    def _weights(self, pieces: int, sign: int) -> list[list[int]]:
        """Twice the share of piece i ± its mirror image in the value at each point."""
        q, exponents = self.field.q, range(pieces - 1, -1, -2)
        return [
            [pow(d, -e, q) + sign * pow(d, e, q) if e else 1 + sign for e in exponents]
            for d in self.half_points
        ]

    def _stage(self, program: Program, about: str, arguments: str) -> str:
        self.stages.append(program.function(about, COPYING, exported=True))
        self.declarations += [
            f"#define {program.name} RB_NAME({self.stem}_{program.name})",
            f"void {program.name}({COPYING});",
        ]
        return f"{program.name}({arguments});"

    def _evaluate(self, name: str, bound: int) -> Program:
        """Twice the value at c, over the power of c that centres the exponents on 0."""
        program = Program(self.field, f"{name}_evaluate", PIECE)
        pieces = [program.load(f"in + {k * PIECE}", bound) for k in range(self.pieces)]
        mirrored = list(zip(pieces[: self.pieces // 2], reversed(pieces), strict=False))
        middle = pieces[self.pieces // 2 : (self.pieces + 1) // 2]
        symmetric = [program.add(a, b) for a, b in mirrored] + middle
        evens = [program.dot(symmetric, row) for row in self._weights(self.pieces, 1)]
        antisymmetric = [program.sub(a, b) for a, b in mirrored]
        for j, row in enumerate(self._weights(self.pieces, -1)):
            odd = program.dot(antisymmetric, row[: len(mirrored)])
            program.store(f"out + {2 * j * PIECE}", program.add(evens[j], odd))
            program.store(f"out + {(2 * j + 1) * PIECE}", program.sub(evens[j], odd))
        return program

    def _store_windows(self, program: Rows, residues: Sequence[Value]) -> None:
        for k, residue in enumerate(residues):
            wrapped = program.scale(residue, *self.split.children[k::RADIX])
            program.store_window("out", k, wrapped, residue, shrunk_bound(self.field.q))

    def _store_pairs(self, program: Rows, residues: Sequence[Value]) -> None:
        swapped = [program.permuted("lanes_swap_pairs", program.shrink(x)) for x in residues]
        program.store_vectors("out", swapped)

    def forward(self, name: str, bound: int, windows: bool) -> int:
        """Declares name(out, in) for coefficients up to `bound`, and returns its output's bound.

        `in` may be the start of `out`.
        """
        evaluate = self._evaluate(name, bound)
        split = self.rows(self.split, f"{name}_split")
        blocks = split.load_rows("in", evaluate.stored_bound)
        store = self._store_windows if windows else self._store_pairs
        store(split, self.split.forward(split, blocks))
        form = "windows: times the root, then as they are" if windows else "exchanged pairs"
        # Every stage loads before it stores, and row j's windows end where row j of these does at
        # the latest. So no other room is needed, and all stack that is used has to be wiped.
        values = f"out + {2 * self.pieces * PIECE}" if windows else "out"
        statements = [
            self._stage(
                evaluate,
                f"Evaluates {self.pieces} pieces at each point c: row j is modulo x^96 - c_j.",
                f"{values}, in",
            ),
            self._stage(
                split,
                f"Splits each row into six blocks modulo x^16 - root, stored as {form}.",
                f"out, {values}",
            ),
        ]
        self.declarations.append(function(f"{name}({COPYING})", statements))
        return split.stored_bound

    def inverse(self, name: str, sum_bound: int, limit: int) -> None:
        """Declares name(out, in) for block products whose 32-bit sums were up to `sum_bound`."""
        field, count = self.field, 2 * self.pieces
        join = self.rows(self.split, f"{name}_join")
        residues = join.load_vectors("in", montgomery_bound(field, sum_bound))
        # The operands' exponents were centred half a step lower than the product's must be.
        scales = [pow(d, e, field.q) for d in self.half_points for e in (-1, 1)]
        join.store_rows("out", self.split.inverse(join, residues, scales))

        program = Program(field, f"{name}_interpolate", PIECE)
        values = [program.load(f"in + {k * PIECE}", join.stored_bound) for k in range(count)]
        mates = list(zip(values[::2], values[1::2], strict=True))
        # Each operand was doubled, and so is each piece by the sum or difference below.
        scale = field.radix * field.inverse(8 * RADIX)
        even_rows, odd_rows = (
            [[scale * c for c in row] for row in field.invert_matrix(self._weights(count, sign))]
            for sign in (1, -1)
        )
        sums = [program.add(a, b) for a, b in mates]
        evens = [program.dot(sums, row) for row in even_rows]
        differences = [program.sub(a, b) for a, b in mates]
        for k, row in enumerate(odd_rows):
            odd = program.dot(differences, row)
            program.store(f"out + {k * PIECE}", program.add(evens[k], odd), limit)
            program.store(f"out + {(count - 1 - k) * PIECE}", program.sub(evens[k], odd), limit)
        statements = [
            self._stage(join, "Joins the six blocks of each row again.", "out, in"),
            self._stage(
                program, f"Interpolates the product's {count} pieces from the rows.", "out, out"
            ),
        ]
        self.declarations.append(function(f"{name}({COPYING})", statements))

    def files(self) -> dict[str, str]:
        defines = {"COSET_OPERAND": self.pieces * PIECE, "COSET_PRODUCT": 2 * self.pieces * PIECE}
        lanes, name = '#include "ntruprime/x86/lanes.h"', f"{self.stem}_transform.h"
        names = [line for line in self.declarations if line.startswith("#define")]
        stages = source(['#include "x86/vector.h"', lanes, *names], self.stages)
        return header(name, defines, lanes, *self.declarations) | {f"{self.stem}_stages.c": stages}


def generate(impl: Impl) -> dict[str, str]:
    field = Field(impl.scheme.q)
    plan = CosetPlan(field, -(-impl.scheme.n // PIECE), "coset", impl.isa)
    pairs = plan.forward("to_pairs", field.q // 2, windows=False)
    windows = max(
        plan.forward("to_windows", field.q // 2, windows=True),
        plan.forward("ternary_to_windows", 1, windows=True),
    )
    plan.inverse("from_products", BLOCK * pairs * windows, fold_limit(field.q))
    return plan.files()
