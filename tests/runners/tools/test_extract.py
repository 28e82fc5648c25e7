import re
import shutil
import subprocess

import pytest

from ringbench.layouts import bundled_path
from ringbench.tools.extract import extract
from tests.support.matrix import IMPLS, strict_bench
from tests.support.trees import ringbench

CALLER = """#include "api.h"
#include "ring.h"
#include <stdlib.h>
#include <string.h>
int randombytes(uint8_t *out, size_t n) { while (n--) *out++ = (uint8_t)rand(); return 0; }
int main(void) {
    static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], ct[CRYPTO_CIPHERTEXTBYTES];
    uint8_t sent[CRYPTO_BYTES], received[CRYPTO_BYTES];
    static _Alignas(32) int16_t a[RING_PADDED] = {0, 3}, c[RING_PADDED];
    static _Alignas(32) int8_t s[RING_PADDED] = {0, 0, 1};
    ring_mul_small(c, a, s);
    return c[3] != 3 || crypto_kem_keypair(pk, sk) || crypto_kem_enc(ct, sent, pk) ||
           crypto_kem_dec(received, ct, sk) || memcmp(sent, received, sizeof sent);
}
"""


@pytest.mark.parametrize(
    ("scheme", "impl", "cc", "emulator"),
    [
        ("sntrup761", "ref", "cc", []),
        ("ntruhps2048677", "neon-tmvp5", "aarch64-linux-gnu-gcc", ["qemu-aarch64"]),
    ],
)
def test_extracted_code_stands_alone(tmp_path, scheme, impl, cc, emulator):
    folder = tmp_path / "out"
    assert ringbench("extract", scheme, impl, folder).returncode == 0
    subprocess.run(["make", "-s", "-C", folder, f"CC={cc}"], check=True)
    (tmp_path / "main.c").write_text(CALLER)
    link = [cc, "-static", "-Iout", "main.c", "out/libkem.a", "-o", "main"]
    subprocess.run(link, cwd=tmp_path, check=True)
    assert subprocess.run([*emulator, tmp_path / "main"], check=False).returncode == 0
    listing = subprocess.check_output(
        ["nm", "-gP", "--defined-only", folder / "libkem.a"], text=True
    )
    names = [line for line in listing.splitlines() if not line.endswith(":")]
    assert names
    assert all(name.startswith(f"rb_{scheme}_{impl.replace('-', '_')}_") for name in names)


AARCH64 = ["CC=aarch64-linux-gnu-gcc", "LDFLAGS=-static", "RUN=qemu-aarch64"]
# The first impl of each method and instruction set; a number in a name is only a size.
EACH_METHOD = {(x.isa, re.sub(r"-?\d+", "", x.name)): x for x in reversed(IMPLS)}.values()
OWN_HASHES = """#include "hash/own/hashes.h"
#define THEIRS(name) rb_{scheme}_ref_##name
#define DIGEST(name) void THEIRS(name)(uint8_t *, const uint8_t *, size_t); \\
    void rb_own_##name(uint8_t *out, const uint8_t *in, size_t n) {{ THEIRS(name)(out, in, n); }}
#define SHAKE void THEIRS(shake128)(uint8_t *, size_t, const uint8_t *, size_t); \\
    void rb_own_shake128(uint8_t *out, size_t m, const uint8_t *in, size_t n) {{ \\
        THEIRS(shake128)(out, m, in, n); }}
#define AES void THEIRS(aes256_stream)(uint8_t *, size_t, const uint8_t *); \\
    void rb_own_aes256_stream(uint8_t *out, size_t n, const uint8_t *key) {{ \\
        THEIRS(aes256_stream)(out, n, key); }}
{functions}
"""


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def make(folder, *arguments, **options):
    return run("make", "-s", "-C", folder, *arguments, **options)


def extracted(tmp_path, scheme, impl):
    folder = tmp_path / f"{scheme}-{impl}"
    assert ringbench("extract", scheme, impl, folder).returncode == 0
    return folder


