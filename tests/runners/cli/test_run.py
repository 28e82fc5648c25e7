"""`run`, `check`, `list`, `profile` and `versus`, as a user calls them."""

import json
import shutil
from importlib import metadata

import pytest

from ringbench.layouts import bundled_path
from tests.support.trees import ringbench, ringbench_json

LIGHTSABER = ("--scheme", "lightsaber", "--impl", "ref")


def figures(report):
    return {(r["operation"], r["metric"]): r for r in report["results"]}


def verdicts(report):
    return {(c["impl"], c["check"]): c for c in report["checks"]}


@pytest.fixture
def kernels(tmp_path):
    ignore = shutil.ignore_patterns("build", "__pycache__")
    return shutil.copytree(bundled_path(), tmp_path / "kernels", ignore=ignore)


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_native_figures_keep_their_samples_and_are_never_relabelled():
    report = ringbench_json("run", *LIGHTSABER, "--op", "mul", "--op", "encaps")
    metric = report["testbeds"][0]["fingerprint"]["counter"].split(":")[0]
    found = figures(report)
    metrics = (metric, "stack-bytes", "code-bytes")
    assert set(found) == {(op, m) for op in ("mul", "encaps") for m in metrics}
    timed = found["mul", metric]
    assert 0 < timed["spread"]["q1"] <= timed["value"] <= timed["spread"]["q3"]
    assert timed["spread"]["samples"] >= 5
    assert (timed["unit"], timed["provenance"]) == (metric, "measured")
    assert found["mul", "code-bytes"]["value"] < found["encaps", "code-bytes"]["value"]
    assert 2048 <= found["mul", "stack-bytes"]["value"] < 2048 + 512  # 512 32-bit sums


@pytest.mark.parametrize("target", ["qemu-x86-64", "qemu-aarch64", "qemu-cortex-m4", "qemu-rv32"])
def test_counts_repeat_exactly_and_both_tracers_agree(target, monkeypatch):
    def counts():
        report = ringbench_json("run", *LIGHTSABER, "--op", "mul", "--target", target)
        return {result["metric"]: result["value"] for result in report["results"]}

    first = counts()
    monkeypatch.setenv("PADDING_THAT_MOVES_THE_STACK", "x" * 1001)
    assert counts() == first
    assert not {"ticks", "cycles"} & set(first)
    monkeypatch.setenv("RINGBENCH_QEMU_PLUGIN", "off")
    assert counts()["instructions"] == first["instructions"]


def test_a_function_of_known_length_is_counted_exactly(planted):
    helpers = r'__asm__(".text\n.globl my_loop\nmy_loop: subs x0, x0, 1\n b.ne my_loop\n ret");'
    keys = 'functions = [{ name = "loop", symbol = "loop", args = [{ value = 1000 }] }]'
    planted.add("counted", helpers=helpers, keys=keys)
    selection = ("--tree", planted.root, "--target", "qemu-aarch64", "--op", "loop")
    found = figures(ringbench_json("run", *selection))
    assert found["loop", "instructions"]["value"] == 2001
    assert found["loop", "stack-bytes"]["value"] == 0
    profile = ringbench_json("profile", *selection)
    assert profile["by_function"] == {"my_loop": 2001}
    assert profile["by_kind"] == {"branch": 1001, "arithmetic": 1000}


def test_model_cycles_are_marked_as_an_estimate():
    report = ringbench_json("run", *LIGHTSABER, "--op", "mul", "--target", "qemu-cortex-m4")
    estimate = figures(report)["mul", "model-cycles"]
    assert estimate["provenance"] == "estimated"
    assert "%" in estimate["note"]
    assert estimate["value"] > figures(report)["mul", "instructions"]["value"]


def test_a_wrong_constant_is_reported_and_gets_no_figure(kernels):
    replace(kernels / "common/schoolbook.c", "x & (RING_Q - 1)", "x & (RING_Q - 2)")
    selection = ("--tree", kernels, "--scheme", "lightsaber", "--impl", "ref", "--impl", "c-toom4")
    report = ringbench_json("run", *selection, "--op", "mul", status=1)
    assert verdicts(report)["ref", "kat"]["status"] == "fail"
    assert "expected SHA-256" in verdicts(report)["ref", "kat"]["log"]
    assert "coefficient" in verdicts(report)["ref", "product"]["detail"]
    assert {result["impl"] for result in report["results"]} == {"c-toom4"}


def test_a_product_that_is_wrong_only_at_the_extremes_fails(kernels):
    wrong = "    c[0] ^= a[0] == RING_Q - 1 && a[1] == RING_Q - 1;\n"
    source = kernels / "common/schoolbook.c"
    source.write_text(source.read_text().removesuffix("}\n") + wrong + "}\n")
    found = verdicts(ringbench_json("check", "--tree", kernels, *LIGHTSABER, status=1))
    assert found["ref", "kat"]["status"] == "pass"
    assert "all max" in found["ref", "product"]["detail"]


def test_each_kind_of_failure_is_named_and_the_rest_go_on(planted, monkeypatch):
    monkeypatch.setenv("RINGBENCH_TIMEOUT", "5")
    planted.add("broken", encaps="this is not C")
    planted.add("crashes", encaps='fputs("last words", stderr); *(volatile int *)8 = 0;')
    planted.add("hangs", encaps="for (;;) sink = 1;")
    planted.add("quits", encaps="exit(0);")
    planted.add("accepts", helpers="uint8_t kept[32];", encaps="__builtin_memcpy(kept, ss, 32);",
                decaps="__builtin_memcpy(ss, kept, 32);")  # fmt: skip
    planted.add("exotic", keys='features = ["no_such_feature"]')
    planted.add("chatty", encaps='puts("hello");')
    report = ringbench_json("run", "--tree", planted.root, "--op", "decaps", status=1)
    found = verdicts(report)
    assert "broken.c:" in found["broken", "build"]["log"]
    assert "Segmentation fault" in found["crashes", "kat"]["detail"]
    assert found["crashes", "kat"]["log"] == "last words"
    assert "hung" in found["hangs", "kat"]["detail"]
    assert "ended before" in found["quits", "kat"]["detail"]
    assert "did not encapsulate" in found["accepts", "rejection"]["detail"]
    assert report["skipped"][0]["reason"] == "this processor lacks no_such_feature"
    assert {result["impl"] for result in report["results"]} == {"chatty"}


