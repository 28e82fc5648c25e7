"""The NTT generators refuse what they cannot prove."""

import pytest

from generator import manifest, portable_ntt, saber_avx2
from generator.model import PlanError
from generator.modular import Field


@pytest.mark.parametrize("q", [4481, 6529])
def test_each_root_splits_the_block_above_it(q):
    roots = portable_ntt.butterfly_roots(Field(q), 64)
    assert roots[1] ** 2 % q == q - 1
    for block in range(2, 64):
        assert roots[block] ** 2 % q == (-1) ** block * roots[block // 2] % q


@pytest.mark.parametrize(
    ("scheme", "layers", "base", "cause"),
    [
        ("saber", 6, 8, "length 512 does not suit saber"),
        ("ntruhps4096821", 8, 6, "length 1536 does not suit ntruhps4096821"),
        ("ntruhrss701", 11, 1, "can overflow in the forward layers"),
        ("ntruhrss701", 4, 88, "can overflow in a block product"),
    ],
)
def test_unsound_portable_plans(scheme, layers, base, cause):
    with pytest.raises(PlanError, match=cause):
        portable_ntt.generate(manifest.find(scheme, "c-ntt"), layers, base)


@pytest.mark.parametrize(
    ("primes", "cause"),
    [
        ([3329, 6529], "too small for firesaber"),
        ([3329, 7681], "modulo 7681 can overflow in the block products"),
        ([4481, 4993], "modulo 4993 can overflow in the backward layers"),
        ([4481, 10753], "modulo 10753 can overflow in the forward layers"),
        ([4481, 4591], "no root of unity of order 128"),
        ([4481, 6657], "not an odd prime"),
    ],
)
def test_unsound_avx2_primes(primes, cause):
    with pytest.raises(PlanError, match=cause):
        saber_avx2.generate(manifest.find("firesaber", "avx2-ntt"), primes)