@pytest.mark.parametrize(
    "impl",
    [
        pytest.param(x, id=x.label, marks=() if x in EACH_METHOD else pytest.mark.full)
        for x in IMPLS
    ],
)
def test_an_extract_builds_without_warnings_and_passes_its_self_test(tmp_path, impl):
    if impl.isa.startswith("avx") and (reason := strict_bench("native").skip_reason(impl)):
        pytest.skip(reason)
    extract(impl, tmp_path)
    make(tmp_path, "test", "CFLAGS=-Wall -Wextra -Werror", *AARCH64 * (impl.isa == "neon"))


@pytest.mark.parametrize(
    ("file", "old", "new", "check"),
    [
        (
            "saber/kem.c",
            "decrypt(message_and_hash, ct, sk);",
            "decrypt(message_and_hash, sk, sk);",
            1,
        ),
        ("hash/sha3.h", "SHA3_DOMAIN = 0x06", "SHA3_DOMAIN = 0x07", 2),
        ("saber/kem.c", "return -1;", "return 0;", 4),
        ("api.c", "(WITH_ROOM(depth) +", "((depth) / 2 +", 5),
    ],
)
def test_the_self_test_names_a_planted_fault(tmp_path, file, old, new, check):
    folder = extracted(tmp_path, "lightsaber", "ref")
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    output = make(folder, "test", "CFLAGS=-O1", status=2)
    assert f"Error {check}" in output and output.count("FAILED") == 1


@pytest.mark.parametrize(
    "scheme",
    [
        "lightsaber",
        *(
            pytest.param(x, marks=pytest.mark.full)
            for x in sorted({x.scheme for x in IMPLS} - {"lightsaber"})
        ),
    ],
)
def test_auto_picks_what_each_processor_can_run(tmp_path, scheme):
    folder = extracted(tmp_path, scheme, "auto")
    best = next(x for x in IMPLS if x.isa == "avx512")
    if not strict_bench("native").skip_reason(best):
        assert f"{scheme}, avx512-" in make(folder, "test", "LDFLAGS=-static")
    compiler = ["CC=x86_64-linux-gnu-gcc", "LDFLAGS=-static"]
    # The last has AVX2, but no system that saves its registers.
    for cpu, start in (("Nehalem", "c-"), ("Haswell", "avx2-"), ("Haswell,-xsave", "c-")):
        assert f"{scheme}, {start}" in make(
            folder, "test", *compiler, f"RUN=qemu-x86_64 -cpu {cpu}"
        )
    make(folder, "clean")
    assert f"{scheme}, neon-" in make(folder, "test", *AARCH64)


def test_two_extracts_include_and_link_together_under_cmake(tmp_path):
    first, second = extracted(tmp_path, "lightsaber", "ref"), extracted(tmp_path, "saber", "ref")
    includes = "".join(
        f'#include "{x}/{h}"\n' for x in (first, second) for h in ("api.h", "ring.h")
    )
    (tmp_path / "main.cpp").write_text(
        includes
        + """#include "rb_saber_ref.h"
int randombytes(uint8_t *out, size_t n) { while (n--) out[n] = n; return 0; }
static_assert(RB_LIGHTSABER_REF_CRYPTO_PUBLICKEYBYTES == 672, "");
static_assert(RB_SABER_REF_CRYPTO_PUBLICKEYBYTES == 992, "");
#if defined(CRYPTO_BYTES) || defined(crypto_kem_enc) || defined(ring_mul)
#error an ambiguous name
#endif
int main() {
    static uint8_t pk[2][992], sk[RB_SABER_REF_CRYPTO_SECRETKEYBYTES];
    return rb_lightsaber_ref_crypto_kem_keypair(pk[0], sk) ||
           rb_saber_ref_crypto_kem_keypair(pk[1], sk) || pk[0][991] || !pk[1][991];
}
"""
    )
    (tmp_path / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.21)\nproject(both CXX)\nadd_subdirectory({first.name})\n"
        f"add_subdirectory({second.name})\nadd_executable(main main.cpp)\n"
        "target_link_libraries(main rb_lightsaber_ref rb_saber_ref)\n"
    )
    run("sh", "-ec", "cmake -B build; cmake --build build; build/main", cwd=tmp_path)


