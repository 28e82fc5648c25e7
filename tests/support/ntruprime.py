"""NTRU Prime kernels called directly, and the specification's arithmetic to hold them to."""

import ctypes
import hashlib
import io
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from generator import manifest
from tests.support.matrix import IMPLS, built, strict_bench

RANDOM_SOURCE = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)
RANDOM_STUB = """#include <stddef.h>
int (*random_source)(unsigned char *, size_t);
int randombytes(unsigned char *out, size_t length) { return random_source(out, length); }
"""


def aligned(length, dtype, values=()):
    room = np.zeros(length * np.dtype(dtype).itemsize + 32, np.uint8)
    array = room[-room.ctypes.data % 32 :][: len(room) - 32].view(dtype)
    array[: len(values)] = values
    return array


class Kernel:
    def __init__(self, impl):
        bench = strict_bench("native")
        if reason := bench.skip_reason(impl):
            pytest.skip(reason)
        described = manifest.find(impl.scheme, impl.name)
        self.scheme, self.padded, self.prefix = described.scheme, described.padded, impl.prefix
        self.n, self.q, self.sizes = self.scheme.n, self.scheme.q, self.scheme.sizes
        with tempfile.TemporaryDirectory() as folder:
            library = Path(folder) / "kernel.so"
            link = ["cc", "-shared", "-fPIC", "-o", library, *built(bench, impl).objects]
            subprocess.run([*link, "-xc", "-"], input=RANDOM_STUB, text=True, check=True)
            self.library = ctypes.CDLL(str(library))

    def serve(self, data):
        """Makes these bytes the random source, which fails once they run out."""
        tape = io.BytesIO(data)

        def read(out, length):
            chunk = tape.read(length)
            ctypes.memmove(out, chunk, len(chunk))
            return 0 if len(chunk) == length else -1

        self._source = RANDOM_SOURCE(read)
        slot = ctypes.c_void_p.in_dll(self.library, "random_source")
        slot.value = ctypes.cast(self._source, ctypes.c_void_p).value

    def call(self, name, *arguments):
        pointers = [a if isinstance(a, bytes) else a.ctypes for a in arguments]
        return getattr(self.library, self.prefix + name)(*pointers)

    def big(self, values=()):
        return aligned(self.padded, np.int16, values)

    def small(self, values=()):
        return aligned(self.padded, np.int8, values)

    def buffers(self, *names, count=1):
        return [aligned(count * self.sizes[name], np.uint8) for name in names]

    def keypair(self):
        pk, sk = self.buffers("pk", "sk")
        assert self.call("crypto_kem_keypair", pk, sk) == 0
        return pk.tobytes(), sk.tobytes()

    def encapsulate(self, pk):
        ct, ss = self.buffers("ct", "ss")
        assert self.call("crypto_kem_enc", ct, ss, pk) == 0
        return ct.tobytes(), ss.tobytes()

    def decapsulate(self, ct, sk):
        [ss] = self.buffers("ss")
        assert self.call("crypto_kem_dec", ss, ct, sk) == 0
        return ss.tobytes()


@cache
def kernel(label):
    return Kernel(next(impl for impl in IMPLS if impl.label == label))


def centre(values, modulus):
    return (np.asarray(values, np.int64) + modulus // 2) % modulus - modulus // 2


def product(a, b, n, modulus):
    full = np.append(np.convolve(np.asarray(a[:n], np.int64), np.asarray(b[:n], np.int64)), 0)
    return centre(full[:n] + full[n:] + np.roll(full[n:], 1), modulus)


def prefixed_hash(prefix, data):
    return hashlib.sha512(bytes([prefix]) + data).digest()[:32]


def _shed(modulus, limit):
    count = 0
    while modulus >= limit:
        modulus, count = -(-modulus // 256), count + 1
    return count, modulus


def _merges(moduli):
    """For each pair, the number of bytes shed; and the moduli of the next list."""
    pairs = [_shed(m * n, 1 << 14) for m, n in zip(moduli[::2], moduli[1::2], strict=False)]
    return [count for count, _ in pairs], [left for _, left in pairs] + moduli[2 * len(pairs) :]


def encode(entries, moduli):
    """The mixed-radix encoding. An entry beyond its modulus gives a non-canonical string."""
    if len(entries) == 1:
        return entries[0].to_bytes(_shed(moduli[0], 2)[0], "little")
    counts, next_moduli = _merges(moduli)
    shed, merged = b"", []
    for i, count in enumerate(counts):
        rest, low = divmod(entries[2 * i] + moduli[2 * i] * entries[2 * i + 1], 256**count)
        shed += low.to_bytes(count, "little")
        merged.append(rest)
    return shed + encode(merged + entries[2 * len(counts) :], next_moduli)


def decode(data, moduli):
    if len(moduli) == 1:
        return [int.from_bytes(data, "little") % moduli[0]]
    counts, next_moduli = _merges(moduli)
    merged = decode(data[sum(counts) :], next_moduli)
    entries, stream = [], io.BytesIO(data)
    for i, count in enumerate(counts):
        y = int.from_bytes(stream.read(count), "little") + 256**count * merged[i]
        entries += [y % moduli[2 * i], y // moduli[2 * i] % moduli[2 * i + 1]]
    return entries + merged[len(counts) :]


def other_spellings(data, moduli):
    """Strings that decode as `data` does: one with a wrapped pair, and one with a wrapped top."""
    entries = decode(data, moduli)
    counts, next_moduli = _merges(moduli)
    for i, count in enumerate(counts):
        low, high = entries[2 * i], entries[2 * i + 1] + moduli[2 * i + 1]
        if (low + moduli[2 * i] * high) >> 8 * count < next_moduli[i]:
            yield encode([*entries[: 2 * i + 1], high, *entries[2 * i + 2 :]], moduli)
            break
    while len(moduli) > 1:
        moduli = _merges(moduli)[1]
    count = _shed(moduli[0], 2)[0]
    top = int.from_bytes(data[-count:], "little") + moduli[0]
    if top < 256**count:
        yield data[:-count] + top.to_bytes(count, "little")
