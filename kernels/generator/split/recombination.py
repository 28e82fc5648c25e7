"""Saber's inner products by block recombination, in portable C.

The secret is evaluated once, down to the leaves. The products of a row are added there, so each row
is recombined once instead of once per term.
"""

from math import prod

from generator.model import Impl, PlanError
from generator.split.c_text import block, loop, source
from generator.split.levels import LevelCode, signature
from generator.split.plan import Plan, sound_plan
from generator.split.portable import preamble


def _level(plan: Plan, depth: int) -> list[str]:
    """Prepared secrets are indexed by leaf, then term; matrices by product, then term."""
    code = LevelCode(plan.levels[depth])
    products = code.level.formula.products
    matrix, vector, result = code.lengths
    own_matrix = code.level.first.inputs * code.stride
    per_product = f"{prod(f.products for f in plan.formulas[depth + 1 :]) * plan.leaf} * SABER_RANK"
    prepare = [
        f"RB_ALIGNED lane bs[{products}][{vector}];",
        *code.second("b", "bs[{}]"),
        *loop("p", products, [f"prepare{depth + 1}(leaves + p * {per_product}, bs[p]);"]),
    ]
    dot = [
        f"RB_ALIGNED lane as[{products}][SABER_RANK][{matrix}], cs[{products}][{result}];",
        *loop("j", "SABER_RANK", code.first(f"(a + j * {own_matrix})", "as[{}][j]")),
        *loop("p", products, [f"dot{depth + 1}(cs[p], (lane *)as[p], b + p * {per_product});"]),
        *code.result("cs[{}]", "c"),
    ]
    head = f"static void prepare{depth}(lane *restrict leaves, const lane *restrict b)"
    return [*block(head, prepare), "", *block(signature(f"dot{depth}", "lane"), dot)]


def generate(impl: Impl, plan: str) -> dict[str, str]:
    parsed = sound_plan(plan, impl.scheme)
    if not parsed.negacyclic or parsed.lane_bits != 16:
        raise PlanError(f"block recombination needs a starred plan in 16-bit lanes, not '{plan}'")
    depth = len(parsed.levels)
    prepared = [
        "#pragma once",
        '#include "ring.h"',
        "typedef struct {",
        f"    RB_ALIGNED uint16_t leaves[{parsed.leaves * parsed.leaf} * SABER_RANK];",
        "} saber_prepared;",
    ]
    code = source(
        preamble(parsed),
        [f"#define prepare{depth} leaf_prepare", f"#define dot{depth} leaf_dot"],
        ['#include "split/c/leaf_dot.h"'],
        *(_level(parsed, each) for each in reversed(range(depth))),
        ['#include "split/c/saber_dot.h"'],
    )
    return {"saber_prepared.h": source(prepared), "split_dot.c": code}
