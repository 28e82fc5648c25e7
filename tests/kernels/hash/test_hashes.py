"""The hashes against hashlib and the standards' formulas, at every length around a block."""

import ctypes
import hashlib
import random
import re
from functools import reduce
from itertools import count, islice
from math import isqrt
from operator import xor

import pytest

from generator.manifest import ROOT
from generator.math.modular import is_prime
from tests.support.kernel_calls import kernel

SABER = pytest.mark.parametrize(
    "label", [f"lightsaber/{name}" for name in ("ref", "avx2-ntt", "avx512-ntt")]
)
LPRIME = pytest.mark.parametrize(
    "label", [f"ntrulpr761/{name}" for name in ("ref", "avx2-rader", "avx512-cosets")]
)
GUARD = b"\xa5" * 32
AES_POLYNOMIAL = 0x11B


def output_of(label, name, length, *arguments):
    """The function's output, after checking that it wrote nothing past it."""
    kem, out = kernel(label), ctypes.create_string_buffer(bytes(length) + GUARD)
    values = [ctypes.c_size_t(a) if isinstance(a, int) else a for a in arguments]
    getattr(kem.library, kem.prefix + name)(out, *values)
    assert out.raw[length:-1] == GUARD
    return out.raw[:length]


def messages():
    source = random.Random(1)
    return [source.randbytes(length) for length in (*range(400), 511, 512, 640, 1159, 2067)]


@SABER
def test_sha3_and_shake(label):
    for text in messages():
        size = len(text)
        assert output_of(label, "sha3_256", 32, text, size) == hashlib.sha3_256(text).digest()
        assert output_of(label, "sha3_512", 64, text, size) == hashlib.sha3_512(text).digest()
        stream = hashlib.shake_128(text).digest(size)
        assert output_of(label, "shake128", size, size, text, size) == stream


@LPRIME
def test_sha512(label):
    for text in messages():
        assert output_of(label, "sha512", 64, text, len(text)) == hashlib.sha512(text).digest()


class Job(ctypes.Structure):
    _fields_ = (
        ("function", ctypes.c_int),
        ("out", ctypes.c_void_p),
        ("out_length", ctypes.c_size_t),
        ("text", ctypes.c_void_p),
        ("length", ctypes.c_size_t),
        ("unwritten", ctypes.c_size_t),
        ("squeezing", ctypes.c_int),
        ("state", ctypes.c_uint64 * 25),
    )


class RandomJob:
    def __init__(self, source):
        length = source.choice([0, 71, 72, 135, 136, 167, 168, source.randrange(900)])
        self.text, function = source.randbytes(length), source.randrange(3)
        digest = (hashlib.sha3_256, hashlib.sha3_512, hashlib.shake_128)[function](self.text)
        size = digest.digest_size or source.choice([1, 168, 169, source.randint(1, 900)])
        self.answer = digest.digest() if digest.digest_size else digest.digest(size)
        self.input = ctypes.create_string_buffer(self.text)
        self.out = ctypes.create_string_buffer(bytes(size) + GUARD)
        self.job = Job(
            function, ctypes.addressof(self.out), size, ctypes.addressof(self.input), length
        )


@pytest.mark.parametrize("label", ["lightsaber/avx2-ntt", "lightsaber/avx512-ntt"])
def test_a_job_beside_another_reads_only_what_is_written_and_both_are_right(label):
    kem, source = kernel(label), random.Random(2)
    function, advanced = getattr(kem.library, kem.prefix + "sha3_await"), 0

    def wait(wanted, spare, beside):
        function(ctypes.byref(wanted.job), ctypes.c_size_t(spare), ctypes.byref(beside.job))

    for _ in range(500):
        first, second = RandomJob(source), RandomJob(source)
        written = source.choice([len(second.text), source.randint(0, len(second.text))])
        second.job.unwritten = len(second.text) - written
        second.input.raw = second.text[:written] + bytes(second.job.unwritten)
        ready = source.randint(1, len(first.answer))
        wait(first, len(first.answer) - ready, second)
        assert first.out.raw[:ready] == first.answer[:ready]
        advanced += any(second.job.state)

        second.input.raw = second.text
        wait(second, 0, first)
        wait(first, 0, second)
        assert first.out.raw[:-1] == first.answer + GUARD
        assert second.out.raw[:-1] == second.answer + GUARD
    assert advanced > 100


def binary_product(a, b, modulus):
    product = reduce(xor, (a << i for i in range(b.bit_length()) if b >> i & 1), 0)
    while (excess := product.bit_length() - modulus.bit_length()) >= 0:
        product ^= modulus << excess
    return product


