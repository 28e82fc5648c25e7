import shutil

import pytest

from ringbench.bench.workbench import Workbench
from ringbench.layouts import open_tree
from ringbench.targets.tracing.tracers import LogTracer
from tests.support import toy_kem

REFUSALS = {
    "static": "qemu: unknown option 'plugin'",
    "newer": "plugin requires API version 2, but this QEMU supports only a minimum version of 7",
}
# Misaligned words and conditional accesses, which a timing model prices. A block's last access is
# under a condition that fails by the next block, which must not inherit it.
AWKWARD = r"""typedef uint32_t loose __attribute__((aligned(1), may_alias));
for (int i = 0; i < 28; i++) if (ct[i] & 1) *(volatile loose *)(key + i) += 1;
#ifdef __thumb2__
__asm__ volatile("movs r3, #0\n it eq\n ldreq r3, [sp]\n movs r3, #1\n b 1f\n"
                 "1: b 2f\n udf #0\n 2:" ::: "r3", "cc");
#endif
"""


def figures(folder, target):
    bench = Workbench(target)
    program = bench.target.build(open_tree(folder).implementations[0])
    measured = [r for name in program.operations for r in bench.measure(program, name)]
    return bench.target, [(r.operation, r.metric, r.value) for r in measured]


@pytest.mark.parametrize(
    ("target", "refusal"),
    [
        ("qemu-cortex-m4", "static"),
        ("qemu-aarch64", "newer"),
        ("qemu-rv32", "newer"),
        ("qemu-x86-64", "newer"),
    ],
)
def test_a_qemu_that_refuses_our_plugins_gives_the_same_figures(
    tmp_path, monkeypatch, target, refusal
):
    (tmp_path / "kem.c").write_text(toy_kem.source("/* after decaps */", AWKWARD))
    (tmp_path / "ringbench.toml").write_text(toy_kem.settings())
    usual, expected = figures(tmp_path, target)
    refusing = tmp_path / usual.emulator
    refusing.write_text(
        f'#!/bin/sh\ncase "$*" in *-plugin*) echo "{REFUSALS[refusal]}" >&2; exit 1;; esac\n'
        f'exec {shutil.which(usual.emulator)} "$@"\n'
    )
    refusing.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    other, found = figures(tmp_path, target)
    assert isinstance(other.tracer, LogTracer) == (target == "qemu-x86-64")
    assert "loads no plugin" in other.self_test()
    assert found == expected
