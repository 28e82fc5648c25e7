"""Our Cortex-M4 KEMs beside the records, as two Markdown tables. Exits 1 on a miss."""

import sys
from collections.abc import Iterable
from typing import NamedTuple

from ringbench.bench.workbench import Workbench
from ringbench.layouts import open_tree

OPERATIONS = ("keypair", "encaps", "decaps")
LEAD = 0.05  # over the lower of the two figures of the record
LITTLE_STACK = "m4-ntt-stack"
Figures = tuple[int, int, int]


class Record(NamedTuple):
    """Cycles are in thousands. docs/methods-m4.md has the sources."""

    scheme: str
    impl: str
    modelled: Figures
    on_board: Figures
    stack: Figures | None = None


RECORDS = [
    Record("lightsaber", "m4-ntt", (313, 428, 412), (352, 481, 453), (5612, 6284, 6292)),
    Record("saber", "m4-ntt", (574, 730, 702), (645, 821, 774), (6644, 7316, 7324)),
    Record("firesaber", "m4-ntt", (886, 1075, 1044), (994, 1204, 1151), (7668, 8340, 8348)),
    Record("ntruhps2048509", "m4-tmvp5", (2470, 506, 459), (2517, 391, 460)),
    Record("ntruhps2048677", "m4-tmvp5", (3867, 493, 717), (3912, 525, 718)),
    Record("ntruhrss701", "m4-tmvp5", (3770, 342, 776), (3803, 361, 778)),
    Record("ntruhps4096821", "m4-tmvp5", (5194, 619, 913), (5217, 654, 908)),
    Record("sntrup761", "m4-mixed1530", (7818, 632, 535), (7937, 666, 538)),
    Record("ntrulpr761", "m4-mixed1530", (678, 1291, 1393), (710, 1266, 1365)),
]


def _cell(figures: Iterable[float], form: str = ",.0f") -> str:
    return " / ".join(format(each, form) for each in figures)


def _print_table(head: list[str], rows: list[list[str]]) -> None:
    for cells in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(cells)} |")


def main() -> int:
    tree, bench = open_tree(None), Workbench("qemu-cortex-m4", None, "")
    speeds, stacks, misses = [], [], []
    for record in RECORDS:
        stack_cells = []
        for impl in [record.impl, *[LITTLE_STACK] * bool(record.stack)]:
            program = bench.require(tree.find(record.scheme, impl))
            runs = [{x.metric: x.value for x in bench.measure(program, op)} for op in OPERATIONS]
            cycles = [run["model-cycles"] / 1000 for run in runs]
            stack = [run["stack-bytes"] for run in runs]
            best = map(min, record.modelled, record.on_board)
            leads = [1 - ours / theirs for ours, theirs in zip(cycles, best, strict=True)]
            cells = map(_cell, (cycles, record.modelled, record.on_board))
            speeds.append([record.scheme, f"`{impl}`", *cells, _cell(leads, ".0%")])
            stack_cells.append(_cell(stack))
            if min(leads) < LEAD:
                misses.append(f"{record.scheme}/{impl} leads by less than {LEAD:.0%}")
        if record.stack:
            stacks.append([record.scheme, *stack_cells, _cell(record.stack)])
            if any(ours > theirs for ours, theirs in zip(stack, record.stack, strict=True)):
                misses.append(f"{record.scheme}/{LITTLE_STACK} needs more stack than the record")
    _print_table(
        ["Set", "Impl", "Ours", "The record's code, by the model", "On a board", "Fewer by"], speeds
    )
    print()
    _print_table(["Set", "`m4-ntt`", f"`{LITTLE_STACK}`", "pqm4's `m4fspeed`"], stacks)
    for miss in misses:
        print(f"Missed: {miss}", file=sys.stderr)
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
