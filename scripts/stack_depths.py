"""Measures how deep each operation's stack goes, and rewrites kernels/manifest/stack.toml."""

import tomllib
from pathlib import Path

import typer

from ringbench.bench.workbench import Workbench
from ringbench.cli import options
from ringbench.layouts import open_tree
from ringbench.layouts.bundled import BundledTree
from ringbench.model import Check
from ringbench.model.selection import Selection

TABLE = Path(__file__).resolve().parent.parent / "kernels" / "manifest" / "stack.toml"
HEAD = """# Bytes of stack under GCC 12: keypair, encaps and decaps.
# common/api.c wipes that much and a margin. `python scripts/stack_depths.py` rewrites this file.
"""
OPERATIONS = ("keypair", "encaps", "decaps")
TARGETS = {"neon": "qemu-aarch64", "m4": "qemu-cortex-m4", "rv32": "qemu-rv32"}
UNWIPED = {"api": {"sources": ["common/api.c"], "generator": "c.stack_depths", "measuring": True}}
STEP = 64  # where the stack starts moves a frame's alignment by up to this


def main(scheme: options.Schemes = None, impl: options.Impls = None) -> None:
    tree, table = open_tree(TABLE.parents[1]), tomllib.loads(TABLE.read_text())
    assert isinstance(tree, BundledTree)
    benches = {name: Workbench(name) for name in ("native", *TARGETS.values())}
    for each in tree.require(Selection(tuple(scheme or ()), tuple(impl or ()))):
        bench = benches[TARGETS.get(each.isa, "native")]
        if reason := bench.skip_reason(each):
            print(f"{each.label} keeps its row: {reason}")
            continue
        (program,) = bench.build([tree.variant(each, each.name, UNWIPED)])
        if isinstance(program, Check):
            raise SystemExit(f"{each.label} does not build: {program.detail}\n{program.log}")
        depths = (bench.target.stack_bytes(program, op) for op in OPERATIONS)
        table.setdefault(each.scheme, {})[each.name] = [
            -(-depth // STEP) * STEP for depth in depths
        ]
        print(each.label, table[each.scheme][each.name], flush=True)
    text = HEAD
    for name in dict.fromkeys(each.scheme for each in tree.implementations):
        known = [each.name for each in tree.implementations if each.scheme == name]
        rows = table.get(name, {})
        text += f"\n[{name}]\n" + "".join(f"{key} = {rows[key]}\n" for key in known if key in rows)
    TABLE.write_text(text)


if __name__ == "__main__":
    typer.run(main)
