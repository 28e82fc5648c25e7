"""One level of a transform: each factor x^(radix * width) - c becomes `radix` factors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from generator.model import PlanError
from generator.modular import Field
from generator.ntruprime.butterflies import Values, dft
from generator.ntruprime.lanes import Program, Value


@dataclass(frozen=True)
class Split:
    field: Field
    constants: Sequence[int]  # c for each row
    radix: int
    width: int

    @cached_property
    def roots(self) -> list[int]:
        """One radix-th root of each c."""
        q = self.field.q
        root_of = {pow(r, self.radix, q): r for r in range(q - 1, 0, -1)}
        if missing := [c for c in self.constants if c % q not in root_of]:
            raise PlanError(f"{missing[0]} has no root of degree {self.radix} modulo {q}")
        return [root_of[c % q] for c in self.constants]

    @property
    def children(self) -> list[int]:
        """The constant of each new factor, in the order in which they lie in memory."""
        unity, q = self.field.root_of_unity(self.radix), self.field.q
        return [r * pow(unity, k, q) % q for r in self.roots for k in range(self.radix)]

    def program(self, name: str) -> Program:
        return Program(self.field, name, self.width, len(self.constants))

    def addresses(self, array: str) -> list[str]:
        row = f"{array} + {self.radix * self.width} * row"
        return [f"{row} + {k * self.width}" for k in range(self.radix)]

    def forward(self, program: Program, blocks: Values) -> list[Value]:
        twisted = [
            program.scale(block, *(pow(r, k, self.field.q) for r in self.roots))
            for k, block in enumerate(blocks)
        ]
        return dft(program, twisted, self.field.root_of_unity(self.radix))

    def inverse(self, program: Program, residues: Values, scales: Sequence[int]) -> list[Value]:
        """Undoes `forward`, but for a factor of `radix` times the row's scale."""
        blocks = dft(program, residues, self.field.inverse(self.field.root_of_unity(self.radix)))
        rows = list(zip(self.roots, scales, strict=True))
        return [
            program.scale(block, *(scale * pow(r, -k, self.field.q) for r, scale in rows))
            for k, block in enumerate(blocks)
        ]
