import re

import pytest

from ringbench.checks.stream_ciphers import chacha20, salsa20
from ringbench.gate.contracts import contract_changes
from ringbench.layouts import open_tree
from tests.support import toys
from tests.support.trees import flattened, lightsaber

# SUPERCOP's crypto_kem/lightsaber2/checksumsmall.
LIGHTSABER_CHECKSUM = "ed9aeed6633f2bbfaafe457f24a5798865b9839807b040a86d4bfcae3ddc098b"
OPERATIONS = {
    "hash": ["", "_BYTES"],
    "core": [""],
    "kem": ["_keypair", "_enc", "_dec", "_PUBLICKEYBYTES", "_SECRETKEYBYTES", "_BYTES"],
    "sign": ["", "_open", "_keypair", "_PUBLICKEYBYTES", "_SECRETKEYBYTES", "_BYTES"],
}
COMMON = {
    "MACROS": "crypto_kem_CIPHERTEXTBYTES\n"
    + "".join(f"crypto_{name}{x}\n" for name, endings in OPERATIONS.items() for x in endings),
    "PROTOTYPES.c": "extern int crypto_core(void);\nextern void crypto_hash(unsigned char *, "
    "const unsigned char *, const unsigned char *, __SIZE_TYPE__);\n",
    "include/mix.h": "#include <string.h>\n#include <stdint.h>\n#define LENGTH unsigned long long",
}
HASH = '#include "crypto_hash.h"\n#include "crypto_core_one.h"\n' + toys.MIX.replace(
    "void mix(uint8_t out[32], const uint8_t key[32]",
    "void crypto_hash(uint8_t *out, const uint8_t *key",
).replace("state = 1;", "state = crypto_core_one();")
CALLER = '#include "crypto_{}.h"\n#include "crypto_hash_mix.h"\n#define mix crypto_hash_mix\n'


@pytest.fixture
def root(tmp_path):
    files = {
        "crypto_core/one/ref/api.h": "",
        "crypto_core/one/ref/core.c": '#include "crypto_core.h"\nint crypto_core() { return 1; }',
        "crypto_kem/toy/ref/api.h": toys.KEM_API,
        "crypto_kem/toy/ref/kem.c": CALLER.format("kem") + toys.KEM,
        "crypto_kem/toy/ref/PQCgenKAT.c": "int absent(void);\nint main(void) { return absent(); }",
        "crypto_kem/toy/plus/api.h": toys.KEM_API,
        "crypto_kem/toy/plus/kem.cpp": "",
        "crypto_sign/seal/team/ref/api.h": toys.SIGN_API,
        "crypto_sign/seal/team/ref/sign.c": CALLER.format("sign") + toys.SIGN,
    }
    for name in ("ref", "avx2", "portable"):
        files[f"crypto_hash/mix/{name}/api.h"] = "#define CRYPTO_BYTES 32\n"
        files[f"crypto_hash/mix/{name}/hash.c"] = HASH
    files["crypto_hash/mix/avx2/architectures"] = "amd64\nx86\n"
    files["crypto_hash/mix/portable/hash.c"] = "#include <absent/library.h>\n"
    return toys.write_files(tmp_path, COMMON | files)


@pytest.mark.parametrize(("target", "chosen"), [("qemu-x86-64", "avx2"), ("qemu-cortex-m4", "ref")])
def test_subroutines_come_from_the_tree_and_suit_the_target(root, target, chosen):
    assert [x.label for x in open_tree(root).implementations] == ["toy/ref", "seal/team-ref"]
    _, built = toys.build(root, target, "toy/ref")
    assert built.implementation.summary == f"with crypto_core/one/ref, crypto_hash/mix/{chosen}"
    assert toys.faults(toys.checks(root, target, "toy/ref")) == {}


def test_a_wrong_subroutine_fails_the_checksum(root):
    checksum = root / "crypto_sign/seal/checksumsmall"
    checksum.write_text("0" * 64)
    failed = toys.checks(root, label="seal/team-ref")["checksum"]
    checksum.write_text(re.search(r"found +(\w+)", failed.log)[1] + "\n")
    assert toys.faults(toys.checks(root, "qemu-cortex-m4", "seal/team-ref")) == {}
    core = root / "crypto_core/one/ref/core.c"
    core.write_text(core.read_text().replace("return 1", "return 2"))
    assert list(toys.faults(toys.checks(root, label="seal/team-ref"))) == ["checksum"]


def test_a_checksum_may_be_added_but_not_changed_or_dropped_unseen(root):
    def with_checksum(text):
        (root / "crypto_kem/toy/checksumsmall").write_text(text)
        return open_tree(root).implementations[0]

    def changes(old, new):
        return [change.kind for change in contract_changes(old, new, [old])]

    none = open_tree(root).implementations[0]
    first, second = with_checksum("0" * 64), with_checksum("1" * 64)
    assert changes(none, first) == changes(first, first) == []
    assert changes(first, second) == changes(first, none) == ["digest"]


def test_our_lightsaber_has_the_published_checksum(tmp_path):
    sizes = lightsaber().primitive.sizes
    wrappers = (
        '#include "crypto_kem.h"\n'
        "int rb_crypto_kem_keypair(), rb_crypto_kem_enc(), rb_crypto_kem_dec();\n"
        "int crypto_kem_keypair(void *a, void *b) { return rb_crypto_kem_keypair(a, b); }\n"
        "int crypto_kem_enc(void *a, void *b, void *c) { return rb_crypto_kem_enc(a, b, c); }\n"
        "int crypto_kem_dec(void *a, void *b, void *c) { return rb_crypto_kem_dec(a, b, c); }\n"
    )
    names = ("PUBLICKEYBYTES", "SECRETKEYBYTES", "CIPHERTEXTBYTES", "BYTES")
    files = flattened(lightsaber(), tmp_path / "extracted", "rb_") | {
        "api.h": "".join(
            f"#define CRYPTO_{x} {n}\n" for x, (_, n) in zip(names, sizes, strict=True)
        ),
        "wrappers.c": wrappers,
        "../checksumsmall": LIGHTSABER_CHECKSUM,
    }
    toys.write_files(tmp_path / "crypto_kem/lightsaber2/ref", files)
    bench, built = toys.build(toys.write_files(tmp_path, COMMON), label="lightsaber2/ref")
    assert {x.check: x.status for x in bench.check_answers(built)}["checksum"] == "pass"


def test_the_ciphers_against_published_blocks():
    assert chacha20(bytes(32), 80).hex().startswith("76b8e0ada0f13d90405d6ae55386bd28")
    assert chacha20(bytes(32), 80)[64:].hex() == "9f07e7be5551387a98ba977c732d080d"
    assert salsa20(b"\x80" + bytes(31), 0, 16).hex() == "e3be8fdd8beca2e3ea8ef9475b29a6e7"
