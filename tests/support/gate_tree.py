"""A tree of toy KEMs that builds in a blink, with knobs for the faults that a gate must see."""

import hashlib

from tests.support.repository import Repository

# The first seed of NIST's generator, which every known-answer file starts with.
_SEED = (
    "061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479D09D86DC9ABCFDE7"
    "056A8C266F9EF97ED08541DBD2E1FFA1"
)


def source(turns=1000, mask=1, leak=False, frame=16):
    """`turns` is the work of `stir`, in encaps alone. `mask` changes the answers."""
    branch = "randombytes(sk, 1); if (sk[0] & 1) idle(3);" if leak else ""
    return f"""
#define IDLE(n) for (unsigned i = 0, x = 3; i < n; i++) {{ x *= x; asm volatile("" : "+r"(x)); }}
int randombytes(unsigned char *out, unsigned long length);
__attribute__((noinline)) void idle(unsigned n) {{ IDLE(n) }}
__attribute__((noinline)) void stir(void) {{ IDLE({turns}) }}
__attribute__((noinline)) void settle(void) {{ IDLE(1001) }}
int crypto_kem_keypair(unsigned char *pk, unsigned char *sk) {{
    {branch}
    volatile unsigned char frame[{frame}];
    for (int i = 0; i < {frame}; i++) frame[i] = 7;
    pk[0] = sk[0] = frame[0];
    return 0;
}}
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk) {{
    stir();
    settle();
    ct[0] = pk[0];
    ss[0] = ct[0] ^ {mask};
    return 0;
}}
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk) {{
    ss[0] = ct[0] ^ {mask};
    return 0;
}}
"""


def settings(impls=("ref",), mask=1, more=""):
    record = f"count = 0\nseed = {_SEED}\npk = 07\nsk = 07\nct = 07\nss = {7 ^ mask:02X}\n"
    entries = (
        f'[[impl]]\nscheme = "toy"\nname = "{name}"\nsources = ["kem.c"]\nflags = ["-O1"]\n'
        "sizes = { pk = 1, sk = 1, ct = 1, ss = 1 }\n"
        f'digest = "{hashlib.sha256(record.encode()).hexdigest()}"\n'
        for name in impls
    )
    return "\n".join([*entries, more])


def start(repository: Repository, more=""):
    """The first commit."""
    return repository.commit("Start", {"kem.c": source(), "ringbench.toml": settings(more=more)})
