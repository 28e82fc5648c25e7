"""Each Cortex-M4 part on lengths and operands that known answers do not reach."""

import ctypes
import hashlib
import random
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from generator import manifest
from tests.support.kernel_calls import aligned, kernel
from tests.support.m4 import M4Program

SNTRUP = ["sntrup653", "sntrup761"]
NTRU = ["ntruhps2048509", "ntruhrss701"]


@pytest.fixture(scope="module")
def m4(tmp_path_factory):
    return cache(lambda scheme: M4Program.of(tmp_path_factory.mktemp("m4"), f"{scheme}/m4-toom4"))


def expected(scheme, name, length, dtype, *arguments):
    """The portable code's result and output."""
    out = aligned(length, dtype)
    return kernel(f"{scheme}/ref").call(name, out, *arguments), out.tolist()


def polynomials(scheme, low, high, dtype):
    """Extreme, sparse and random ones, none of them zero."""
    impl = manifest.find(scheme, "m4-toom4")
    length = impl.scheme.n - (impl.scheme.family == "ntru")
    source, places = np.random.default_rng(length), np.arange(length)
    rows = [[low or 1] * length, [high] * length, np.where(places % 2, low, high)]
    rows += [(places == place) * high for place in (0, 27, 28, length - 1)]
    rows += [
        source.integers(low, high + 1, length) * (places < cut) for cut in (40, length, length)
    ]
    return [aligned(impl.padded, dtype, row) for row in rows]


@pytest.mark.parametrize("length", [0, 1, 71, 72, 111, 112, 128, 135, 136, 168, 500])
def test_hashes_agree_with_hashlib(m4, length):
    message = random.Random(length).randbytes(length)

    def digest(scheme, name, size, *extra):
        return bytes(m4(scheme).output(name, size, np.uint8, *extra, message, length))

    assert digest("sntrup653", "sha512", 64) == hashlib.sha512(message).digest()
    assert digest("ntruhrss701", "sha3_512", 64) == hashlib.sha3_512(message).digest()
    assert digest("ntruhrss701", "shake128", 400, 400) == hashlib.shake_128(message).digest(400)
    size = length + 1  # any number of lanes, and a part of one
    assert digest("ntruhrss701", "shake128", size, size) == hashlib.shake_128(message).digest(size)


@pytest.mark.parametrize("length", [1, 16, 127, 128, 129, 5108])
def test_aes_agrees_with_the_portable_code(m4, length):
    key = random.Random(length).randbytes(32)
    stream = m4("ntrulpr653").output("aes256_stream", length, np.uint8, length, key)
    portable, wanted = kernel("ntrulpr653/ref"), ctypes.create_string_buffer(length)
    portable.library[portable.prefix + "aes256_stream"](wanted, ctypes.c_size_t(length), key)
    assert bytes(stream) == wanted.raw


@pytest.mark.parametrize("blocks", [1, 2, 191, 256])
def test_aes_by_table_agrees_with_the_bit_sliced_code(m4, blocks):
    program, key, length = m4("ntrulpr653"), random.Random(blocks).randbytes(32), 16 * blocks
    by_table = program.output("aes256_public_blocks", length, np.uint8, blocks, key)
    assert bytes(by_table) == bytes(program.output("aes256_stream", length, np.uint8, length, key))


@pytest.mark.parametrize("scheme", [*SNTRUP, "ntruhps2048509"])
def test_sort_at_any_count(m4, scheme):
    n, source = manifest.schemes()[scheme].n, np.random.default_rng(5)
    for count in (0, 1, 33, 257, n - 1, n, n):
        words = source.integers(-(2**31), 2**31, n + -n % 32, dtype=np.int32)
        words[::5] = source.choice([-(2**31), -1, 0, 2**31 - 1], len(words[::5]))
        for order in (words, np.sort(words)[::-1].copy()):
            ascending = sorted(order[:count].tolist())
            m4(scheme).call("sort_int32", order, count)
            assert order[:count].tolist() == ascending


def assert_agree(program, scheme, name, dtype, *operands):
    length = len(operands[0])
    found = program.output(name, length, dtype, *map(bytes, operands))
    assert found.tolist() == expected(scheme, name, length, dtype, *operands)[1]


@pytest.mark.parametrize("scheme", SNTRUP)
def test_inversion_modulo_q(m4, scheme):
    half = manifest.schemes()[scheme].q // 2
    for a in polynomials(scheme, -half, half, np.int16):
        assert_agree(m4(scheme), scheme, "ring_invert_triple", np.int16, a)


@pytest.mark.parametrize("scheme", NTRU)
def test_ntru_inversions(m4, scheme):
    for a in polynomials(scheme, -1, 1, np.int8):
        assert_agree(m4(scheme), scheme, "ring_invert_3", np.int8, a)
    for a in polynomials(scheme, 0, 2047, np.int16):
        assert_agree(m4(scheme), scheme, "poly_invert_2", np.int16, a)


