"""Changes that a gate could wave through without having looked."""

import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from ringbench.cli.app import app
from ringbench.system.errors import InputError
from tests.support.repository import Repository
from tests.support.toy_kem import settings, source
from tests.support.trees import ringbench

AFTER = "/* after decaps */"
SLOW = (AFTER, 'for (int i = 0; i < 40000; i++) __asm__ volatile("");')
INDEX = (
    AFTER,
    "{ static const uint8_t t[256] = {1}; (void)*(const volatile uint8_t *)&t[sk[0]]; }",
)
COUNTED = ("--target=qemu-aarch64", "--no-constant-time")


@pytest.fixture
def tree(tmp_path):
    repository = Repository(tmp_path / "tree")
    repository.commit("Start", {"kem.c": source(), "ringbench.toml": settings()})
    return repository


def gate(tree, *arguments, revisions=("HEAD~1", "HEAD"), folder=""):
    command = ["compare", *revisions, f"--tree={tree.path / folder}", "--json", *arguments]
    done = CliRunner().invoke(app, command, catch_exceptions=False)
    report = json.loads(done.stdout)
    assert done.exit_code == {"failed": 1, "regressed": 1, "inconclusive": 3}.get(
        report["verdict"], 0
    )
    return report


def failed_checks(report):
    return [check["check"] for check in report["checks"] if check["verdict"] == "failed"]


@pytest.mark.parametrize("how", ["beside the tree", "ignored", "assumed unchanged"])
def test_a_header_that_gits_view_of_the_tree_misses(tmp_path, how):
    tree = Repository(tmp_path)
    name = "../common/p.h" if how == "beside the tree" else "p.h"
    files = {
        "lib/kem.c": source(AFTER, "ss[0] ^= FLAW;", top=f'#include "{name}"'),
        "lib/ringbench.toml": settings(keys='include = ["inc"]'),
        ".gitignore": "/lib/p.h",
    }
    tree.commit("Start", files | dict.fromkeys(("common/p.h", "lib/inc/p.h"), "#define FLAW 0"))
    changed = {"beside the tree": "common/p.h", "ignored": "lib/p.h"}.get(how, "lib/inc/p.h")
    tree.git("update-index", "--assume-unchanged", "lib/inc/p.h")
    options = {"revisions": ["HEAD"], "folder": "lib"}
    assert gate(tree, *COUNTED, **options)["verdict"] == "unchanged"
    (tmp_path / changed).write_text("#define FLAW 1")
    assert failed_checks(gate(tree, *COUNTED, "--fail-fast", **options)) == ["kat"]


@pytest.mark.parametrize("broken", ["no C", source(AFTER, "ss[0] ^= 1;")], ids=["build", "kat"])
def test_code_that_is_broken_on_both_sides_is_inconclusive(tree, broken):
    tree.commit("Break", {"kem.c": broken})
    tree.commit("Go on", {"kem.c": f"\n{broken}"})
    assert gate(tree, *COUNTED)["verdict"] == "inconclusive"


def test_mending_the_only_impl_has_no_baseline_until_that_is_accepted(tree):
    tree.commit("Break", {"kem.c": source(AFTER, "ss[0] ^= 1;")})
    tree.commit("Mend", {"kem.c": source()})
    assert gate(tree, *COUNTED)["verdict"] == "inconclusive"
    assert (
        gate(tree, *COUNTED, "--accept=*", "--why=Mended", "--who=Test")["verdict"] == "unchanged"
    )


def test_a_new_finding_fails_whatever_failed_at_the_base(tree):
    old = (AFTER, f"{AFTER} (void)((const volatile uint8_t *)ct)[CT];")
    tree.commit("Overread", {"kem.c": source(*old)})
    tree.commit("Move lines", {"kem.c": "\n\n" + source(*old)})
    report = gate(tree, *COUNTED)
    assert report["verdict"] == "unchanged"
    assert [x["kind"] for x in report["checks"][0]["old_findings"]] == ["reaches past ct"]
    tree.commit(
        "And another", {"kem.c": source(*old, "/* after encaps */", "((uint8_t *)pk)[0]++;")}
    )
    [memory] = (x for x in gate(tree, *COUNTED)["checks"] if x["check"] == "memory")
    assert (memory["verdict"], memory["detail"]) == ("failed", "encaps changes its input pk")


