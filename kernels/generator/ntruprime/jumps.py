"""The transform with which ntruprime/avx2/invert_q.c applies a jump, and that file's bounds."""

from generator.model import Impl, PlanError
from generator.modular import Field
from generator.ntruprime.cosets import BLOCK, CosetPlan
from generator.ntruprime.lanes import reduced_sum_bound, shrunk_bound

PIECES_PER_JUMP = 2


def generate(impl: Impl) -> dict[str, str]:
    field = Field(impl.scheme.q)
    bound = shrunk_bound(field.q)
    # Within a hop nothing is reduced, and the test for zero knows only 0 and ±q.
    within_hop = 2 * field.q - 1
    if 2 * field.montgomery_bound(within_hop**2) > within_hop or bound > within_hop:
        raise PlanError(f"division steps modulo {field.q} do not stay below 2q")
    reduced_sum_bound(field, 2 * BLOCK * bound**2)
    plan = CosetPlan(field, PIECES_PER_JUMP)
    pairs = plan.forward("to_pairs", bound, windows=False)
    windows = plan.forward("to_windows", bound, windows=True)
    plan.inverse("from_products", 2 * BLOCK * pairs * windows, field.lane_max // 2)
    return plan.files("jump_transform.h")
