"""Products of polynomials that lie one to a lane: Karatsuba, and Cooley–Tukey or Bruun above it."""

from generator.math.bounds import Bounded, LaneProducts, V
from generator.methods.butterflies import Values, differences, halves, scaled, sums


def karatsuba(math: LaneProducts[V], a: Values[V], b: Values[V]) -> list[Bounded[V]]:
    """ab / R for a length that is a power of two, with a zero on top to double the length."""
    if len(a) == 1:
        return [math.multiply(a[0], b[0]), math.zero]
    (a0, a1), (b0, b1) = halves(a), halves(b)
    low0, low1 = halves(karatsuba(math, a0, b0))
    high0, high1 = halves(karatsuba(math, a1, b1))
    overlap = differences(math, low1, high0)
    # The middle product has the largest bound, so adding it last saves reductions.
    left, right = differences(math, overlap, low0), sums(math, high1, overlap)
    mid0, mid1 = halves(karatsuba(math, sums(math, a0, a1), sums(math, b0, b1)))
    return [*low0, *sums(math, mid0, left), *differences(math, mid1, right), *high1]


def cyclic_product(math: LaneProducts[V], a: Values[V], b: Values[V]) -> list[Bounded[V]]:
    """2ab / R modulo x^16 - 1, through x^8 - 1 and x^8 + 1."""
    plus, minus = (
        fold(math, *halves(karatsuba(math, *(fold(math, *halves(x)) for x in (a, b)))))
        for fold in (sums, differences)
    )
    return sums(math, plus, minus) + differences(math, plus, minus)


def _bruun_remainders(math: LaneProducts[V], a: Values[V], root_2: int) -> list[list[Bounded[V]]]:
    """Modulo z^2 + sz + 1 for s = root_2 and its negative. z is x^4, and z^3 is z + s."""
    (a0, a1), (a2, a3) = map(halves, halves(a))
    shared = differences(math, a0, a2) + sums(math, a1, a3)
    signed = scaled(math, a3, root_2) + scaled(math, a2, -root_2)
    return [sums(math, shared, signed), differences(math, shared, signed)]


def _bruun_reduce(math: LaneProducts[V], a: Values[V], s: int) -> list[Bounded[V]]:
    (a0, a1), (a2, a3) = map(halves, halves(a))
    low = sums(math, differences(math, a0, a2), scaled(math, a3, s))
    return low + sums(math, sums(math, a1, a3), scaled(math, a2, -s))


def negacyclic_product(math: LaneProducts[V], a: Values[V], b: Values[V]) -> list[Bounded[V]]:
    """2ab / R modulo x^16 + 1, through Bruun's factors x^8 ± √2 x^4 + 1."""
    root_2 = math.field.square_root(2)
    operands = zip(*(_bruun_remainders(math, x, root_2) for x in (a, b)), strict=True)
    plus, minus = (
        _bruun_reduce(math, karatsuba(math, x, y), s)
        for (x, y), s in zip(operands, (root_2, -root_2), strict=True)
    )
    sum0, sum1 = halves(sums(math, plus, minus))
    gap0, gap1 = halves(differences(math, plus, minus))
    c2 = scaled(math, gap1, -math.field.inverse(root_2))
    c3 = scaled(math, gap0, math.field.inverse(root_2))
    return sums(math, sum0, c2) + differences(math, sum1, c3) + c2 + c3
