"""The Cortex-M4 generators' bounds, their refusals, and plans that no impl uses."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator import manifest
from generator.backends.m4.modular import WORD_MAX, estimate, fraction_error, reciprocal
from generator.backends.m4.radix import exact_reciprocal
from generator.emit import back_end, params_header
from generator.math.modular import centre
from generator.model import PlanError
from tests.support.m4 import M4Program


def generate(label, module, **options):
    impl = manifest.find(*label.split("/"))
    return impl, back_end(f"m4.{module}").generate(impl, **options)


@settings(max_examples=300, derandomize=True)
@given(st.sampled_from([4591, 4621, 10485761]), st.integers(-WORD_MAX, WORD_MAX), st.integers())
def test_barrett_products_stay_within_their_bound(q, x, factor):
    w = centre(factor, q)
    quotient = x * round(w * 2**32 / q) + 2**31 >> 32
    assert abs(x * w - quotient * q) <= estimate(q).bound(abs(x))


@settings(max_examples=300, derandomize=True)
@given(
    st.sampled_from([4591, 4621, 7879]),
    st.lists(st.tuples(st.integers(-32767, 32767), st.integers()), min_size=1, max_size=3),
)
def test_a_fraction_times_q_is_the_centred_sum(q, terms):
    fraction_error(q, [abs(x) for x, _ in terms])
    fraction = centre(sum(x * reciprocal(w, q) >> 16 for x, w in terms), 2**16)
    assert fraction * q + 2**15 >> 16 == centre(sum(x * w for x, w in terms), q)


def test_a_fraction_of_too_many_terms_is_refused():
    with pytest.raises(PlanError, match="fraction"):
        fraction_error(4591, [32767] * 6)


@settings(max_examples=300, derandomize=True)
@given(st.integers(129, 2**14 - 1), st.integers(1, 2**14), st.integers(0, 2**14))
def test_reciprocals_divide_exactly(modulus, quotients, back):
    multiplier, shift = exact_reciprocal(modulus, modulus * quotients - 1)
    quotient = max(quotients - 1 - back, 0)
    for y in (quotient * modulus, (quotient + 1) * modulus - 1):
        assert y * multiplier >> 32 + shift == quotient


LEAPS = {"jump": 16, "leap": 128, "radices": [2, 3, 3, 3], "block": 6}


@pytest.mark.parametrize(
    ("label", "module", "options", "cause"),
    [
        ("sntrup761/m4-toom4", "leaps", LEAPS | {"leap": 162}, "twice their length"),
        ("sntrup761/m4-toom4", "leaps", LEAPS | {"jump": 32}, "up to 28"),
        ("sntrup653/m4-toom4", "leaps", LEAPS, "no root"),
        ("ntruhrss701/m4-tmvp4", "split", {"plan": "tmvp 4-3-2 leaf 30"}, "loses 4 bits"),
        ("ntruhrss701/m4-tmvp4", "split", {"plan": "tmvp 4-2-2-2-2 leaf 11"}, "leaf is even"),
        ("ntruhps2048509/m4-tmvp4", "split", {"plan": "tmvp 3x2-2x3-2-2-2 leaf 14"}, "square"),
        ("saber/m4-tmvp4", "split", {"plan": "tmvp 4-2 leaf 32"}, "starred"),
        ("saber/m4-tmvp4", "recombination", {"plan": "toom 4-2 leaf 32"}, "starred"),
        ("sntrup761/m4-toom4", "toom_prime", {"plan": "toom 4-4 leaf 48"}, "only Karatsuba"),
        ("sntrup761/m4-toom4", "toom_prime", {"plan": "toom 4-2-2-2-2 leaf 12"}, "32767 fits"),
        ("sntrup761/m4-good", "ntt_ring", {"layers": 8, "base": 5}, "does not suit"),
        ("sntrup761/m4-good", "ntt_ring", {"layers": 8, "base": 6, "good": True}, "odd base"),
        ("sntrup761/m4-mixed1530", "mixed_radix", {"radices": [17, 3], "block": 10}, "cannot hold"),
        ("sntrup761/m4-mixed1530", "mixed_radix", {"radices": [2, 81], "block": 10}, "no root"),
        ("sntrup761/m4-good", "mixed_radix", {"radices": [17, 3, 3], "block": 10}, "reads 810"),
    ],
)
def test_unsound_plans_are_refused(label, module, options, cause):
    with pytest.raises(PlanError, match=cause):
        generate(label, module, **options)


def schoolbook(scheme, a, b):
    n, q = scheme.n, scheme.q
    whole = np.append(np.convolve(a[:n].astype(np.int64), b[:n]), 0)
    low, high = whole[:n], whole[n:]
    if scheme.ring == "trinomial":
        return (low + high + np.roll(high, 1) + q // 2) % q - q // 2
    return (low + high if scheme.ring == "cyclic" else low - high) % q


@pytest.mark.parametrize(
    ("label", "module", "options"),
    [
        ("ntruhps2048509/m4-tmvp4", "split", {"plan": "tmvp 3-3-3k-2 leaf 10"}),
        ("ntruhps2048677/m4-tmvp4", "split", {"plan": "toom 5-3-3 leaf 16"}),
        ("saber/m4-tmvp4", "split", {"plan": "tmvp 2*-4-2-2 leaf 8"}),
        ("ntruhps2048677/m4-ntt", "ntt_ring", {"layers": 8, "base": 6}),
        ("sntrup653/m4-toom4", "toom_prime", {"plan": "toom 5-2-2 leaf 34"}),
        ("sntrup761/m4-mixed1620", "mixed_radix", {"radices": [2, 3, 3, 3, 5], "block": 6}),
    ],
)
def test_other_plans_multiply(tmp_path, label, module, options):
    impl, files = generate(label, module, **options)
    for name, text in (files | {"params.h": params_header(impl)}).items():
        (tmp_path / name).write_text(text)
    program = M4Program(tmp_path, list(tmp_path.glob("*.S")))
    scheme, source = impl.scheme, np.random.default_rng(6)
    low = -(scheme.q // 2) * (scheme.q % 2)
    used = np.arange(impl.padded) < scheme.n
    extreme = low + scheme.q - 1, -scheme.small
    anything = (
        source.integers(low, low + scheme.q, impl.padded),
        source.integers(-scheme.small, scheme.small + 1, impl.padded),
    )
    for big, small in (extreme, anything):
        a, s = (used * big).astype(np.int16), (used * small).astype(np.int8)
        c = program.output("ring_mul_small", impl.padded, np.int16, bytes(a), bytes(s))
        assert c.tolist() == [*schoolbook(scheme, a, s), *[0] * (impl.padded - scheme.n)]
