"""The C that strings a split plan's passes together."""

from math import prod

from generator.methods.split import Plan

TEMPLATE = """/* {plan} */
#include "common/neon/split_ends.h"
#include "{stem}_passes.h"

enum {{ SIZE = {size} }};

/* The outermost level has PRODUCTS products, whose operands and result have these lengths. */
enum {{ PRODUCTS = {products}, FIRST = {first}, SECOND = {second}, RESULT = {result} }};

/* `seconds` holds its operand after the outermost level. Its products are finished one at a time,
 * so that their data stay in the first-level cache. Each pass writes to whichever of the three
 * buffers holds nothing that is still needed. */
static void multiply(int16_t *c, const int16_t *a, int16_t *seconds) {{
    RB_ALIGNED int16_t firsts[PRODUCTS * FIRST];
{body}
}}
"""
ENTRY = """
void {name}(int16_t *c, const int16_t *a, const int{bits}_t *b) {{
    RB_ALIGNED int16_t seconds[PRODUCTS * SECOND];
    {outermost}(seconds, b);
    multiply(c, a, seconds);
}}
"""
LOW_BITS_CHECK = """
#include "ntru/poly.h"
_Static_assert(NTRU_LOW_BITS <= {}, "the plan keeps too few bits");
"""


def _one_product(stem: str, outer: int, results: str) -> list[str]:
    """Takes product i of the outermost level down to the core, and back."""
    free = [f"buffers[{number}]" for number in range(3)]
    buffers, lines = set(free), []

    def call(name: str, *sources: str, last: bool = False) -> str:
        target = f"{results} + i * RESULT" if last else free.pop()
        lines.append(f"    {stem}_{name}({target}, {', '.join(sources)});")
        free.extend(source for source in sources if source in buffers)
        return target

    first, second = "firsts + i * FIRST", "seconds + i * SECOND"
    for depth in range(1, outer):
        first = call(f"first_{depth}", first)
        second = call(f"second_{depth}", second)
    result = call("core", first, second, last=outer == 1)
    for depth in reversed(range(1, outer)):
        result = call(f"result_{depth}", result, last=depth == 1)
    return ["for (int i = 0; i < PRODUCTS; i++) {", *lines, "}"]


def driver(stem: str, plan: Plan, outer: int, low_bits: int | None) -> str:
    """`outer` levels are passes over memory."""
    top, *inner = plan.levels[:outer]
    narrow = plan.levels[outer - 1].stride * prod(level.formula.products for level in inner)
    # At either end, the three buffers as one hold the diagonals or the whole product.
    buffer, whole = max(2 * narrow, -(-2 * plan.size // 48) * 16), "(int16_t *)buffers"
    lines = [f"{stem}_first_0(firsts, a);"]
    if plan.toeplitz:
        if not plan.negacyclic:
            lines = [f"spread_diagonals({whole}, a, SIZE);", f"{stem}_first_0(firsts, {whole});"]
        lines += _one_product(stem, outer, "seconds")
        lines += [f"{stem}_result_0(c, seconds);", "clear_padding(c);"]
    else:
        lines.insert(0, "RB_ALIGNED int16_t results[PRODUCTS * RESULT];")
        lines += _one_product(stem, outer, "results")
        lines += [
            f"{stem}_result_0({whole}, results);",
            f"fold_product(c, {whole}, {plan.lost_bits});",
        ]
    if outer > 1 or not (plan.toeplitz and plan.negacyclic):
        lines.insert(0, f"RB_ALIGNED int16_t buffers[3][{buffer}];")
    first, result = (2, 1) if plan.toeplitz else (1, 2)
    text = TEMPLATE.format(
        stem=stem,
        plan=plan,
        size=plan.size,
        products=top.formula.products,
        first=first * top.stride,
        second=top.stride,
        result=result * top.stride,
        body="\n".join(f"    {line}" for line in lines),
    )
    name = "poly_mul_low" if low_bits else "ring_mul"
    entry = ENTRY.format(name=name, bits=16, outermost=f"{stem}_second_0")
    if low_bits:
        return text + LOW_BITS_CHECK.format(low_bits) + entry
    return text + entry + ENTRY.format(name="ring_mul_small", bits=8, outermost=f"{stem}_small_0")
