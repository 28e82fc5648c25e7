"""NTRU's inversions and encodings, on ordinary and extreme inputs."""

import numpy as np
import pytest

from tests.support import ntru as spec
from tests.support.kernel_calls import aligned, kernel

every_kernel = pytest.mark.parametrize("label", spec.LABELS)


def polynomials(n, low, high, used):
    """Single terms at both ends, constant runs, and seeded random ones."""
    found = np.random.default_rng(n).integers(low, high + 1, (12, n))
    found[:4] = 0
    found[0, 0], found[1, used - 1], found[2, : n - 1], found[3, :2] = 1, high, high, (low or 1, 1)
    found[:, used:] = 0
    return found


def one(n):
    return np.eye(1, n, dtype=np.int64)[0]


@every_kernel
def test_inverse_modulo_3(label):
    kem = kernel(label)
    for a in polynomials(kem.n, -1, 1, kem.n - 1):
        out = kem.small([7] * kem.padded)
        kem.call("ring_invert_3", out, kem.small(a))
        assert abs(out).max() == 1 and not out[kem.n - 1 :].any()
        assert (spec.modulo_phi(spec.product(a, out[: kem.n]), 3) == one(kem.n)).all()


@every_kernel
def test_inverse_modulo_q(label):
    kem = kernel(label)
    for a in polynomials(kem.n, 0, kem.q - 1, kem.n):
        out = kem.big([-1] * kem.padded)
        kem.call("ring_invert_q", out, kem.big(a))
        assert out.min() >= 0 and out.max() < kem.q and not out[kem.n - 1 :].any()
        assert (spec.modulo_phi(spec.product(a, out[: kem.n]), kem.q) == one(kem.n)).all()


@every_kernel
def test_big_encoding(label):
    kem = kernel(label)
    for a in polynomials(kem.n, 0, kem.q - 1, kem.n):
        expected = spec.pack_big(a, kem.q)
        packed, back = aligned(len(expected) + 32, np.uint8), kem.big([-1] * kem.padded)
        kem.call("pack_big", packed, kem.big(a))
        assert packed.tobytes() == expected + bytes(32)
        kem.call("unpack_big", back, expected)
        assert (back == kem.big(a[:-1])).all()


@every_kernel
def test_ternary_encoding_of_every_byte(label):
    kem = kernel(label)
    size = -(-(kem.n - 1) // 5)
    for start in range(0, 256, 64):
        data = bytes((start + i) % 256 for i in range(size))
        t, packed = kem.small([7] * kem.padded), aligned(size + 32, np.uint8)
        kem.call("unpack_ternary", t, data)
        assert (t == kem.small(spec.unpack_ternary(data, kem.n))).all()
        kem.call("pack_ternary", packed, t)
        assert packed.tobytes() == spec.pack_ternary(t[: kem.n]) + bytes(32)


@pytest.mark.parametrize("impl", spec.NATIVE_IMPLS)
def test_division_by_x_minus_1(impl):
    kem = kernel(f"ntruhrss701/{impl}")
    messages = polynomials(kem.n, -1, 1, kem.n - 1)
    for m in (*messages, *-messages):
        t = kem.small([7] * kem.padded)
        kem.call("poly_divide_x_minus_1", t, kem.small(m))
        assert abs(t).max() == 1 and not t[kem.n - 1 :].any()
        assert (spec.modulo_phi(np.roll(t[: kem.n], 1) - t[: kem.n], 3) == m).all()


@every_kernel
def test_product_modulo_3(label):
    kem = kernel(label)
    operands = polynomials(kem.n, -1, 1, kem.n - 1)
    for a, b in (*zip(operands, operands[::-1], strict=True), (operands[2], -operands[2])):
        out = kem.small([7] * kem.padded)
        kem.call("poly_mul_3", out, kem.small(a), kem.small(b))
        assert (out == kem.small(spec.modulo_phi(spec.product(a, b), 3))).all()