@pytest.mark.full
def test_cmake_builds_and_tests_auto(tmp_path):
    folder = extracted(tmp_path, "ntruhps2048509", "auto")
    output = run("sh", "-ec", "cmake -B b; cmake --build b; ctest --test-dir b", cwd=folder)
    assert "100% tests passed" in output


@pytest.mark.parametrize(
    ("scheme", "impl", "functions"),
    [
        ("lightsaber", "c-toom4", "DIGEST(sha3_256) DIGEST(sha3_512) SHAKE"),
        ("ntruhps2048509", "c-ntt", "DIGEST(sha3_256)"),
        ("ntrulpr653", "c-toom4", "DIGEST(sha512) AES"),
        pytest.param("sntrup653", "avx2-cosets", "DIGEST(sha512)", marks=pytest.mark.full),
    ],
)
def test_a_users_hashes_replace_the_bundled_ones(tmp_path, scheme, impl, functions):
    lender, folder = (
        extracted(tmp_path / "theirs", scheme, "ref"),
        extracted(tmp_path, scheme, impl),
    )
    make(lender, "CFLAGS=-O1")  # it stands for any library of hashes
    (folder / "own.c").write_text(OWN_HASHES.format(scheme=scheme, functions=functions))
    assert "rb_own_" in make(folder, "test", "CFLAGS=-DRB_OWN_HASHES", status=2)
    make(folder, "test", "CFLAGS=-DRB_OWN_HASHES", f"LDLIBS=own.c {lender / 'libkem.a'}")
    defined = run("nm", "--defined-only", folder / "libkem.a")
    assert not any(core in defined for core in ("keccak_permute", "sha512_blocks"))


def test_the_readme_names_the_commit(tmp_path):
    tree = shutil.copytree(bundled_path(), tmp_path / "kernels")
    git = "git -c user.name=T -c user.email=t@example.org"
    script = f"git init -q; git add .; {git} commit -qm Start; git rev-parse HEAD"
    commit = run("sh", "-ec", script, cwd=tree).strip()
    for number, ending in enumerate((".", ", with uncommitted changes.")):
        out = tmp_path / str(number)
        assert ringbench("extract", "saber", "ref", out, "--tree", tree).returncode == 0
        assert f"commit {commit}{ending}" in (out / "README.md").read_text()
        (tree / "notes").write_text("")


def test_auto_names_an_unknown_scheme(tmp_path):
    finished = ringbench("extract", "sabre", "auto", tmp_path)
    assert (finished.returncode, "sabre" in finished.stderr) == (2, True)


def test_every_extracted_file_carries_the_licence(tmp_path):
    assert ringbench("extract", "saber", "ref", tmp_path).returncode == 0
    files = {path: path.read_text() for path in tmp_path.rglob("*") if path.is_file()}
    assert "Version 2.0" in files.pop(tmp_path / "LICENSE-APACHE")
    assert "The Ringbench authors" in files.pop(tmp_path / "LICENSE-MIT")
    assert tmp_path / "Makefile" in files
    for first, second, *_ in map(str.splitlines, files.values()):
        assert "SPDX-License-Identifier: Apache-2.0 OR MIT" in first
        assert "The Ringbench authors" in second


def test_another_trees_code_is_not_put_under_our_licence(tmp_path):
    tree, out = tmp_path / "theirs", tmp_path / "out"
    shutil.copytree(bundled_path(), tree, ignore=shutil.ignore_patterns("build"))
    assert ringbench("extract", "saber", "ref", out, "--tree", tree).returncode == 0
    assert not list(out.glob("LICENSE*"))
    assert not any("SPDX" in path.read_text() for path in out.rglob("*") if path.is_file())


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "Makefile").write_text("mine")
    finished = ringbench("extract", "saber", "ref", tmp_path)
    assert (finished.returncode, "exists" in finished.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