def test_inversion_modulo_3_knows_when_there_is_none(m4):
    """One ternary polynomial in 27 has no inverse in this ring."""
    source, verdicts = np.random.default_rng(3), set()
    randoms = (aligned(672, np.int8, source.integers(-1, 2, 653)) for _ in range(300))
    singular = next(
        g for g in randoms if expected("sntrup653", "ring_invert_3", 672, np.int8, g)[0]
    )
    for g in [singular, *polynomials("sntrup653", -1, 1, np.int8)]:
        verdict, inverse = expected("sntrup653", "ring_invert_3", 672, np.int8, g)
        out = np.ones(672, np.int8)
        assert m4("sntrup653").call("ring_invert_3", out, bytes(g)) == verdict
        assert verdict or out.tolist() == inverse
        verdicts.add(verdict)
    assert verdicts == {0, -1}


@pytest.mark.parametrize("scheme", SNTRUP + NTRU)
def test_products_modulo_3(m4, scheme):
    name = "ring_mul_3" if scheme in SNTRUP else "poly_mul_3"
    operands = polynomials(scheme, -1, 1, np.int8)
    for a, b in [*zip(operands, operands, strict=True), *pairwise(operands)]:
        assert_agree(m4(scheme), scheme, name, np.int8, a, b)


@pytest.mark.parametrize("scheme", SNTRUP)
@pytest.mark.parametrize("code", ["full", "rounded"])
def test_encodings_of_any_polynomial_and_any_string(m4, scheme, code):
    impl, source = manifest.find(scheme, "m4-toom4"), random.Random(scheme + code)
    half, sizes = impl.scheme.q // 2, impl.scheme.sizes
    length = sizes["pk"] if code == "full" else sizes["ct"] - 32
    for a in polynomials(scheme, -half, half, np.int16):
        found = m4(scheme).output(f"encode_{code}", length, np.uint8, bytes(a))
        assert found.tolist() == expected(scheme, f"encode_{code}", length, np.uint8, a)[1]
    # High bytes give the quotients that no encoder makes.
    for values in ([0], [255], [0, 255], [254, 255], range(256), range(256)):
        string = aligned(length, np.uint8, source.choices(values, k=length))
        found = m4(scheme).output(f"decode_{code}", impl.padded, np.int16, bytes(string))
        assert (
            found.tolist() == expected(scheme, f"decode_{code}", impl.padded, np.int16, string)[1]
        )


@pytest.mark.parametrize(
    ("scheme", "name", "dtype"),
    [
        ("sntrup761", "sample_small", np.int8),
        ("sntrup761", "sample_short", np.int8),
        ("ntrulpr653", "sample_short", np.int8),
        ("ntrulpr653", "sample_uniform", np.int16),
    ],
)
def test_samplers_at_the_edges_of_their_ranges(m4, scheme, name, dtype):
    impl, source = manifest.find(scheme, "m4-toom4"), np.random.default_rng(9)
    q, length = impl.scheme.q, impl.padded
    edges = [0, 2**30 // 3, 2**31 // 3, 2**30, 2**31, q, 2**31 // q * q, 2**32 // q * q]
    for centres in (source.choice(edges, length), source.integers(0, 2**32, length)):
        words = aligned(length, np.uint32, (centres + source.integers(-2, 3, length)) % 2**32)
        found = m4(scheme).output(name, length, dtype, words.copy())
        assert found.tolist() == expected(scheme, name, length, dtype, words)[1]


@pytest.mark.parametrize("scheme", SNTRUP)
def test_tripling_every_coefficient(m4, scheme):
    impl = manifest.find(scheme, "m4-toom4")
    half = impl.scheme.q // 2
    for start in range(-half, half + 1, impl.padded):
        a = aligned(impl.padded, np.int16, np.minimum(np.arange(impl.padded) + start, half))
        wanted = (((3 * a + half) % impl.scheme.q - half + 1) % 3 - 1).tolist()
        assert m4(scheme).output("triple_mod_3", impl.padded, np.int8, bytes(a)).tolist() == wanted
        assert expected(scheme, "triple_mod_3", impl.padded, np.int8, a)[1] == wanted


@pytest.mark.parametrize("scheme", SNTRUP)
@pytest.mark.parametrize("excess", [-256, -1, 0, 1, 256])
def test_only_a_wrong_weight_is_replaced(m4, scheme, excess):
    impl, source = manifest.find(scheme, "m4-toom4"), np.random.default_rng(4)
    n, weight = impl.scheme.n, impl.scheme.constants["PRIME_WEIGHT"]
    r = np.zeros(impl.padded, np.int8)
    r[n - weight - excess : n] = source.choice([-1, 1], weight + excess)
    wanted = [1] * weight + [0] * (impl.padded - weight) if excess else r.tolist()
    m4(scheme).call("force_weight", r)
    assert r.tolist() == wanted
