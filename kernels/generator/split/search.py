"""Lists the sound plans of a ring, and picks those worth measuring with one impl's back end."""

import importlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from generator.model import Impl, PlanError, Scheme
from generator.split.formula import KARATSUBA_WAYS, TOOM_POINTS, Formula, formula
from generator.split.plan import Plan, modulus_bits, sound_plan

SLOT = "mul"
LANE_BITS = 16
LEAVES = range(4, 49)
LEAF_MULTIPLES = (1, 2, 4, 8, 16)
MAX_PADDING = 1.25


def _sequences(n: int, spare_bits: int) -> Iterator[tuple[Formula, ...]]:
    """Square formulas in any order, after at most one pair of non-square ones."""
    known = [formula(name) for name in (*KARATSUBA_WAYS, *TOOM_POINTS)]
    square = [each for each in known if each.rows == each.columns]

    def extended(start: tuple[Formula, ...]) -> Iterator[tuple[Formula, ...]]:
        plan = Plan(True, start, LEAVES.start)
        if plan.lost_bits <= spare_bits and plan.size <= MAX_PADDING * n:
            yield start
            for each in square:
                yield from extended((*start, each))

    for each in known:
        if each.rows == each.columns:
            yield from extended((each,))
        elif each.rows > each.columns:
            yield from extended((each, formula(f"{each.columns}x{each.rows}")))


def sound_plans(scheme: Scheme) -> Iterator[Plan]:
    """Each sequence with its smallest leaf, and that leaf rounded up to suit vectors."""
    for formulas in _sequences(scheme.n, LANE_BITS - modulus_bits(scheme)):
        ways = Plan(True, formulas, 1).size
        square = formulas[0].rows == formulas[0].columns
        for leaf in sorted({-(-scheme.n // (ways * unit)) * unit for unit in LEAF_MULTIPLES}):
            if leaf not in LEAVES or ways * leaf > MAX_PADDING * scheme.n:
                continue
            plan = Plan(True, formulas, leaf)
            yield plan
            if square:
                yield replace(plan, toeplitz=False)
            if square and scheme.ring == "negacyclic" and ways * leaf == scheme.n:
                yield replace(plan, negacyclic=True)


class BackEnd:
    """The generator that an impl's `mul` part gives a plan to."""

    def __init__(self, impl: Impl) -> None:
        part = impl.parts.get(SLOT)
        self.impl = impl
        self._pieces: list[Any] = part if isinstance(part, list) else [part]
        planned = [piece for piece in self._pieces if isinstance(piece, dict) and "plan" in piece]
        if not planned:
            raise PlanError(f"{impl.scheme.name}/{impl.name} does not multiply by a split plan")
        self._piece: dict[str, Any] = planned[0]
        self._module = importlib.import_module(f"generator.{self._piece['generator']}")
        self.current = sound_plan(self._piece["plan"], impl.scheme)

    def parts(self, plan: Plan) -> dict[str, Any]:
        changed = self._piece | {"plan": str(plan)}
        return {SLOT: [changed if piece is self._piece else piece for piece in self._pieces]}

    def require(self, plan: Plan) -> None:
        """Raises the back end's own PlanError for a plan that it cannot emit."""
        own = ("generator", "sources", "include", "flags")
        options = {key: value for key, value in self._piece.items() if key not in own}
        self._module.generate(self.impl, **options | {"plan": str(plan)})

    def by_promise(self, plans: Sequence[Plan]) -> list[Plan]:
        """Ordered by the back end's `estimate`, if it has one. Operation counts alone ignore how
        well a leaf suits the machine, so without it each kind of leaf takes its turn."""
        if estimate := getattr(self._module, "estimate", None):
            costs: dict[tuple[int, tuple[Formula, ...]], Plan] = {}
            for plan in plans:
                with suppress(PlanError):
                    costs.setdefault((estimate(plan, self.impl.scheme.n), plan.formulas), plan)
            return [costs[key] for key in sorted(costs, key=lambda key: key[0])]
        seen: Counter[tuple[bool, int]] = Counter()

        def turn(plan: Plan) -> int:
            kind = (plan.toeplitz, plan.leaf % 2 if plan.leaf % 8 else plan.leaf)
            seen[kind] += 1
            return seen[kind]

        return sorted(sorted(plans, key=lambda plan: sum(plan.counts())), key=turn)


def _described(plan: Plan) -> dict[str, Any]:
    sizes = {"plan": str(plan), "size": plan.size, "lost_bits": plan.lost_bits}
    return sizes | plan.counts()._asdict()


def search(impls: Sequence[Impl], limit: int, named: Sequence[str]) -> dict[str, Any]:
    """For the first of `impls` that has a plan: every sound plan, and the candidates to measure.
    Those are the impl's own plan, then the `named` ones or else the most promising, up to `limit`.
    """
    scheme = impls[0].scheme
    plans = sorted(sound_plans(scheme), key=lambda plan: sum(plan.counts()))
    back_end = _first_back_end(impls)
    chosen = {str(back_end.current): back_end.current}
    for text in named:
        plan = sound_plan(text, scheme)
        back_end.require(plan)
        chosen[str(plan)] = plan
    for plan in [] if named else back_end.by_promise(plans):
        if len(chosen) >= limit:
            break
        with suppress(PlanError):
            back_end.require(plan)
            chosen[str(plan)] = plan
    return {
        "impl": back_end.impl.name,
        "sound": [_described(plan) for plan in plans],
        "candidates": [_described(p) | {"parts": back_end.parts(p)} for p in chosen.values()],
    }


def _first_back_end(impls: Sequence[Impl]) -> BackEnd:
    for impl in impls[:-1]:
        with suppress(PlanError):
            return BackEnd(impl)
    return BackEnd(impls[-1])
