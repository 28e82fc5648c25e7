import json

import pytest

from tests.support import toys

DETACHED = 'sign = "crypto_sign_signature", verify = "crypto_sign_verify", detached = true'
MESSAGE_FIRST = ", message_first = true"
LONG = 'lengths = "unsigned long long", hook_lengths = "unsigned long long"'
WITH_CONTEXT = 'sign = "crypto_sign_ctx", verify = "crypto_sign_open_ctx", context = true'


def tree(root, flags=(), interface="", keys=""):
    described = f"""primitive = "sign"
sources = ["*.c"]
flags = {json.dumps(["-O2", *flags])}
interface = {{ {interface} }}
{toys.SIGN_SIZES}
{keys}"""
    return toys.described(root, toys.SIGN_FILES, described)


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    return f'digest = "{toys.digest(tree(tmp_path_factory.mktemp("sign")))}"'


@pytest.mark.parametrize(
    ("target", "flags", "interface"),
    [
        ("native", [], ""),
        ("native", [], DETACHED.replace("crypto_sign_verify", "verify_message") + MESSAGE_FIRST),
        ("qemu-cortex-m4", ["-DLENGTH=unsigned long long"], LONG),
        ("qemu-rv32", ["-DLENGTH=unsigned long long"], f"{LONG}, {DETACHED}"),
        ("qemu-rv32", ["-DWITH_CONTEXT"], WITH_CONTEXT),
    ],
)
def test_every_interface_gives_the_same_answers(tmp_path, known, target, flags, interface):
    found = toys.checks(tree(tmp_path, flags, interface, known), target)
    assert toys.faults(found) == {}
    assert {"kat", "forgery", "memory", "abi"} <= found.keys()
    assert found["forgery"].findings == []


@pytest.mark.full
def test_the_emulated_board(tmp_path, known, monkeypatch):
    monkeypatch.setenv("RINGBENCH_BOARD", "qemu-stm32f405")
    large = tree(tmp_path, keys=known) / "ringbench.toml"  # as ML-DSA-87's, in a board's RAM
    large.write_text(large.read_text().replace("sig = 64", "sig = 4627"))
    assert toys.faults(toys.checks(tmp_path, "stm32f4", full=True)) == {}
    lax = tree(tmp_path, ["-DACCEPT(x)=1"], keys=known)
    assert list(toys.faults(toys.checks(lax, "stm32f4"))) == ["forgery"]


@pytest.mark.parametrize(
    ("flag", "interface", "parts"),
    [
        ("-DACCEPT(x)=1", "", ["signature", "public key"]),
        ("-DACCEPT(x)=1", DETACHED, ["signature", "public key", "message"]),
        ("-DTAG_BYTES_COMPARED=31", DETACHED, ["signature"]),
        ("-DMESSAGE_BYTES_SKIPPED=1", "", ["signature"]),
        ("-DMESSAGE_BYTES_SKIPPED=1", DETACHED, ["message"]),
        ("-DKEY_USED(pk)=salt", "", ["public key"]),
    ],
)
def test_a_lax_verifier_fails(tmp_path, flag, interface, parts):
    found = toys.checks(tree(tmp_path, [flag], interface))
    assert list(toys.faults(found)) == ["forgery"]
    assert [x.kind for x in found["forgery"].findings] == [f"damaged {x} verifies" for x in parts]


def test_a_second_encoding_is_reported_and_is_no_forgery(tmp_path):
    # As in old Falcon, where zero had two signs: for some signatures, one bit does not count.
    rule = "x || (sig[1] & 3 && !memcmp(expected, sig + 32, 31) && (expected[31] ^ sig[63]) == 1)"
    check = toys.checks(tree(tmp_path, [f"-DACCEPT(x)=({rule})"], DETACHED))["forgery"]
    assert (check.status, [x.kind for x in check.findings]) == ("pass", ["malleable signature"])


def test_other_answers_and_a_verifier_that_refuses_all_fail(tmp_path, known):
    assert "differ" in toys.faults(toys.checks(tree(tmp_path, ["-DODDS=16"], keys=known)))["kat"]
    found = toys.faults(toys.checks(tree(tmp_path, ["-DACCEPT(x)=0"])))
    assert "verify returned -1" in found["kat"]


def test_signing_is_a_mean_over_fixed_inputs_with_its_spread(tmp_path):
    def signing(odds):
        root = tree(tmp_path, [f"-DODDS={odds}"], keys="messages = 100")
        return toys.figures(root, "sign", "qemu-rv32")["instructions"]

    once, varied = signing(1), signing(4)
    assert (once.spread.samples, once.spread.q1) == (100, once.spread.q3)
    assert varied.spread.q1 < varied.value < varied.spread.q3
    assert 2.8 < varied.value / once.value < 5.2  # four tries on average
    assert signing(4) == varied
    timed = toys.figures(tree(tmp_path, keys="messages = 4000"), "sign")
    assert [x.spread.samples for x in timed.values() if x.spread] == [4000]
