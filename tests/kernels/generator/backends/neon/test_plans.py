"""The bounds that the Neon generators rely on, and the plans that they refuse."""

import re

import numpy as np
import pytest

from generator import manifest
from generator.backends.neon import sliced_steps, split
from generator.backends.neon.asm.routine import Routine, files
from generator.backends.neon.prime import jumps, multiplier
from generator.backends.neon.prime.small_rings import products
from generator.backends.neon.prime.transform import Transform, paired_points
from generator.backends.neon.residues import (
    Arithmetic,
    Residues,
    barrett_quotient,
    exact_quotient,
)
from generator.math.modular import Field
from generator.model import PlanError
from tests.support.neon import NeonProgram

PRIMES = sorted({scheme.q for scheme in manifest.schemes().values() if scheme.q % 2})
EVERY_LANE = np.arange(-32767, 32768)


@pytest.mark.parametrize("q", PRIMES)
def test_the_barrett_bound_holds_and_is_nearly_met(q):
    field = Field(q)
    for constant in (1, q // 2, -(q // 2), *np.random.default_rng(q).integers(q // 2, size=20)):
        quotient, estimate = barrett_quotient(field, int(constant))
        result = EVERY_LANE * constant - (EVERY_LANE * quotient + (1 << 14) >> 15) * q
        assert 0.8 < abs(result).max() / estimate.bound(32767) <= 1


@pytest.mark.parametrize("q", PRIMES)
def test_an_exact_quotient_is_exact_over_its_whole_range(q):
    factor, shift = exact_quotient(q, 2 * q)
    x = np.arange(-2 * q, 2 * q + 1)
    assert ((x * factor >> 15) + (1 << shift - 1) >> shift == (x + q // 2) // q).all()


def test_sums_that_would_overflow_are_reduced_first(tmp_path):
    q, routine = PRIMES[-1], Routine("forty_times", "int16_t *x")
    (data,) = routine.arguments
    with routine.loop(q // 8 + 1, {data: 16}):
        block = routine.block()
        math = Arithmetic(block, Field(q))
        total = x = Residues(block.load(data)[0], q // 2)
        for _ in range(39):
            total = math.add(total, x)
        block.store(data, [math.centre(total)])
    (tmp_path / "sum.S").write_text(files("sum", [routine], {})["sum.S"])
    residues = np.resize(np.arange(q) - q // 2, 8 * (q // 8 + 1))
    lanes = residues.astype(np.int16)
    with NeonProgram([tmp_path / "sum.S"]) as program:
        program.call("forty_times", lanes)
    assert (lanes == (40 * residues + q // 2) % q - q // 2).all()


@pytest.mark.parametrize(
    ("scheme", "generator", "options", "cause"),
    [
        ("ntruhrss701", split, {"plan": "tmvp 5-3-3-2 leaf 8"}, "loses 5 bits"),
        ("ntruhps2048677", split, {"plan": "tmvp 5-3-3 leaf 8"}, "covers 360"),
        ("ntruhps2048677", split, {"plan": "tmvp 5-3-2-2 leaf 12"}, "a leaf of 8, 16"),
        ("ntruhps2048677", split, {"plan": "tmvp 5-3-3-2 leaf 8", "low_bits": 12}, "can spare 4"),
        ("sntrup761", multiplier, {"rader": 13}, "no root of unity of order 13"),
        ("sntrup761", multiplier, {"rader": 5}, "takes 192 coefficients"),
        ("sntrup761", multiplier, {"order": 10}, "even length"),
        ("sntrup761", jumps, {"first": 20, "shapes": []}, "multiple of 8"),
        ("sntrup761", jumps, {"first": 48, "shapes": [[6, 8]]}, "need 4 shapes"),
        ("sntrup761", sliced_steps, {"modulus": 5}, "modulo 2 or 3"),
    ],
)
def test_unsound_plans_are_refused_with_the_cause(scheme, generator, options, cause):
    with pytest.raises(PlanError, match=re.escape(cause)):
        generator.generate(manifest.find(scheme, "ref"), **options)


def test_products_that_could_overflow_32_bits_are_refused():
    field = Field(7879)
    transform = Transform(field, paired_points(field, 2), 6, 16)
    with pytest.raises(PlanError, match="can overflow"):
        products("rings", transform, (field.q, 2 * field.q))