def test_a_public_division_passes_and_does_not_hide_a_secret_one(tree):
    top = "static volatile unsigned rate = 136, sink;"
    public, secret = "sink = ct[0] / rate;", "sink = key[0] / rate;"
    tree.commit("Public", {"kem.c": source(AFTER, public, top=top)})
    tree.commit("Secret", {"kem.c": source(AFTER, public + secret, top=top)})
    report = gate(tree, "--op=decaps", "--no-full", "--target=qemu-aarch64")
    [changed] = [check for check in report["checks"] if check["verdict"] == "failed"]
    assert [finding["kind"] for finding in changed["new_findings"]] == ["division"]
    assert changed["old_findings"] == []


def test_changed_code_that_cannot_be_checked_for_leaks_is_not_green(tree, without_checkers):
    def compare(*more):
        size = '[gate]\ntimed = "900%"\nsize = "900%"\n'
        tree.commit("Base", {"kem.c": source(), "ringbench.toml": settings(keys=size + more[0])})
        tree.commit("Leak", {"kem.c": source(*INDEX), "ringbench.toml": settings()})
        return ringbench(
            "compare", "HEAD~1", "--tree", tree.path, "--op=keypair", "--no-full", *more[1:]
        )

    unwaived = compare("")
    assert unwaived.returncode == 3 and "constant-time" in unwaived.stdout
    assert "install" in unwaived.stdout
    waived = compare("", "--no-constant-time")
    assert waived.returncode == 0 and "Not checked" in waived.stdout
    assert compare('waived-checks = ["constant-time"]').returncode == 0


