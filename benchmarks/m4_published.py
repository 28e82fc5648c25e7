"""Our Cortex-M4 products beside the published ones, as a Markdown table. Exits 1 on a miss."""

import sys
from functools import cache
from typing import NamedTuple

from ringbench.bench.workbench import Workbench
from ringbench.layouts import open_tree

TIE = 0.02


class Published(NamedTuple):
    scheme: str
    operation: str
    impl: str
    cycles: int
    stack: int | None = None
    allowed: float | None = 0  # how much slower ours may be; None for a baseline with no target


FIGURES = [
    Published("saber", "mul", "m4-tmvp4", 28_520, 3_172),
    Published("saber", "mul", "m4-toom4", 37_804, 3_800, None),
    Published("lightsaber", "matvec", "m4-tmvp4-block", 106_000),
    Published("saber", "matvec", "m4-tmvp4-block", 231_000),
    Published("firesaber", "matvec", "m4-tmvp4-block", 403_000),
    Published("lightsaber", "matvec", "m4-ntt", 66_000),
    Published("saber", "matvec", "m4-ntt", 125_000),
    Published("firesaber", "matvec", "m4-ntt", 205_000),
    Published("ntruhps2048509", "mul", "m4-tmvp4", 81_054, 7_028),
    Published("ntruhps2048509", "mul", "m4-tmvp5", 81_054),
    Published("ntruhps2048509", "mul", "m4-toom4", 108_717, 9_696, None),
    Published("ntruhps2048509", "mul-small", "m4-ntt", 103_271, 8_332, None),
    Published("ntruhps2048677", "mul", "m4-tmvp4", 142_109, 11_300),
    Published("ntruhps2048677", "mul", "m4-tmvp5", 142_109),
    Published("ntruhps2048677", "mul", "m4-toom4", 182_150, 12_980, None),
    Published("ntruhps2048677", "mul-small", "m4-ntt", 147_810, 12_376, None),
    Published("ntruhrss701", "mul", "m4-tmvp4", 142_252, 11_296),
    Published("ntruhrss701", "mul", "m4-tmvp5", 142_252),
    Published("ntruhrss701", "mul", "m4-toom4", 179_994, 13_408, None),
    Published("ntruhrss701", "mul-small", "m4-ntt", 148_190, 12_372, None),
    Published("ntruhps4096821", "mul", "m4-tmvp4", 192_996),
    Published("ntruhps4096821", "mul", "m4-tmvp5", 192_996),
    Published("ntruhps4096821", "mul", "m4-toom4", 239_018, None, None),
    Published("ntruhps4096821", "mul-small", "m4-tmvp5", 182_153),
    Published("ntruhps4096821", "mul-small", "m4-ntt", 182_153, None, None),
    Published("sntrup761", "mul-small", "m4-mixed1530", 148_168),
    Published("sntrup761", "mul-small", "m4-good", 159_176, None, 0.1),
    Published("sntrup761", "mul-small", "m4-mixed1620", 185_010, None, 0.1),
    Published("sntrup761", "mul-small", "m4-toom4", 223_871, None, None),
]


def main() -> int:
    tree, bench = open_tree(None), Workbench("qemu-cortex-m4", None, "")
    program = cache(lambda scheme, impl: bench.require(tree.find(scheme, impl)))
    print("| Set | Operation | Impl | Model-cycles | Published | Against it | Stack | Published |")
    print("| --- | --- | --- | ---: | ---: | --- | ---: | ---: |")
    missed = False
    for each in FIGURES:
        results = bench.measure(program(each.scheme, each.impl), each.operation)
        ours = {result.metric: int(result.value) for result in results}
        cycles, stack = ours["model-cycles"], ours["stack-bytes"]
        change = cycles / each.cycles - 1
        verdict = (
            "tie"
            if abs(change) <= TIE
            else f"{abs(change):.0%} {'more' if change > 0 else 'fewer'}"
        )
        if each.allowed is not None and (change > each.allowed or stack > (each.stack or stack)):
            missed, verdict = True, f"{verdict}, **missed**"
        cells = [each.scheme, f"`{each.operation}`", f"`{each.impl}`", f"{cycles:,}"]
        cells += [
            f"{each.cycles:,}",
            verdict,
            f"{stack:,}",
            f"{each.stack:,}" if each.stack else "",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
