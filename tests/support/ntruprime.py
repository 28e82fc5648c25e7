"""NTRU Prime's arithmetic and encodings as specified, to hold the kernels to."""

import hashlib
import io

import numpy as np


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
