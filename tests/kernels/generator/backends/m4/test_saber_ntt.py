"""Saber's Cortex-M4 inner products, on operands that reach the bounds of the proof."""

import numpy as np
import pytest

from generator import manifest
from generator.backends.m4 import saber_ntt
from generator.model import PlanError
from tests.support.m4 import M4Program

N, Q = 256, 8192


@pytest.fixture(scope="module", params=["lightsaber", "saber", "firesaber"])
def built(request, tmp_path_factory):
    impl, folder = manifest.find(request.param, "m4-ntt-stack"), tmp_path_factory.mktemp("m4")
    source = folder / "ntt_mul.S"
    source.write_text(saber_ntt.generate(impl, streamed=True)[source.name])
    return impl.scheme, M4Program(folder, [source])


def rows(scheme, top):
    """Random ones, and those whose terms all pull one coefficient up, or all down."""
    source, shape = np.random.default_rng(top), (scheme.constants["SABER_RANK"], N)
    yield (
        source.integers(top + 1, size=shape),
        source.integers(-scheme.small, scheme.small + 1, shape),
    )
    for target, sign in ((0, 1), (N - 1, -1), (source.integers(N), 1)):
        yield (
            np.full(shape, top),
            np.full(shape, sign * scheme.small) * np.where(np.arange(N) > target, -1, 1),
        )


def inner_product(a, s):
    whole = np.append(sum(map(np.convolve, a, s)), 0)
    return ((whole[:N] - whole[N:]) % Q).tolist()


def test_a_whole_row(built):
    scheme, program = built
    for a, s in rows(scheme, Q - 1):
        size = len(s) * saber_ntt.MATRICES_BYTES
        prepared = program.output("saber_prepare", size, np.uint8, bytes(s.astype(np.int8)))
        c = program.output("saber_dot", N, np.int16, bytes(a.astype(np.int16)), bytes(prepared))
        assert c.tolist() == inner_product(a, s)


@pytest.mark.parametrize(("modulus", "bits"), [("q", 13), ("p", 10)])
def test_a_term_at_a_time(built, modulus, bits):
    scheme, program = built
    for a, s in rows(scheme, 2**bits - 1):
        total = np.ones(N, np.int32)
        for j, (big, small) in enumerate(zip(a, s, strict=True)):
            secret = program.output("saber_transform", N, np.int32, bytes(small.astype(np.int8)))
            packed = np.packbits(big[:, None] >> np.arange(bits) & 1, bitorder="little")
            name = f"saber_{'next' if j else 'first'}_term_{modulus}"
            program.call(name, total, bytes(packed), bytes(secret))
        assert program.output("saber_finish", N, np.int16, total).tolist() == inner_product(a, s)


def test_a_prime_that_cannot_settle_the_sum_is_refused(monkeypatch):
    monkeypatch.setattr(saber_ntt, "MARGIN", 1.5)
    with pytest.raises(PlanError, match="no reduction brings"):
        saber_ntt.generate(manifest.find("saber", "m4-ntt"))