def aes_product(a, b):
    return binary_product(a, b, AES_POLYNOMIAL)


def affine_part(byte):
    spread = reduce(xor, (byte << shift for shift in range(5)))
    return (spread ^ spread >> 8) & 0xFF


POWERS_OF_3 = [reduce(aes_product, [3] * n, 1) for n in range(255)]
SBOX = {0: 0x63} | {x: affine_part(POWERS_OF_3[-n]) ^ 0x63 for n, x in enumerate(POWERS_OF_3)}


def aes256(key, block):
    """FIPS 197, byte by byte."""
    keys = list(key)
    for i in range(8, 60):
        word = [SBOX[byte] for byte in keys[-4:]] if i % 4 == 0 else keys[-4:]
        if i % 8 == 0:
            word = [word[1] ^ 1 << (i // 8 - 1), word[2], word[3], word[0]]
        keys += map(xor, keys[-32:-28], word)
    state = list(map(xor, block, keys))
    for number in range(1, 15):
        state = [SBOX[state[5 * i % 16]] for i in range(16)]
        if number < 14:
            columns = [state[i & 12 :][:4] * 2 for i in range(16)]
            state = [
                reduce(xor, map(aes_product, column[i % 4 :], (2, 3, 1, 1)))
                for i, column in enumerate(columns)
            ]
        state = list(map(xor, state, keys[16 * number :]))
    return bytes(state)


@LPRIME
def test_aes_stream(label):
    example = aes256(range(32), bytes.fromhex("00112233445566778899aabbccddeeff"))
    assert example.hex() == "8ea2b7ca516745bfeafc49904b496089"
    key = random.Random(3).randbytes(32)
    stream = output_of(label, "aes256_stream", 5120, 5120, key)
    for block in (*range(18), 255, 256, 257, 319):
        assert stream[16 * block :][:16] == aes256(key, block.to_bytes(16, "big"))
    for length in (*range(300), 3044, 5108):
        assert output_of(label, "aes256_stream", length, length, key) == stream[:length]


def table(header, name):
    body = re.search(name + r"\[\w+\] = \{(.*?)\}", (ROOT / "hash" / header).read_text(), re.S)[1]
    return [int(entry, 0) for entry in re.findall(r"\w+", body)]


def test_sha512_constants_follow_their_formulas():
    primes = list(islice(filter(is_prime, count(2)), 80))
    start = [isqrt(prime << 128) % 2**64 for prime in primes[:8]]
    assert table("sha512_constants.h", "SHA512_START") == start
    for prime, fraction in zip(primes, table("sha512_constants.h", "SHA512_ROUND"), strict=True):
        root = int(prime ** (1 / 3)) << 64 | fraction
        assert root**3 <= prime << 192 < (root + 1) ** 3


def test_keccak_constants_follow_their_formulas():
    bits = [binary_product(1 << power, 1, 0x171) & 1 for power in range(7 * 24)]
    iota = [sum(bits[7 * i + j] << 2**j - 1 for j in range(7)) for i in range(24)]
    assert table("keccak_constants.h", "KECCAK_IOTA") == iota
    rho, x, y = [0] * 25, 1, 0
    for step in range(24):
        rho[x + 5 * y], x, y = (step + 1) * (step + 2) // 2 % 64, y, (2 * x + 3 * y) % 5
    assert table("keccak_constants.h", "KECCAK_RHO") == rho


def test_the_tower_field_maps_follow_their_formulas():
    def gf16(a, b):
        return binary_product(a, b, 0b10011)

    def tower_product(a, b):
        (a1, a0), (b1, b0) = divmod(a, 16), divmod(b, 16)
        top = gf16(a1, b1)
        return (top ^ gf16(a1, b0) ^ gf16(a0, b1)) << 4 | gf16(top, 14) ^ gf16(a0, b0)

    def mapped(name, byte):
        images = table("c/aes_sbox.h", name)
        return reduce(xor, (image for i, image in enumerate(images) if byte >> i & 1), 0)

    root = mapped("AES_TO_TOWER", 2)
    for byte in range(256):
        image, (high, low) = mapped("AES_TO_TOWER", byte), divmod(byte, 16)
        assert mapped("AES_TO_TOWER", aes_product(byte, 2)) == tower_product(image, root)
        assert mapped("AES_FROM_TOWER", image) == affine_part(byte)
        assert mapped("AES_NORM_SQUARES", byte) == gf16(14, gf16(high, high)) ^ gf16(low, low)
