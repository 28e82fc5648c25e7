"""The tables and overflow proof of saber/avx2/ntt.c."""

from collections.abc import Sequence

from generator.model import Impl, PlanError, Scheme
from generator.modular import Field
from generator.ntruprime.c_text import header, initialiser
from generator.portable_ntt import butterfly_roots

LANES = 16
LAYERS = 6
BLOCKS = 2**LAYERS
BASE = 4
PAIRS = 8
LAYERS_PER_PASS = 3
ROUNDING_ONE = 1 << 15

Factor = dict[str, list[int]]


def _factor(field: Field, values: Sequence[int]) -> Factor:
    """Each value fills an equal share of the lanes."""
    lanes = [field.montgomery(v) for v in values for _ in range(LANES // len(values))]
    return {"value": lanes, "companion": [field.companion(lane) for lane in lanes]}


def _reciprocal(field: Field) -> int:
    return (ROUNDING_ONE + field.q // 2) // field.q


def _scale(field: Field) -> int:
    """Undoes the Montgomery reduction of the block products and the doubling of each layer."""
    return field.radix * field.inverse(BLOCKS)


def _pair_roots(roots: list[int], pair: int) -> list[list[int]]:
    """The roots of layers 4, 5 and 6 and the blocks' moduli, as the shuffles order them."""
    a, b, c, d = roots[32 + 4 * pair :][:4]
    return [
        [roots[8 + pair]],
        roots[16 + 2 * pair :][:2],
        [a, b, a, b, c, d, c, d],
        [a, b, -a, -b, c, d, -c, -d],
    ]


def _tables(field: Field) -> dict[str, object]:
    roots = butterfly_roots(field, BLOCKS)
    inverses = [field.inverse(root) for root in roots]

    def direction(values: list[int]) -> dict[str, object]:
        layers = [_pair_roots(values, pair)[:LAYERS_PER_PASS] for pair in range(PAIRS)]
        return {
            "outer": [_factor(field, [value]) for value in values[:PAIRS]],
            "inner": [[_factor(field, layer) for layer in pair] for pair in layers],
        }

    return {
        "prime": [field.q] * LANES,
        "inverse": [field.q_inverse] * LANES,
        "reciprocal": [_reciprocal(field)] * LANES,
        "scale": _factor(field, [_scale(field)]),
        "forward": direction(roots),
        "backward": direction(inverses),
        "modulus": [_factor(field, _pair_roots(roots, pair)[-1]) for pair in range(PAIRS)],
    }


class _Bounds:
    """Follows the largest possible size through the steps for one prime."""

    def __init__(self, field: Field) -> None:
        self.field = field

    def fitting(self, bound: int, step: str) -> int:
        if bound > self.field.lane_max:
            raise PlanError(f"the NTT modulo {self.field.q} can overflow in {step}")
        return bound

    def product(self, bound: int, factor: int | None = None) -> int:
        size = self.field.q // 2 if factor is None else abs(self.field.montgomery(factor))
        return self.field.montgomery_bound(bound * size)

    def reduced(self, bound: int) -> int:
        error = abs(ROUNDING_ONE - _reciprocal(self.field) * self.field.q)
        return self.field.q // 2 + 1 + bound * error // ROUNDING_ONE

    def _forward(self, bound: int) -> int:
        for _ in range(LAYERS):
            bound = self.fitting(bound + self.product(bound), "the forward layers")
        return bound

    def residue(self, scheme: Scheme) -> int:
        """Of a row's sum of products, after the way back."""
        scaled = self.product(self._forward(scheme.small), _scale(self.field))
        secret = max(scaled, self.product(scaled))
        total = scheme.constants["SABER_RANK"] * BASE * self._forward(scheme.q // 2) * secret
        bound = self.fitting(self.field.montgomery_bound(total), "the block products")
        for _ in range(LAYERS // LAYERS_PER_PASS):
            bound = self.fitting(self.reduced(bound) << LAYERS_PER_PASS, "the backward layers")
        return bound


def _prove(scheme: Scheme, first: _Bounds, second: _Bounds) -> None:
    """A coefficient is remainder + quotient * first prime, and the quotient must be the only
    number of its size with its residue modulo the second."""
    largest = scheme.constants["SABER_RANK"] * scheme.n * scheme.q // 2 * scheme.small
    remainder = first.reduced(first.residue(scheme))
    difference = second.fitting(second.residue(scheme) + remainder, "the recombination")
    quotient = (largest + remainder) // first.field.q
    if second.reduced(second.product(difference)) + quotient >= second.field.q:
        raise PlanError(f"{first.field.q} and {second.field.q} are too small for {scheme.name}")


def generate(impl: Impl, primes: list[int]) -> dict[str, str]:
    first, second = map(Field, primes)
    _prove(impl.scheme, _Bounds(first), _Bounds(second))
    tables = initialiser([_tables(first), _tables(second)])
    first_inverse = initialiser(_factor(second, [second.inverse(first.q)]))
    return header(
        "ntt_tables.h",
        {},
        f"static const prime_tables TABLES[PRIMES] = {tables};",
        f"static const factor FIRST_PRIME_INVERSE = {first_inverse};",
    )
