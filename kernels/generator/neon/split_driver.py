"""The C that strings a split plan's passes together."""

from generator.split.plan import Plan

TEMPLATE = """/* {plan} */
#include "common/neon/split_ends.h"
#include "split_passes.h"

enum {{ SIZE = {size}, BUFFER = {buffer} }};

/* `second` holds its operand after the outermost level. Each pass writes to whichever of the three
 * buffers holds nothing that is still needed. */
static void multiply(int16_t *c, const int16_t *a, int16_t *second) {{
    RB_ALIGNED int16_t first[BUFFER], spare[BUFFER];
{body}
}}

void ring_mul(int16_t *c, const int16_t *a, const int16_t *b) {{
    RB_ALIGNED int16_t second[BUFFER];
    split_second_0(second, b);
    multiply(c, a, second);
}}

void ring_mul_small(int16_t *c, const int16_t *a, const int8_t *s) {{
    RB_ALIGNED int16_t second[BUFFER];
    split_small_0(second, s);
    multiply(c, a, second);
}}
"""


def driver(plan: Plan, outer: int) -> str:
    """`outer` levels are passes over memory."""
    narrow = plan.levels[outer - 1].stride
    for level in plan.levels[:outer]:
        narrow *= level.formula.products
    lines = []
    holder = {"first": "first", "second": "second", "spare": "spare"}

    def apply(name: str, operand: str) -> None:
        lines.append(f"split_{name}({holder['spare']}, {holder[operand]});")
        holder["spare"], holder[operand] = holder[operand], holder["spare"]

    if plan.toeplitz and not plan.negacyclic:
        lines += ["spread_diagonals(spare, a, SIZE);", "split_first_0(first, spare);"]
    else:
        lines.append("split_first_0(first, a);")
    for side in ("first", "second"):
        for depth in range(1, outer):
            apply(f"{side}_{depth}", side)
    lines.append("split_core({spare}, {first}, {second});".format_map(holder))
    holder["spare"], holder["first"] = holder["first"], holder["spare"]
    for depth in reversed(range(1, outer)):
        apply(f"result_{depth}", "first")
    if plan.toeplitz:
        lines += [f"split_result_0(c, {holder['first']});", "clear_padding(c);"]
    else:
        apply("result_0", "first")
        lines.append(f"fold_product(c, {holder['first']}, {plan.lost_bits});")
    body = "\n".join(f"    {line}" for line in lines)
    return TEMPLATE.format(plan=plan, size=plan.size, buffer=2 * narrow, body=body)
