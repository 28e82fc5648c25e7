"""Frama-C's Eva shows that no input makes the portable outer layers misbehave."""

import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from generator import manifest
from generator.emit import emit
from tests.support.matrix import IMPLS

pytestmark = pytest.mark.full
SCHEMES = [impl.scheme for impl in IMPLS if impl.name == "ref"]
HARNESS = Path(__file__).with_name("any_input.c")
ASSUMED = (
    "api",
    "mul",
    "mul_low",
    "invert_2",
    "invert_3",
    "invert_q",
    "sort",
    "keccak",
    "sha512",
    "aes",
)
BUILTINS = "-D__builtin_memcpy=memcpy -include string.h -D_Alignas(x)="


def alarms(tree, scheme, folder):
    impl = manifest.find(scheme, "ref")
    parts = {slot: part for slot, part in impl.parts.items() if slot not in ASSUMED}
    build = emit(replace(impl, parts=parts), folder)
    options = [*BUILTINS.split(), *(f"-I{x}" for x in (folder, *build["include"]))]
    command = [
        *("frama-c", "-c11", "-machdep", "gcc_x86_64", "-eva", "-eva-no-results"),
        *("-eva-min-loop-unroll", "2000", "-eva-split-return", "auto", "-eva-slevel", "4"),
        "-cpp-extra-args=" + " ".join(f"'{option}'" for option in options),
        *(source["path"] for source in build["sources"]),
        HARNESS,
    ]
    done = subprocess.run(
        command,
        cwd=tree,
        capture_output=True,
        text=True,
        env={"PWD": str(tree), "PATH": "/usr/bin:/bin"},
    )
    assert done.returncode == 0, done.stdout[-3000:]
    found = re.findall(r"\[eva:alarm\].*\n(?:  .*\n)*", done.stdout)
    assert found or "Frama_C_show_each_end" in done.stdout, "the analysis did not reach the end"
    return found


@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_alarm(scheme, tmp_path):
    assert alarms(manifest.ROOT, scheme, tmp_path) == []


def test_an_overflow_and_a_read_past_the_ciphertext_raise_alarms(tmp_path):
    tree = shutil.copytree(manifest.ROOT, tmp_path / "kernels")
    source = tree / "saber/c/message.c"
    text = source.read_text().replace("v[i] + SABER_H1", "v[i] * 999999 + SABER_H1")
    source.write_text(text.replace("&packed, c, SABER_LOG_T", "&packed, c, sizeof packed"))
    found = "".join(alarms(tree, "lightsaber", tmp_path / "generated"))
    assert "signed overflow" in found and "valid_src" in found
