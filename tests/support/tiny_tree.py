"""A ringbench.toml tree with a one-byte stand-in for a KEM, which builds in a moment."""

import hashlib

# The first seed that NIST's known-answer generator draws.
_SEED = (
    "061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479"
    "D09D86DC9ABCFDE7056A8C266F9EF97ED08541DBD2E1FFA1"
)
_RECORD = f"count = 0\nseed = {_SEED}\npk = 01\nsk = 02\nct = 03\nss = 05\n"
_SOURCE = """\
int crypto_kem_keypair(unsigned char *pk, unsigned char *sk) {
    for (volatile int i = 0; i < WORK; i++) {}
    *pk = 1;
    *sk = 2;
    return 0;
}
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk) {
    *ct = *pk + 2;
    *ss = *ct + 2;
    return 0;
}
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk) {
    *ss = *ct + *sk;
    return 0;
}
"""
_ENTRY = """\
[[impl]]
scheme = "tiny"
name = "{name}"
sources = ["{name}.c"]
sizes = {{ pk = 1, sk = 1, ct = 1, ss = 1 }}
digest = "{digest}"
"""


def tiny_tree(**work):
    """The files of a tree with one impl for each keyword, whose `keypair` loops that often."""
    digest = hashlib.sha256(_RECORD.encode()).hexdigest()
    files = {f"{name}.c": _SOURCE.replace("WORK", str(count)) for name, count in work.items()}
    entries = (_ENTRY.format(name=name, digest=digest) for name in work)
    return files | {"ringbench.toml": "\n".join(entries)}
