"""Compares two trees on one testbed."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

from ringbench.bench.workbench import Workbench
from ringbench.gate.cases import CaseJudge, Changed
from ringbench.gate.checks import compare_checks
from ringbench.gate.contracts import contract_changes
from ringbench.gate.pairs import Depth, Pair
from ringbench.gate.renames import old_name, predecessors
from ringbench.layouts import Tree
from ringbench.model import CONSTANT_TIME, Check, CheckStatus, Skip
from ringbench.model.comparison import CaseComparison, Comparison, ContractKind, Coverage, Verdict
from ringbench.model.policy import Policy
from ringbench.model.selection import Selection, matches
from ringbench.model.verdict import decide
from ringbench.primitives.implementation import Implementation
from ringbench.system import host
from ringbench.system.errors import Failure
from ringbench.system.progress import Steps

Item = TypeVar("Item")
Made = TypeVar("Made")


@dataclass(frozen=True)
class Settings:
    """`deadline` is on the monotonic clock. It is looked at between impls and between cases."""

    selection: Selection = field(default_factory=Selection)
    depth: Depth = field(default_factory=Depth)
    deadline: float = float("inf")
    steps: Steps = field(default_factory=Steps)


def compare_trees(
    bench: Workbench, base: Tree, head: Tree, policy: Policy, settings: Settings
) -> Comparison:
    comparing = _TreeComparison(bench, policy, settings)
    try:
        comparing.run(base, head)
    except TimeoutError:
        comparing.found.problems.append(f"time ran out on {bench.testbed.name}")
    return decide(comparing.found)


class _TreeComparison:
    def __init__(self, bench: Workbench, policy: Policy, settings: Settings) -> None:
        self.bench, self.policy, self.settings = bench, policy, settings
        self.testbed = bench.testbed.name
        self.judge = CaseJudge(bench, policy)
        self.found = Comparison(verdict=Verdict.INCONCLUSIVE, testbeds=[bench.testbed])

    def run(self, base: Tree, head: Tree) -> None:
        selected = head.select(self.settings.selection)
        before = predecessors(base.implementations, head.implementations, selected)
        for impl in selected:
            self.found.contracts += contract_changes(before.get(impl), impl, base.implementations)
        heads = self._runnable(selected)
        self._list_removed(base, heads)

        pairs = self._build_and_check(before, heads)
        self._report_checks(pairs)
        changed = [case for pair in pairs for case in self._cases(pair)]
        # All counting comes first: a clock needs the machine to itself.
        counted = self._each("count", changed, self._attempt(self.judge.count), lambda x: x.name)
        ready = [case for case, done in zip(changed, counted, strict=True) if done]
        self._each("compare", ready, self._attempt(self._conclude), lambda x: x.name, 1)

    def _build_and_check(
        self, before: Mapping[Implementation, Implementation], heads: list[Implementation]
    ) -> list[Pair]:
        """An impl is checked as soon as it is built, while the others are looked up."""

        def built(impl: Implementation) -> Pair:
            old = before.get(impl)
            runs = old and not self.bench.skip_reason(old)
            return Pair.built(self.bench, old if runs else None, impl)

        def checked(impl: Implementation) -> Pair:
            pair = building[impl].result()
            pair.check(self.bench, self.settings.depth)
            return pair

        # With few changed impls, one more than there are cores would wait for a whole turn.
        workers = 2 * self.bench.workers - 1
        builders = ThreadPoolExecutor(host.usable_cores())
        try:
            building = {impl: builders.submit(built, impl) for impl in heads}
            return self._each("build and check", heads, checked, lambda x: x.label, workers)
        finally:
            builders.shutdown(cancel_futures=True)

    def _each(
        self,
        title: str,
        items: Sequence[Item],
        work: Callable[[Item], Made],
        name: Callable[[Item], str],
        workers: int | None = None,
    ) -> list[Made]:
        advance = self.settings.steps.begin(f"{self.testbed}: {title}", len(items))

        def one(item: Item) -> Made:
            if time.monotonic() > self.settings.deadline:
                raise TimeoutError
            made = work(item)
            advance(name(item))
            return made

        with ThreadPoolExecutor(workers or self.bench.workers) as pool:
            return list(pool.map(one, items))

    def _attempt(self, work: Callable[[Changed], None]) -> Callable[[Changed], bool]:
        def attempt(case: Changed) -> bool:
            try:
                work(case)
            except Failure as failure:
                self.found.problems.append(f"{case.name} on {self.testbed}: {failure.detail}")
                return False
            return True

        return attempt

    def _conclude(self, case: Changed) -> None:
        self.found.cases += self.judge.conclude(case)

    def _runnable(self, impls: list[Implementation]) -> list[Implementation]:
        target = self.bench.testbed.target
        reasons = {impl: self.bench.skip_reason(impl) for impl in impls}
        self.found.skipped += [
            Skip(scheme=impl.scheme, impl=impl.name, target=target, reason=reason)
            for impl, reason in reasons.items()
            if reason
        ]
        return [impl for impl in impls if not reasons[impl]]

    def _operations(self, impl: Implementation) -> list[str]:
        wanted, runs = self.settings.selection.operations, self.bench.target.runs
        return [name for name in impl.operations if matches(name, wanted) and runs(name)]

    def _list_removed(self, base: Tree, heads: list[Implementation]) -> None:
        kept = {(impl.label, name) for impl in heads for name in impl.operations}
        self.found.cases += [
            self.judge.listed(impl, name, Verdict.REMOVED)
            for impl in base.select(self.settings.selection)
            if not self.bench.skip_reason(impl)
            for name in self._operations(impl)
            if (impl.label, name) not in kept
        ]

    def _required(self, pair: Pair) -> list[str]:
        required = list(self.policy.required_checks)
        if self.settings.depth.constant_time and CONSTANT_TIME not in self.policy.waived_checks:
            required.append(CONSTANT_TIME)
        ran = {check.check for check in pair.head.checks}
        complete = not (pair.is_same or pair.cut_short)
        return [name for name in dict.fromkeys(required) if complete or name in ran]

    def _report_checks(self, pairs: list[Pair]) -> None:
        statuses: dict[str, Counter[CheckStatus]] = defaultdict(Counter)
        for pair in pairs:
            required = self._required(pair)
            self.found.checks += compare_checks(
                pair.base_checks, pair.head.checks, required, self.testbed
            )
            self.found.contracts += pair.changes
            for check in pair.head.checks:
                statuses[check.check][check.status] += 1
            if pair.held_to_base:
                differs = any(change.kind == ContractKind.BEHAVIOUR for change in pair.changes)
                statuses[ContractKind.BEHAVIOUR][
                    CheckStatus.FAIL if differs else CheckStatus.PASS
                ] += 1
        self.found.coverage += [
            Coverage(testbed=self.testbed, check=name, statuses=counts)
            for name, counts in statuses.items()
        ]
        depth, same = self.settings.depth, sum(pair.is_same for pair in pairs)
        left_out = {
            f"{same} impl(s) link to the same program as at the base, and got `kat` alone": same,
            "constant time, as --no-constant-time says": not depth.constant_time,
            "the full checks, as --no-full says": not depth.full,
            "what follows an impl's first failure": any(pair.cut_short for pair in pairs),
        }
        self.found.unchecked += [f"{self.testbed}: {x}" for x, holds in left_out.items() if holds]

    def _cases(self, pair: Pair) -> list[Changed]:
        """Lists those that need no run, and returns the rest."""
        base, head, changed = pair.base, pair.head.working, []
        for name in self._operations(pair.head.impl) if head and not pair.cut_short else ():
            old = old_name(base.impl, pair.head.impl, name) if base else None
            if pair.is_same and old:
                self.found.cases.append(self.judge.same_code(pair.head.impl, name))
            elif head and base and base.working and old:
                changed.append(Changed(base.working, old, head, name))
            else:
                self.found.cases.append(self._without_a_baseline(pair, name, bool(old)))
        return changed

    def _without_a_baseline(self, pair: Pair, name: str, existed: bool) -> CaseComparison:
        if existed and pair.base and isinstance(pair.base.built, Check):
            note = "the base does not build, so there is no baseline"
            return self.judge.listed(pair.head.impl, name, Verdict.INCONCLUSIVE, note)
        return self.judge.listed(
            pair.head.impl, name, Verdict.ADDED, "the base's code is wrong" if existed else None
        )
