"""NTRU Prime's encodings, samplers and inversions on seeded and on awkward operands."""

from itertools import product

import numpy as np
import pytest

from tests.support import ntruprime as spec
from tests.support.kernel_calls import aligned, kernel

SIZES = (653, 761, 857, 953, 1013, 1277)
IMPL_NAMES = ("c-good", "avx2-cosets", "avx512-cosets")


def over_sizes(family):
    labels = [f"{family}{n}/{name}" for n in SIZES for name in IMPL_NAMES]
    return pytest.mark.parametrize("label", labels)


def ternary_operands(n):
    """Long runs of zeros drive delta far from 0, which random operands never do."""
    source, terms = np.random.default_rng(n), np.eye(n, dtype=np.int8)
    yield from (
        terms[0],
        -terms[1],
        terms[n - 1],
        terms[n - 1] + terms[0],
        terms[n // 2] - terms[3],
    )
    yield np.ones(n, np.int8)
    for length in (15, 16, 17, 191, 192, 193, n - 16, n):
        operand = source.integers(-1, 2, n) * (np.arange(n) < length)
        yield from (operand, operand[::-1])


@over_sizes("sntrup")
@pytest.mark.parametrize("code", ["full", "rounded"])
def test_any_string_decodes_as_specified_and_encodes_canonically(label, code):
    kem, source = kernel(label), np.random.default_rng(1)
    step = 3 if code == "rounded" else 1
    moduli = [(kem.q - 1) // step + 1] * kem.n
    largest = spec.encode([m - 1 for m in moduli], moduli)
    length = len(largest)
    strings = [bytes(length), b"\xff" * length, largest, *(source.bytes(length) for _ in range(20))]
    for data in strings:
        entries, decoded = spec.decode(data, moduli), kem.big([1] * kem.padded)
        kem.call(f"decode_{code}", decoded, data)
        assert decoded.tolist() == kem.big(step * np.array(entries) - kem.q // 2).tolist()
        encoded = aligned(length + 32, np.uint8)
        kem.call(f"encode_{code}", encoded, decoded)
        assert encoded.tobytes() == spec.encode(entries, moduli) + bytes(32)


@over_sizes("sntrup")
def test_every_coefficient_rounds_to_the_nearest_multiple_of_three(label):
    kem = kernel(label)
    encoded, decoded = aligned(kem.sizes["ct"], np.uint8), kem.big()
    for first in range(0, kem.q, kem.n):
        values = spec.centre(np.arange(first, first + kem.n), kem.q)
        kem.call("encode_rounded", encoded, kem.big(values))
        kem.call("decode_rounded", decoded, encoded)
        assert decoded[: kem.n].tolist() == (values - spec.centre(values, 3)).tolist()


@over_sizes("sntrup")
def test_inverses_modulo_q_multiply_back_to_a_third(label):
    kem, source = kernel(label), np.random.default_rng(2)
    half = kem.q // 2
    large = [np.full(kem.n, half), source.choice([-half, half], kem.n)]
    for operand in [*ternary_operands(kem.n), *large, source.integers(-half, half + 1, kem.n)]:
        inverse = kem.big([1] * kem.padded)
        kem.call("ring_invert_triple", inverse, kem.big(operand))
        assert np.abs(inverse).max() <= half
        assert not inverse[kem.n :].any()
        tripled = 3 * np.asarray(operand, np.int64)
        assert spec.product(inverse, tripled, kem.n, kem.q).tolist() == [1] + [0] * (kem.n - 1)


@pytest.mark.parametrize("label", [f"sntrup{n}/{name}" for n in (761, 857) for name in IMPL_NAMES])
def test_inverses_modulo_three_multiply_back_to_one(label):
    kem = kernel(label)
    for operand in ternary_operands(kem.n):
        inverse, one = kem.small(), kem.small()
        assert kem.call("ring_invert_3", inverse, kem.small(operand)) == 0
        kem.call("ring_mul_3", one, inverse, kem.small(operand))
        assert one.tolist() == kem.small([1]).tolist()
        assert spec.product(inverse, operand, kem.n, 3).tolist() == one[: kem.n].tolist()


@pytest.mark.parametrize("label", [f"sntrup{n}/{name}" for n in SIZES for name in IMPL_NAMES[1:]])
def test_vector_code_finds_the_inverses_modulo_three_that_portable_code_does(label):
    kem = kernel(label)
    portable = kernel(f"sntrup{kem.n}/c-good")
    for operand in map(kem.small, ternary_operands(kem.n)):
        found, expected = kem.small(), kem.small()
        status = portable.call("ring_invert_3", expected, operand)
        assert kem.call("ring_invert_3", found, operand) == status
        assert status or found.tolist() == expected.tolist()


@over_sizes("sntrup")
def test_products_modulo_three_at_the_extremes(label):
    kem, source = kernel(label), np.random.default_rng(5)
    pairs = [np.resize(pair, kem.n) for pair in ((1, 1), (-1, 1), (0, -1))]
    for a in (*pairs, source.integers(-1, 2, kem.n)):
        for b in (*pairs, -pairs[0], source.integers(-1, 2, kem.n)):
            out = kem.small([7] * kem.padded)
            kem.call("ring_mul_3", out, kem.small(a), kem.small(b))
            assert out.tolist() == kem.small(spec.product(a, b, kem.n, 3)).tolist()


def divides_modulus(monic, n):
    remainder = np.zeros(n + 1, np.int64)
    remainder[[0, 1, n]] = -1, -1, 1
    for top in range(n, len(monic) - 2, -1):
        remainder[top - len(monic) + 1 : top + 1] -= remainder[top] % 3 * np.array(monic)
    return not (remainder % 3).any()


@pytest.mark.parametrize("name", IMPL_NAMES)
def test_a_multiple_of_a_factor_of_the_modulus_has_no_inverse_modulo_three(name):
    kem, source = kernel(f"sntrup653/{name}"), np.random.default_rng(3)
    cubics = ([*low, 1] for low in product((-1, 0, 1), repeat=3))
    factor = kem.small(next(cubic for cubic in cubics if divides_modulus(cubic, kem.n)))
    for cofactor in (kem.small(), kem.small([1]), source.integers(-1, 2, kem.n)):
        multiple = kem.small(spec.product(factor, cofactor, kem.n, 3))
        assert kem.call("ring_invert_3", kem.small(), multiple) == -1


@over_sizes("ntrulpr")
def test_words_reduce_exactly_modulo_q(label):
    kem = kernel(label)
    words = np.random.default_rng(4).integers(0, 1 << 32, kem.n)
    edges = [0, kem.q - 1, kem.q, 0x7FFF, 0x8000, 0xFFFF, 0x7FFF7FFF, 0x80008000, 0xFFFFFFFF]
    words[: len(edges)] = edges
    uniform = kem.big()
    kem.call("sample_uniform", uniform, aligned(kem.padded, np.uint32, words))
    assert uniform.tolist() == kem.big(words % kem.q - kem.q // 2).tolist()


@pytest.mark.parametrize("label", [f"ntrulpr{n}/{name}" for n in SIZES for name in IMPL_NAMES[1:]])
def test_vector_code_hides_and_recovers_bits_in_any_coefficient_as_portable_code_does(label):
    kem, source = kernel(label), np.random.default_rng(6)
    portable = kernel(f"ntrulpr{kem.n}/c-good")
    for first in range(0, kem.q, 32):
        shared = kem.big(spec.centre(np.arange(first, first + 256), kem.q))
        for name, length in (("hide_message", 128), ("recover_message", 32)):
            data, found, expected = source.bytes(128), *(aligned(160, np.uint8) for _ in range(2))
            kem.call(name, found, shared, data)
            portable.call(name, expected, shared, data)
            assert (found == expected).all() and not found[length:].any()


@pytest.mark.parametrize("name", [*IMPL_NAMES, "c-rader", "avx2-rader"])
def test_a_shared_operand_gives_both_products_at_the_extremes(name):
    kem = kernel(f"ntrulpr761/{name}")
    a = kem.big([kem.q // 2] * kem.n)
    b = kem.big((-1) ** np.arange(kem.n) * (kem.q // 2))
    for s in ternary_operands(kem.n):
        c, d = kem.big(), kem.big()
        kem.call("ring_mul_small_pair", c, a, d, b, kem.small(s))
        assert c[: kem.n].tolist() == spec.product(a, s, kem.n, kem.q).tolist()
        assert d[:256].tolist() == spec.product(b, s, kem.n, kem.q)[:256].tolist()
