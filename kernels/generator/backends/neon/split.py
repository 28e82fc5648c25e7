"""A split plan modulo a power of two as `ring_mul` and `ring_mul_small`.

The outer levels are passes over memory, each over all that comes of one outermost product; the
inner ones and the leaves are one loop body (split_core.py).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby

from generator.backends.neon.asm.block import Block
from generator.backends.neon.asm.ops import LANES, VECTOR_BYTES, Address, Value
from generator.backends.neon.asm.routine import Routine, files
from generator.backends.neon.programs import Evaluation, Row
from generator.backends.neon.split_core import Core, Operand
from generator.backends.neon.split_driver import driver
from generator.math.program import Program
from generator.methods.split import Plan, sound_plan
from generator.model import Impl, PlanError

PAIR = 2 * LANES  # coefficients that one ldp or stp moves
CORE_COEFFICIENTS = 144  # the largest subproblem that is one loop body
LARGEST_LEAF = 48  # that the registers hold
LOOP_BODY_STEPS = 100
STAGES = {
    "first": "Evaluates the matrix or first factor",
    "second": "Evaluates the vector or second factor",
    "small": "Widens and evaluates the small operand",
    "result": "Recombines the products",
}


@dataclass(frozen=True)
class Pass:
    """A program applied to `copies` problems, each made of blocks of `stride` coefficients."""

    program: Program
    stride: int
    copies: int
    inputs: int | None = None  # if only so many coefficients exist, and the rest are zero
    outputs: int | None = None  # if only so many are wanted
    input_bytes: int = 2
    finish: Callable[[Block, Value], Value] | None = None

    def _extent(self, column: int) -> tuple[int, int]:
        """How many input and output blocks reach this column."""
        counts = (self.program.inputs, len(self.program.outputs))
        present, wanted = (
            count if limit is None else len(range(column, limit, self.stride)[:count])
            for count, limit in zip(counts, (self.inputs, self.outputs), strict=True)
        )
        return present, wanted

    def _column(self, block: Block, out: Address, source: Address, column: int) -> None:
        present, wanted = self._extent(column)

        def fetch(number: int) -> Row:
            place = source.plus(self.input_bytes * (number * self.stride + column))
            if number >= present:
                return [block.zero()] * 2
            if self.input_bytes == 1:
                return block.widen_bytes(*block.load(place))
            return block.load(place, 2)

        evaluation = Evaluation(block, self.program, fetch)
        for number in range(wanted):
            row = evaluation.output(number)
            if self.finish:
                row = [self.finish(block, vector) for vector in row]
            block.store(out.plus(2 * (number * self.stride + column)), row)

    def routine(self, name: str) -> Routine:
        routine = Routine(name, f"int16_t *out, const int{8 * self.input_bytes}_t *in")
        routine.about = (
            f"{STAGES[name.split('_')[-2]]} of one level, on {self.copies} problems that lie "
            f"back to back: {self.program.inputs} blocks of {self.stride} wrapping lanes to "
            f"{len(self.program.outputs)}."
        )
        out, source = routine.arguments

        def steps(outputs: int, inputs: int) -> dict[Address, int]:
            return {out: 2 * outputs, source: self.input_bytes * inputs}

        sizes = len(self.program.outputs) * self.stride, self.program.inputs * self.stride
        with routine.loop(self.copies, steps(*sizes)):
            for _, group in groupby(range(0, self.stride, PAIR), self._extent):
                columns = list(group)
                most = max(LOOP_BODY_STEPS // len(self.program.steps), 1)
                unrolled = max(k for k in range(1, most + 1) if len(columns) % k == 0)
                with routine.loop(len(columns) // unrolled, steps(*[unrolled * PAIR] * 2)):
                    block = routine.block()
                    for column in columns[:unrolled]:
                        self._column(block, out, source, column)
        return routine


def _in_memory(block: Block, start: Address) -> Operand:
    @cache
    def pair(number: int) -> Row:
        return block.load(start.plus(2 * VECTOR_BYTES * number), 2)

    return lambda first, count: [pair(i // 2)[i % 2] for i in range(first, first + count)]


def _core(name: str, plan: Plan, outer: int, copies: int) -> Routine:
    routine = Routine(name, "int16_t *out, const int16_t *first, const int16_t *second")
    size = plan.levels[outer - 1].stride
    routine.about = (
        f"{copies} products of size {size}, back to back, each in one piece down to leaves of "
        f"{plan.leaf}. {plan.bounds}"
    )
    lengths = (size, 2 * size, size) if plan.toeplitz else (2 * size, size, size)
    out, first, second = routine.arguments
    with routine.loop(copies, {p: 2 * n for p, n in zip(routine.arguments, lengths, strict=True)}):
        block = routine.block()
        core = Core(block, plan.toeplitz, plan.leaf)
        operands = _in_memory(block, first), _in_memory(block, second)
        block.store(out, core.multiply(plan.levels[outer:], *operands))
    return routine


def _finisher(plan: Plan, q: int) -> Callable[[Block, Value], Value]:
    def finish(block: Block, vector: Value) -> Value:
        if plan.lost_bits:
            vector = block.shift("ushr", vector, plan.lost_bits)
        if q << plan.lost_bits < 1 << 16:
            vector = block.keep_below(vector, q)
        return vector

    return finish


def _outer_levels(plan: Plan) -> int:
    if plan.lane_bits != 16 or plan.leaf % LANES or plan.leaf > LARGEST_LEAF:
        raise PlanError(f"plan '{plan}': Neon needs 16-bit lanes and a leaf of 8, 16, ... or 48")
    if any(each.rows != each.columns for each in plan.formulas):
        raise PlanError(f"plan '{plan}': the Neon generator has only square formulas")
    outer = max(sum(level.shape.rows > CORE_COEFFICIENTS for level in plan.levels), 1)
    if plan.levels[outer - 1].stride % PAIR:
        raise PlanError(f"plan '{plan}': blocks in memory must be multiples of {PAIR} long")
    return outer


def estimate(plan: Plan, n: int) -> int:
    """Instructions, roughly: arithmetic, the shifted windows, and a move to or from memory for
    every two vectors between passes."""
    outer, counts = _outer_levels(plan), plan.counts()
    linear = counts.additions + counts.scalings - counts.multiplications
    windows = plan.leaves * (2 * plan.leaf // LANES - 1) * (LANES - 1)
    traffic, copies = 0, 1
    for level in plan.levels[:outer]:
        copies *= level.formula.products
        traffic += 4 * copies * level.stride
    products = counts.multiplications * (1 if plan.toeplitz else 2)
    return (linear + products + traffic) // LANES + windows


def generate(impl: Impl, plan: str, low_bits: int | None = None) -> dict[str, str]:
    """With `low_bits`, NTRU's `poly_mul_low` instead, whose plan may lose all other bits."""
    chosen = sound_plan(plan, impl.scheme, low_bits)
    outer, stem = _outer_levels(chosen), "split_low" if low_bits else "split"
    top, padded = chosen.levels[0], impl.padded
    passes = {
        "first_0": Pass(top.first, top.stride, 1, inputs=None if chosen.toeplitz else padded),
        "second_0": Pass(top.second, top.stride, 1, inputs=padded),
        "result_0": Pass(
            top.result,
            top.stride,
            1,
            outputs=padded if chosen.toeplitz else None,
            finish=_finisher(chosen, impl.scheme.q) if chosen.toeplitz else None,
        ),
    }
    if not low_bits:
        passes["small_0"] = replace(passes["second_0"], input_bytes=1)
    copies = 1
    for depth, level in enumerate(chosen.levels[1:outer], 1):
        programs = {"first": level.first, "second": level.second, "result": level.result}
        passes |= {f"{side}_{depth}": Pass(p, level.stride, copies) for side, p in programs.items()}
        copies *= level.formula.products
    routines = [each.routine(f"{stem}_{name}") for name, each in passes.items()]
    routines.append(_core(f"{stem}_core", chosen, outer, copies))
    text = driver(stem, chosen, outer, low_bits)
    return files(f"{stem}_passes", routines, {}) | {f"{stem}_mul.c": text}
