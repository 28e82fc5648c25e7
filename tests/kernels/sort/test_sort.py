import ctypes

import numpy as np
import pytest

from tests.support.kernel_calls import aligned, kernel

# The x86 network has five shapes, by n.
SHAPES = ["ntruhps2048509/avx2-tmvp", *(f"sntrup{n}/avx2-cosets" for n in (761, 857, 953, 1277))]


@pytest.mark.parametrize("label", ["ntruhps2048677/c-tmvp4", "sntrup761/avx512-cosets", *SHAPES])
def test_sorting_every_count(label):
    kem = kernel(label)
    sort = getattr(kem.library, kem.prefix + "sort_int32")
    random, limits = np.random.default_rng(1), np.iinfo(np.int32)
    for count in range(kem.n + 1):
        room = -(-count // 32) * 32
        spread = random.integers(limits.min, limits.max, count, endpoint=True)
        ties = random.choice([limits.min, -1, 0, 1, limits.max], count)
        for values in (spread, ties):
            words = aligned(room + 8, np.int32, np.append(values, [-5] * (room + 8 - count)))
            sort(words.ctypes, ctypes.c_size_t(count))
            assert (words[:count] == np.sort(values)).all(), count
            assert (words[room:] == -5).all(), count
