"""The transform with which ntruprime/x86/invert_q.c applies a jump, and that file's bounds."""

from generator.backends.lanes.cosets import BLOCK, CosetPlan
from generator.backends.lanes.program import shrunk_bound
from generator.math.bounds import montgomery_bound
from generator.math.modular import Field
from generator.model import Impl, PlanError

PIECES_PER_JUMP = 2


def generate(impl: Impl) -> dict[str, str]:
    field = Field(impl.scheme.q)
    bound = shrunk_bound(field.q)
    # Within a hop nothing is reduced, and the test for zero knows only 0 and ±q.
    within_hop = 2 * field.q - 1
    if 2 * montgomery_bound(field, within_hop**2) > within_hop or bound > within_hop:
        raise PlanError(f"division steps modulo {field.q} do not stay below 2q")
    montgomery_bound(field, 2 * BLOCK * bound**2)
    plan = CosetPlan(field, PIECES_PER_JUMP, "jump", impl.isa)
    pairs = plan.forward("to_pairs", bound, windows=False)
    windows = plan.forward("to_windows", bound, windows=True)
    plan.inverse("from_products", 2 * BLOCK * pairs * windows, field.lane_max // 2)
    return plan.files()
