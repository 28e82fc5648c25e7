"""Small Fourier transforms and products, built on the values of a lane program."""

from collections.abc import Callable, Sequence

from generator.modular import Field, prime_factors
from generator.ntruprime.lanes import ZERO, Program, Value

Values = Sequence[Value]


def sums(program: Program, a: Values, b: Values) -> list[Value]:
    return [program.add(x, y) for x, y in zip(a, b, strict=True)]


def differences(program: Program, a: Values, b: Values) -> list[Value]:
    return [program.sub(x, y) for x, y in zip(a, b, strict=True)]


def scaled(program: Program, a: Values, constant: int) -> list[Value]:
    return [program.scale(x, constant) for x in a]


def halves(a: Values) -> tuple[Values, Values]:
    return a[: len(a) // 2], a[len(a) // 2 :]


def toeplitz(program: Program, diagonal: Callable[[int], int], a: Values) -> list[Value]:
    """Entry k is the sum of diagonal(k - m) * a[m]. Even sizes take three half-size products."""
    size, half = len(a), len(a) // 2
    if size % 2:
        return [
            program.total([program.scale(x, diagonal(k - m)) for m, x in enumerate(a)])
            for k in range(size)
        ]
    low, high = halves(a)
    shared = toeplitz(program, diagonal, sums(program, low, high))
    first = toeplitz(program, lambda d: diagonal(d - half) - diagonal(d), high)
    first = sums(program, shared, first)
    second = toeplitz(program, lambda d: diagonal(d + half) - diagonal(d), low)
    return first + sums(program, shared, second)


def cyclic_convolution(program: Program, kernel: Sequence[int], a: Values) -> list[Value]:
    size, half = len(a), len(a) // 2
    if size % 2:
        return toeplitz(program, lambda d: kernel[d % size], a)
    one_half = program.field.inverse(2)
    low, high = halves(a)
    folded = [(kernel[d] + kernel[d + half]) * one_half for d in range(half)]
    plus, minus = sums(program, low, high), differences(program, low, high)
    plus = cyclic_convolution(program, folded, plus)
    minus = toeplitz(program, lambda d: (kernel[d] - kernel[(d + half) % size]) * one_half, minus)
    return sums(program, plus, minus) + differences(program, plus, minus)


def rader_order(prime: int) -> list[int]:
    """The non-zero residues as powers of a generator: in this order a transform is cyclic."""
    return [pow(Field(prime).generator, k, prime) for k in range(prime - 1)]


def _rader(program: Program, a: Values, root: int) -> list[Value]:
    order = rader_order(len(a))
    kernel = [pow(root, e, program.field.q) for e in order]
    rest = cyclic_convolution(program, kernel, [a[order[-m]] for m in range(len(order))])
    by_exponent = dict(zip(order, rest, strict=True))
    return [program.total(a), *(program.add(a[0], by_exponent[e]) for e in range(1, len(a)))]


def _radix_3(program: Program, a: Values, root: int) -> list[Value]:
    turned = program.scale(program.sub(a[1], a[2]), root)
    return [
        program.total(a),
        program.add(program.sub(a[0], a[2]), turned),
        program.sub(program.sub(a[0], a[1]), turned),
    ]


def _two_dimensional(program: Program, a: Values, root: int, inner: int) -> list[Value]:
    """Good–Thomas when the factors are coprime, and Cooley–Tukey with its twiddles when not."""
    size, outer, q = len(a), len(a) // inner, program.field.q
    coprime = outer % inner != 0
    step = inner if coprime else 1
    columns = [
        dft(program, [a[(step * j + outer * m) % size] for m in range(inner)], pow(root, outer, q))
        for j in range(outer)
    ]
    rows = [
        dft(
            program,
            [
                program.scale(c[k], 1 if coprime else pow(root, j * k, q))
                for j, c in enumerate(columns)
            ],
            pow(root, inner, q),
        )
        for k in range(inner)
    ]
    return [rows[k % inner][k % outer if coprime else k // inner] for k in range(size)]


def dft(program: Program, a: Values, root: int) -> list[Value]:
    """Entry k is a(root^k), for a root of unity of order len(a)."""
    factors = prime_factors(len(a))
    if len(factors) > 1:
        return _two_dimensional(program, a, root, factors[0])
    if len(a) == 2:
        return [program.add(a[0], a[1]), program.sub(a[0], a[1])]
    return _radix_3(program, a, root) if len(a) == 3 else _rader(program, a, root)


def karatsuba(program: Program, a: Values, b: Values) -> list[Value]:
    """ab / R for a length that is a power of two, with a zero on top to double the length."""
    if len(a) == 1:
        return [program.multiply(a[0], b[0]), ZERO]
    (a0, a1), (b0, b1) = halves(a), halves(b)
    low0, low1 = halves(karatsuba(program, a0, b0))
    high0, high1 = halves(karatsuba(program, a1, b1))
    overlap = differences(program, low1, high0)
    mid0, mid1 = halves(karatsuba(program, sums(program, a0, a1), sums(program, b0, b1)))
    second = sums(program, differences(program, mid0, low0), overlap)
    third = differences(program, differences(program, mid1, high1), overlap)
    return [*low0, *second, *third, *high1]