def test_a_cache_that_was_cut_short_is_rebuilt(tree, tmp_path, monkeypatch):
    monkeypatch.setenv("RINGBENCH_CACHE", str(tmp_path / "cache"))
    tree.commit("Slow", {"kem.c": source(*SLOW)})
    command = ("compare", "HEAD~1", "--tree", tree.path, "--no-full", "--op=decaps", *COUNTED)
    assert "regressed" in ringbench(*command).stdout
    for path in (tmp_path / "cache").rglob("*"):
        if path.is_file():
            os.truncate(path, path.stat().st_size // 2)
    again = ringbench(*command)
    assert (again.returncode, again.stdout.splitlines()[-1][:9]) == (1, "regressed"), again.stderr


def test_a_full_disk_is_an_error_that_says_so(tree, tmp_path):
    tree.commit("Slow", {"kem.c": source(*SLOW)})
    (small := tmp_path / "small").mkdir()
    disk = ["bwrap", "--dev-bind", "/", "/", "--size", str(600 << 10), "--tmpfs", small]
    command = [
        sys.executable,
        "-m",
        "ringbench",
        "compare",
        "HEAD~1",
        "--tree",
        tree.path,
        *COUNTED,
    ]
    environment = os.environ | {"RINGBENCH_CACHE": str(small)}
    done = subprocess.run([*disk, *command], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (4, "")
    assert "disk" in done.stderr and str(small) in done.stderr


@pytest.mark.parametrize("renamed", [{"name": "fast"}, {"scheme": "toy2", "name": "fast"}])
def test_a_renamed_impl_is_compared_with_its_old_self(tree, renamed):
    tree.commit("Rename", {"kem.c": source(*SLOW), "ringbench.toml": settings(**renamed)})
    report = gate(tree, *COUNTED, "--accept=toy/ref/*", "--why=Renamed", "--who=Test")
    [slower] = (
        case
        for case in report["cases"]
        if case["verdict"] == "regressed" and case["metric"] == "instructions"
    )
    assert (report["verdict"], slower["note"]) == ("regressed", "against toy/ref/decaps")


def test_changed_code_is_held_to_all_its_records(tree):
    right = source()
    (tree.path / "ringbench.toml").write_text(settings(keys=f'digest_100 = "{"0" * 64}"'))
    log = json.loads(
        ringbench("check", "--tree", tree.path, "--full", "--target=qemu-aarch64", "--json").stdout
    )["checks"][0]["log"]
    digest = log.splitlines()[1].split()[-1]
    tree.commit("Pin", {"ringbench.toml": settings(keys=f'digest_100 = "{digest}"')})
    # NIST's record 0 starts its randomness with 0x7c.
    wrong = right.replace("pk[N - 1] &= 0x7f;", "pk[N - 1] &= 0x7f; pk[0] ^= sk[0] != 0x7c;")
    tree.commit("Break later records", {"kem.c": wrong})
    report = gate(tree, *COUNTED)
    assert failed_checks(report) == ["kat"] and "records 0-99" in report["checks"][0]["detail"]


BEHAVIOURS = {
    "takes a malformed key": (
        "pk[N - 1] & 0x80",
        "0",
        "the base refuses it, and the head takes it",
    ),
    "wrong for some keys": ("&= 0x7f;", "&= 0x7f; pk[0] ^= sk[0] == 0x40;", "keypair with key"),
}


@pytest.mark.parametrize("change", BEHAVIOURS)
def test_changed_code_is_held_to_the_bases_behaviour(tree, change):
    *replacement, said = BEHAVIOURS[change]
    tree.commit("Change", {"kem.c": source(*replacement)})
    report = gate(tree, *COUNTED)
    [contract] = report["contracts"]
    assert (report["verdict"], contract["kind"]) == ("failed", "behaviour")
    assert said in contract["detail"]


def test_new_static_data_fails_until_it_is_accepted(tree):
    counting = (AFTER, "static volatile int calls; calls++;")
    tree.commit("Count", {"kem.c": source(*counting)})
    report = gate(tree, *COUNTED, "--op=keypair")
    assert (report["verdict"], report["contracts"][0]["detail"]) == (
        "failed",
        "calls is writable static data",
    )
    accept = ("--accept=toy/ref/finding", "--why=Debugging", "--who=Test")
    assert gate(tree, *COUNTED, "--op=keypair", *accept)["verdict"] == "unchanged"
    tree.commit("Go on", {"kem.c": "\n" + source(*counting)})
    assert gate(tree, *COUNTED)["verdict"] == "unchanged"


def test_dropping_a_promise_needs_acceptance(tree):
    tree.commit("Promise", {"ringbench.toml": settings(keys='offers = ["random-errors"]')})
    assert gate(tree, *COUNTED)["verdict"] == "unchanged"
    tree.commit("Drop it", {"ringbench.toml": settings()})
    assert [change["kind"] for change in gate(tree, *COUNTED)["contracts"]] == ["allowance"]


def test_a_new_way_to_declassify_needs_acceptance(tree):
    tree.commit("Excuse", {"ringbench.toml": settings(keys='interface = { declassify = "show" }')})
    assert [change["kind"] for change in gate(tree, *COUNTED)["contracts"]] == ["allowance"]


def test_the_current_folder_is_the_tree_and_every_report_says_what_it_covers(
    tree, monkeypatch, tmp_path
):
    base = tree.git("rev-parse", "HEAD")
    (tree.path / "kem.c").write_text(source(AFTER, '__asm__ volatile("nop");'))
    monkeypatch.chdir(tree.path)
    assert str(tree.path) in ringbench("check", "--target=qemu-aarch64").stdout
    files = [tmp_path / "gate.md", tmp_path / "gate.xml"]
    done = ringbench("compare", "HEAD", *COUNTED, "--markdown", files[0], "--junit", files[1])
    assert done.returncode == 0
    for text in (done.stdout, *(file.read_text() for file in files)):
        assert f"the working files on {base[:12]} against {base[:12]} in {tree.path}" in text
        assert "memory (1 pass)" in text and "--no-constant-time" in text
        assert "toy/ref/decaps" in text and "instructions" in text


def test_a_repository_that_is_no_tree_never_gets_ringbenchs_own_verdict(tmp_path, monkeypatch):
    Repository(tmp_path).commit("Start", {"README.md": "Words"})
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="is no tree"):
        CliRunner().invoke(app, ["compare", "HEAD"], catch_exceptions=False)


def test_the_change_that_adopts_ringbench_passes_and_older_commits_take_a_config(tmp_path):
    tree = Repository(tmp_path / "tree")
    tree.commit("Start", {"kem.c": source()})
    tree.commit("Slow", {"kem.c": source(*SLOW)})
    tree.commit("Adopt", {"ringbench.toml": settings()})
    assert gate(tree, *COUNTED)["verdict"] == "unchanged"
    config = f"--config={tree.path / 'ringbench.toml'}"
    assert gate(tree, *COUNTED, config, revisions=["HEAD~2", "HEAD~1"])["verdict"] == "regressed"


def test_clang_can_be_told_to_keep_a_conditional_move(tree):
    flags = 'flags = ["-O2", "-mllvm", "-x86-cmov-converter=false"]'
    (tree.path / "ringbench.toml").write_text(settings(keys=flags))
    done = ringbench("check", "--tree", tree.path, "--cc=clang", "--target=qemu-x86-64")
    assert done.returncode == 0, done.stdout + done.stderr
    (tree.path / "ringbench.toml").write_text(settings(keys='flags = ["-mllvm", "-load=x.so"]'))
    assert "-mllvm takes" in ringbench("list", "--tree", tree.path).stderr
