"""ring_mul and ring_mul_small in AVX2, for a Toeplitz plan."""

from collections.abc import Iterator

from generator.backends.c_text import comment, source
from generator.backends.x86 import split_inner as inner
from generator.backends.x86 import split_outer as outer
from generator.backends.x86.graph import AVX2, AVX512, AVX512_HALF
from generator.backends.x86.registers import c_function
from generator.backends.x86.split_blocks import loads
from generator.backends.x86.split_division import Division, ceil_div, divide
from generator.methods.split import Plan, modulus_bits, sound_plan
from generator.model import Impl


def estimate(plan: Plan, size: int, paired: bool = False) -> int:
    """The cost by which `ringbench tune` picks the plans worth measuring."""
    return divide(plan, size, paired).operations


def _overview(division: Division) -> str:
    groups = {"Outer": division.outer, "Middle": division.middle, "Kernel": division.kernel}
    names = (
        f"{where}: {'-'.join(x.formula.name for x in levels) or 'none'}."
        for where, levels in groups.items()
    )
    return (
        f"{division.plan}, on blocks of {division.size}. {' '.join(names)} Between the outer and "
        "the middle levels, a transposition gives each of 16 products a lane of "
        f"{16 * division.per_lane} bits. {division.plan.bounds}"
    )


def _copied_blocks(division: Division, cyclic: bool) -> int:
    """Of the matrix: those that are negated, or would start before the polynomial does."""
    if division.plan.negacyclic:
        return 0
    padding = division.ways * division.size - division.coefficients
    return ceil_div(padding, division.size) if cyclic else division.ways


def _outer_functions(division: Division, bits: int, copied: int) -> Iterator[list[str]]:
    widths = {"_wide": AVX512} if division.wide_columns else {}
    if division.wide_columns < division.pitch:
        widths[""] = AVX512_HALF if division.paired else AVX2
    for suffix, vectors in widths.items():
        column = f"{vectors.lanes} coefficients of each block"
        rows = f"{division.products} products' rows, {division.pitch} apart"
        for operand, blocks, sources in (
            ("matrix", outer.diagonals(division, copied), ["in", "wrapped"]),
            ("vector", loads("in", division.ways, division.size), ["in"]),
        ):
            graph = outer.evaluation(division, vectors, blocks, matrix=operand == "matrix")
            about = f"The outer levels on {column} of the {operand}, to the {rows}."
            yield c_function(f"evaluate_{operand}{suffix}", about, graph, sources)
        about = f"From the {rows}, back to {column} of the result, reduced modulo 2^{bits}."
        graph = outer.recombination(division, vectors, bits)
        yield c_function(f"recombine{suffix}", about, graph, ["in"])


def product_source(plan: Plan, size: int, bits: int, paired: bool, cyclic: bool) -> str:
    """Defines the steps of a Toeplitz product, for `size` coefficients modulo 2^bits."""
    division = divide(plan, size, paired)
    copied = _copied_blocks(division, cyclic)
    matrix_graph, matrix_starts = inner.to_lanes(division, matrix=True)
    vector_graph, vector_starts = inner.to_lanes(division, matrix=False)
    macros = {
        "COPIED_BLOCKS": copied,
        "SIZE": division.ways * division.size,
        "PRODUCTS": division.products,
        "BLOCK": division.size,
        "PITCH": division.pitch,
        "WIDE_COLUMNS": division.wide_columns,
        "PER_LANE": division.per_lane,
        "KERNEL_SIZE": division.kernel_size,
        "KERNEL_CALLS": division.kernel_calls,
        "MATRICES_END": matrix_starts[-1] + 2 * division.kernel_size,
        "MATRIX_STARTS": f"{{{', '.join(map(str, matrix_starts))}}}",
        "VECTOR_STARTS": f"{{{', '.join(map(str, vector_starts))}}}",
    }
    return source(
        [
            comment(_overview(division)),
            *(f"#define SPLIT_{name} {value}" for name, value in macros.items()),
        ],
        ['#include "split/x86/lanes.h"'],
        *_outer_functions(division, bits, copied),
        c_function(
            "matrices_to_lanes",
            "Transposes 16 matrices, and applies the middle levels.",
            matrix_graph,
            ["in"],
        ),
        c_function("vectors_to_lanes", "The same for their vectors.", vector_graph, ["in"]),
        c_function(
            "kernel",
            "The lowest levels and the schoolbook leaves, lane by lane.",
            inner.kernel(division),
            ["matrix", "vector"],
        ),
        c_function(
            "from_lanes",
            "Recombines the middle levels, and transposes back to rows.",
            inner.from_lanes(division),
            ["in"],
        ),
        ['#include "split/x86/product.h"'],
    )


def generate(impl: Impl, plan: str, paired: bool = False) -> dict[str, str]:
    scheme = impl.scheme
    bits, cyclic = modulus_bits(scheme), scheme.ring == "cyclic"
    product = product_source(sound_plan(plan, scheme), scheme.n, bits, paired, cyclic)
    return {"split_mul.c": product + '\n#include "split/x86/ring_mul.h"\n'}
