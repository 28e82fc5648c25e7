"""Exact arithmetic modulo an odd prime, and the constants of Montgomery multiplication."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from math import isqrt

from generator.model import PlanError

Matrix = list[list[int]]


def prime_factors(number: int) -> list[int]:
    """With multiplicity, ascending."""
    factors, divisor = [], 2
    while divisor * divisor <= number:
        if number % divisor:
            divisor += 1
        else:
            factors.append(divisor)
            number //= divisor
    return factors + [number] * (number > 1)


def is_prime(number: int) -> bool:
    return prime_factors(number) == [number]


def ntt_prime(order: int, above: int) -> int:
    """The least prime above `above` that has roots of unity of this order."""
    candidates = count(-(-above // order) * order + 1, order)
    return next(filter(is_prime, candidates))


def square_plus_one_primes(order: int, above: int) -> Iterator[int]:
    """Such primes of the form i^2 + 1, whose square root of -1 is small, in ascending order."""
    candidates = (i * i + 1 for i in count(isqrt(above) + 1) if i * i % order == 0)
    return filter(is_prime, candidates)


def centre(value: int, modulus: int) -> int:
    """The residue in [-modulus/2, modulus/2)."""
    return (value + modulus // 2) % modulus - modulus // 2


@dataclass(frozen=True)
class Field:
    """The integers modulo q, held in signed lanes of `bits` bits. R is 2^bits."""

    q: int
    bits: int = 16

    def __post_init__(self) -> None:
        if self.q == 2 or not is_prime(self.q):
            raise PlanError(f"{self.q} is not an odd prime")
        if self.q > self.lane_max:
            raise PlanError(f"{self.q} does not fit a signed lane of {self.bits} bits")

    @property
    def radix(self) -> int:
        return 1 << self.bits

    @property
    def lane_max(self) -> int:
        return self.radix // 2 - 1

    @property
    def q_inverse(self) -> int:
        """1/q modulo R, signed."""
        return centre(pow(self.q, -1, self.radix), self.radix)

    def centre(self, value: int) -> int:
        return centre(value, self.q)

    def inverse(self, value: int) -> int:
        if value % self.q == 0:
            raise PlanError(f"{value} has no inverse modulo {self.q}")
        return pow(value, -1, self.q)

    @cached_property
    def generator(self) -> int:
        """The least primitive root."""
        exponents = [(self.q - 1) // factor for factor in set(prime_factors(self.q - 1))]
        return next(g for g in count(2) if all(pow(g, e, self.q) != 1 for e in exponents))

    def root_of_unity(self, order: int) -> int:
        """A primitive one. Roots agree: that of order ab, to the power a, is that of order b."""
        if (self.q - 1) % order:
            raise PlanError(f"there is no root of unity of order {order} modulo {self.q}")
        return pow(self.generator, (self.q - 1) // order, self.q)

    def is_square(self, value: int) -> bool:
        return pow(value, (self.q - 1) // 2, self.q) == 1

    def square_root(self, value: int) -> int:
        """The root that is itself a square, which is unique when q is 3 modulo 4."""
        if self.q % 4 != 3:
            raise PlanError(f"square roots need a prime that is 3 modulo 4, not {self.q}")
        if not self.is_square(value):
            raise PlanError(f"{value} has no square root modulo {self.q}")
        return pow(value, (self.q + 1) // 4, self.q)

    def montgomery(self, value: int) -> int:
        """value * R, centred: the factor with which a Montgomery product multiplies by value."""
        return self.centre(value * self.radix)

    def companion(self, factor: int) -> int:
        """factor / q modulo R, which saves a Montgomery product one multiplication."""
        return centre(factor * self.q_inverse, self.radix)

    def invert_matrix(self, matrix: Sequence[Sequence[int]]) -> Matrix:
        size = len(matrix)
        rows = [[*row, *(int(i == j) for j in range(size))] for i, row in enumerate(matrix)]
        for column in range(size):
            found = next((i for i in range(column, size) if rows[i][column] % self.q), None)
            if found is None:
                raise PlanError(f"the matrix is singular modulo {self.q}")
            rows[column], rows[found] = rows[found], rows[column]
            scale = self.inverse(rows[column][column])
            pivot = [entry * scale % self.q for entry in rows[column]]
            rows = [
                [(entry - row[column] * p) % self.q for entry, p in zip(row, pivot, strict=True)]
                for row in rows
            ]
            rows[column] = pivot
        return [row[size:] for row in rows]
