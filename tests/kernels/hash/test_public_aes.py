"""The Cortex-M4's table AES is safe only for as long as the checks keep secrets from it."""

import shutil

import pytest

from generator import manifest
from ringbench.layouts import open_tree
from tests.support.matrix import built, strict_bench

BIT_SLICED = "aes256_stream((uint8_t *)words, SAMPLE_BYTES, seed);\n    sample_short"
BY_TABLE = "aes256_public_blocks(words, (SAMPLE_BYTES + 15) / 16, seed);\n    sample_short"


@pytest.mark.full
def test_a_secret_key_in_the_table_fails_the_constant_time_check(tmp_path):
    root = shutil.copytree(
        manifest.ROOT, tmp_path / "kernels", ignore=shutil.ignore_patterns("build")
    )
    source = root / "ntruprime" / "ntrulpr.c"
    source.write_text(source.read_text().replace(BIT_SLICED, BY_TABLE))
    bench = strict_bench("qemu-cortex-m4")
    checks = bench.check(built(bench, open_tree(root).find("ntrulpr653", "m4-toom4")))
    [failed] = [check for check in checks if check.status != "pass"]
    assert (failed.check, failed.status) == ("constant-time", "fail")
    assert "aes_table_blocks" in str(failed.findings)
