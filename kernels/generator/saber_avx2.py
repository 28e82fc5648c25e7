"""The tables and overflow proof of saber/avx2/ntt.c."""

from collections.abc import Callable, Sequence
from functools import cached_property

from generator.c_text import header, initialiser
from generator.model import Impl, PlanError, Scheme
from generator.modular import Field
from generator.portable_ntt import butterfly_roots

HALF_LANES = 8
LAYERS = 6
BLOCKS = 2**LAYERS
BASE = 4
ROUNDING_ONE = 1 << 15
# After each backward pass, this many leading registers of a block are reduced.
INNER_REDUCTIONS = 3
OUTER_REDUCTIONS = 2


class Prime:
    """One prime's constants, and the largest sizes that the steps can reach with them."""

    def __init__(self, q: int) -> None:
        self.field = Field(q)
        self.roots = butterfly_roots(self.field, BLOCKS)
        self.reciprocal = (ROUNDING_ONE + q // 2) // q

    @cached_property
    def small_powers(self) -> list[int]:
        """The multiple of 1, w, w^2, w^3 that is smallest in total."""
        q, powers = self.field.q, [self.roots[i] for i in (0, 2, 1, 3)]
        best = min(range(1, q // 2), key=lambda k: sum(min(k * w % q, -k * w % q) for w in powers))
        return [self.field.centre(best * power) for power in powers]

    @property
    def scale(self) -> int:
        """Undoes the small powers' factor, the blocks' reduction and each layer's doubling."""
        return self.field.radix * self.field.inverse(BLOCKS * self.small_powers[0])

    def root_rows(self, exponent: int) -> list[list[int]]:
        """A value for each 32-bit lane; the last layer has two blocks in a register."""
        roots = [pow(root, exponent, self.field.q) for root in self.roots]
        last = [roots[i : i + 2] * 2 for i in range(BLOCKS // 2, BLOCKS, 2)]
        return [[root] for root in roots[: BLOCKS // 2]] + last

    def scaled_block_rows(self) -> list[list[int]]:
        rows = self.root_rows(1)[BLOCKS // 2 :]
        return [[self.scale * root for root in (a, b, -a, -b)] for a, b, *_ in rows]

    def fitting(self, bound: int, step: str) -> int:
        if bound > self.field.lane_max:
            raise PlanError(f"the NTT modulo {self.field.q} can overflow in {step}")
        return bound

    def product(self, bound: int, constants: Sequence[int]) -> int:
        size = max(abs(self.field.montgomery(constant)) for constant in constants)
        return self.field.montgomery_bound(bound * size)

    def reduced(self, bound: int) -> int:
        error = abs(ROUNDING_ONE - self.reciprocal * self.field.q)
        return self.field.q // 2 + 1 + bound * error // ROUNDING_ONE

    def _forward(self, bound: int, first_layer: int) -> int:
        for layer in range(first_layer, LAYERS):
            turned = self.product(bound, self.roots[2**layer : 2 ** (layer + 1)])
            bound = self.fitting(bound + turned, "the forward layers")
        return bound

    def _backward(self, bound: int, layers: range, reductions: int) -> int:
        """Each layer turns every register's bound into one for a sum and one for a product."""
        bounds = [bound]
        for layer in reversed(layers):
            roots = [self.field.inverse(r) for r in self.roots[2**layer : 2 ** (layer + 1)]]
            sums = [self.fitting(2 * each, "the backward layers") for each in bounds]
            bounds = sums + [self.product(each, roots) for each in sums]
        return max([*map(self.reduced, bounds[:reductions]), *bounds[reductions:]])

    def residue(self, scheme: Scheme) -> int:
        """Of a row's sum of products, after the way back."""
        secret = self._forward(scheme.small * sum(map(abs, self.small_powers)), 2)
        scales = [self.scale, *(value for row in self.scaled_block_rows() for value in row)]
        term = self._forward(scheme.q // 2, 0) * self.product(secret, scales)
        total = self.field.montgomery_bound(scheme.constants["SABER_RANK"] * BASE * term)
        bound = self.reduced(self.fitting(total, "the block products"))
        # A shuffle after the first layer mixes its sums and products in every register.
        for layers, reductions in (
            (range(5, 6), 0),
            (range(3, 5), INNER_REDUCTIONS),
            (range(3), OUTER_REDUCTIONS),
        ):
            bound = self._backward(bound, layers, reductions)
        return bound


def _prove(scheme: Scheme, first: Prime, second: Prime) -> None:
    """A coefficient is remainder + quotient * first prime, and the quotient must be the only
    number of its size with its residue modulo the second."""
    largest = scheme.constants["SABER_RANK"] * scheme.n * scheme.q // 2 * scheme.small
    remainder = first.residue(scheme)
    difference = second.fitting(second.residue(scheme) + remainder, "the recombination")
    computed = second.product(difference, [second.field.inverse(first.field.q)])
    if computed + (largest + remainder) // first.field.q >= second.field.q:
        raise PlanError(f"{first.field.q} and {second.field.q} are too small for {scheme.name}")


def _lanes(halves: Sequence[Prime], value: Callable[[Prime], int]) -> list[int]:
    return [value(prime) for prime in halves for _ in range(HALF_LANES)]


def _factor(halves: Sequence[Prime], rows: Sequence[Sequence[int]]) -> dict[str, list[int]]:
    """Each value of a half's row fills an equal share of its lanes."""
    lanes = [
        (prime.field, prime.field.montgomery(value))
        for prime, row in zip(halves, rows, strict=True)
        for value in row
        for _ in range(HALF_LANES // len(row))
    ]
    return {
        "value": [value for _, value in lanes],
        "companion": [field.companion(value) for field, value in lanes],
    }


def generate(impl: Impl, primes: list[int]) -> dict[str, str]:
    first, second = both = [Prime(q) for q in primes]
    _prove(impl.scheme, first, second)

    def factors(rows: Callable[[Prime], list[list[int]]]) -> list[dict[str, list[int]]]:
        return [_factor(both, pair) for pair in zip(rows(first), rows(second), strict=True)]

    powers = zip(first.small_powers, second.small_powers, strict=True)
    first_inverse = [second.field.inverse(first.field.q)]
    tables = {
        "lanes PRIME": _lanes(both, lambda prime: prime.field.q),
        "lanes PRIME_INVERSE": _lanes(both, lambda prime: prime.field.q_inverse),
        "lanes RECIPROCAL": _lanes(both, lambda prime: prime.reciprocal),
        "lanes FIRST_PRIME": _lanes(both, lambda _: first.field.q),
        "lanes SECOND_PRIME": _lanes(both, lambda _: second.field.q),
        "lanes SMALL_POWERS[]": [[a] * HALF_LANES + [b] * HALF_LANES for a, b in powers],
        "factor FIRST_PRIME_INVERSE": _factor([second] * 2, [first_inverse] * 2),
        "factor SCALE": _factor(both, [[prime.scale] for prime in both]),
        "factor ROOTS[]": factors(lambda prime: prime.root_rows(1)),
        "factor INVERSE_ROOTS[]": factors(lambda prime: prime.root_rows(-1)),
        "factor SCALED_BLOCK_ROOTS[]": factors(Prime.scaled_block_rows),
    }
    return header(
        "ntt_tables.h",
        {"INNER_REDUCTIONS": INNER_REDUCTIONS, "OUTER_REDUCTIONS": OUTER_REDUCTIONS},
        *(f"static const {name} = {initialiser(value)};" for name, value in tables.items()),
    )