def test_the_sanitizers_catch_what_known_answers_miss(planted):
    planted.add("overreads", decaps="sink = ct[CRYPTO_CIPHERTEXTBYTES];")
    found = verdicts(ringbench_json("check", "--tree", planted.root, "--full", status=1))
    assert found["overreads", "kat"]["status"] == "pass"
    assert "heap-buffer-overflow" in found["overreads", "sanitizers"]["detail"]


def test_only_changed_code_is_measured_again(planted, tmp_path):
    planted.add("mine")
    earlier = tmp_path / "earlier.json"
    earlier.write_text(json.dumps(ringbench_json("run", "--tree", planted.root)))
    replace(planted.root / "mine.c", "int my_enc", "/* moves lines */\n\nint my_enc")
    replace(planted.root / "mine.c", "ct, sk);", "ct, sk); sink = 1;")
    report = ringbench_json("run", "--tree", planted.root, "--carry", earlier)
    carried = {(result["operation"], result["carried"]) for result in report["results"]}
    assert carried == {("keypair", True), ("encaps", True), ("decaps", False)}
    other = ringbench_json("run", "--tree", planted.root, "--carry", earlier, "--cflags=-DOTHER")
    assert not any(result["carried"] for result in other["results"])


def test_a_changed_header_rebuilds(planted):
    planted.add("mine", helpers='#define FILE_NAME "flaw.h"\n#include FILE_NAME', decaps="FLAW;")
    (planted.root / "flaw.h").write_text("#define FLAW\n")
    assert ringbench("check", "--tree", planted.root).returncode == 0
    (planted.root / "flaw.h").write_text("#define FLAW ss[0] ^= 1\n")
    assert ringbench("check", "--tree", planted.root).returncode == 1


def test_versus_takes_impls_from_two_trees(planted):
    planted.add("mine")
    pair = ("lightsaber/ref", f"{planted.root}:lightsaber/mine")
    [timed] = ringbench_json("versus", *pair, "--op", "decaps", "--processes", 2)["operations"]
    assert 0 < timed["low"] <= timed["ratio"] <= timed["high"]
    rows = ringbench_json("versus", *pair, "--target", "qemu-aarch64")["operations"]
    assert [row["metric"] for row in rows] == ["instructions", "model-cycles"] * 3
    counted = rows[::2]
    assert [row["operation"] for row in counted] == ["keypair", "encaps", "decaps"]
    assert all(row["ratio"] == pytest.approx(1, abs=0.001) for row in counted)


def test_list_names_targets_and_borrowed_products():
    listed = {(x["scheme"], x["impl"]): x for x in ringbench_json("list")["implementations"]}
    assert "qemu-aarch64" in listed["ntruhps2048677", "neon-tmvp5"]["targets"]
    assert "qemu-rv32" not in listed["ntruhps2048677", "neon-tmvp5"]["targets"]
    borrowers = [entry for entry in listed.values() if "mul" in entry["borrows"]]
    assert borrowers
    assert not any("mul" in entry["operations"] for entry in borrowers)
    assert "`mul` comes from" in ringbench("list").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "--scheme", "sabre"], "no scheme matches 'sabre'"),
        (["run", *LIGHTSABER, "--op", "sign"], "no operation matches 'sign'"),
        (["run", "--target", "z80"], "no target 'z80'"),
        (["run", "--tree", "/no/such/folder"], "is not a folder"),
        (["run", "--cflags", "'"], "--cflags"),
        (["profile", *LIGHTSABER], "choose one"),
        (["versus", "ref", "c-toom4"], "names no scheme"),
    ],
)
def test_bad_usage_names_its_cause(arguments, cause):
    finished = ringbench(*arguments)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert cause in finished.stderr


def lone_function(folder, symbol):
    (folder / "a.c").write_text(
        "#include <string.h>\nvolatile size_t length = 31;\n"
        "void shift(char *a) { memmove(a, a + 1, length); }\n"
    )
    (folder / "ringbench.toml").write_text(
        '[[impl]]\nscheme = "x"\nname = "y"\nprimitive = "function"\nsources = ["a.c"]\n'
        f'functions = [{{ name = "f", symbol = "{symbol}", '
        'args = [{ type = "int8", count = 32 }] }]\n'
    )
    return "--tree", folder


@pytest.mark.parametrize("target", ["native", "qemu-cortex-m4"])
def test_a_mistyped_symbol_is_named(tmp_path, target):
    report = ringbench_json(
        "check", *lone_function(tmp_path, "shfit"), "--target", target, status=1
    )
    [detail] = [check["detail"] for check in report["checks"] if check["status"] == "fail"]
    assert detail.endswith("failed: no source or library defines `shfit`")


def test_a_profile_names_the_stubs_into_the_c_library(tmp_path):
    shown = ringbench("profile", *lone_function(tmp_path, "shift"), "--target", "qemu-x86-64")
    assert "\nplt " in shown.stdout and "_init" not in shown.stdout


def test_version_is_the_packages():
    assert ringbench("--version").stdout == f"ringbench {metadata.version('ringbench')}\n"
