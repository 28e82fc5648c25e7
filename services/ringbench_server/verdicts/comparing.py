"""Compares two commits from what is stored. The judge and Compare both come through here."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from ringbench.model import CheckStatus
from ringbench.model.comparison import CaseComparison, CheckComparison, Comparison, Method, Verdict
from ringbench.model.policy import Policy
from ringbench.model.protocol import JobSpec
from ringbench.model.verdict import decide, direct_figures, direct_verdict, is_advisory
from ringbench_server.commits.models import Commit
from ringbench_server.fleet.models import Testbed
from ringbench_server.history.points import is_exact
from ringbench_server.jobs.models import Job
from ringbench_server.results.models import CheckRecord
from ringbench_server.verdicts.chain import Chain
from ringbench_server.verdicts.checks import compared_checks
from ringbench_server.verdicts.pairs import Pair, read_chains, read_pairs

_RunKey = tuple[int, int | None, str, str | None]
"""A testbed, a base, a case, and a metric or None for all."""


class Place(NamedTuple):
    """A testbed, without the cost of a mapped attribute for each of its series."""

    name: str
    target: str


class Found(NamedTuple):
    """A pair with its verdict. Making the model is left to whoever shows it."""

    pair: Pair
    testbed: Place
    verdict: Verdict
    threshold: float
    run: CaseComparison | None = None
    chain: tuple[Chain, int] | None = None

    @property
    def ratio(self) -> float | None:
        """Near enough to sort by."""
        if compared := self.run or (self.chain and self.chain[0]):
            return compared.ratio
        return self.pair.head / self.pair.base if self.pair.base and self.pair.head else None

    def as_case(self) -> CaseComparison:
        pair, testbed = self.pair, self.testbed
        if self.run and not pair.speaks_for_itself(testbed.target):
            return self.run.model_copy(update={"metric": pair.metric, "unit": pair.unit})
        fields = pair._asdict() | self._evidence()
        return CaseComparison(
            **fields, testbed=testbed.name, target=testbed.target, verdict=self.verdict
        )

    def _evidence(self) -> dict[str, Any]:
        base, head = self.pair.base, self.pair.head
        if base is None or head is None:
            return {}
        if self.pair.speaks_for_itself(self.testbed.target):
            threshold = None if self.verdict == Verdict.ADVISORY else self.threshold
            return direct_figures(base, head, threshold) | {
                "explanation": self.run.explanation if self.run else None
            }
        if self.chain:
            chain, links = self.chain
            return chain.figures() | {
                # The stored times would not give the chain's ratio.
                "base": None,
                "head": None,
                "threshold": self.threshold,
                "method": Method.INTERLEAVED if chain.squared_reach else Method.DIRECT,
                "note": f"chained from {links} comparison(s) of neighbours",
            }
        if self.pair.same_setup:
            ratio = head / base if base else None
            return {"ratio": ratio, "note": "timed apart; only an interleaved run can tell"}
        return {"note": "the testbed's fingerprint changed between them"}


@dataclass
class Findings:
    """Of one testbed."""

    cases: list[Found] = field(default_factory=list)
    checks: list[CheckComparison] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    same_code: int = 0
    base_ids: set[int | None] = field(default_factory=set)

    @property
    def verdict(self) -> Verdict:
        verdicts = {found.verdict for found in self.cases}
        return overall(verdicts, self.same_code, self.checks, self.problems)


def overall(
    cases: Iterable[Verdict], same_code: int, checks: list[CheckComparison], problems: list[str]
) -> Verdict:
    """By the gate's own rule, to which one case of each verdict is as good as all."""
    verdicts = {*cases, *[Verdict.UNCHANGED] * bool(same_code)}
    names = dict.fromkeys(("scheme", "impl", "operation", "target", "testbed", "metric"), "")
    some = [CaseComparison.model_validate(names | {"verdict": verdict}) for verdict in verdicts]
    gathered = Comparison(
        verdict=Verdict.INCONCLUSIVE, cases=some, checks=checks, problems=problems
    )
    return decide(gathered).verdict


def compare_stored(
    session: Session,
    testbeds: Sequence[Testbed],
    base: Commit | None,
    head: Commit,
    policy: Policy,
    chained_on: Collection[int] = (),
) -> dict[int, Findings]:
    """By testbed id. Times get a verdict from a run of the pair, or from their chain."""
    checks = compared_checks(session, testbeds, base, head, policy.required_checks)
    found = {testbed.id: Findings(checks=checks.get(testbed.id, [])) for testbed in testbeds}
    if base is None or not testbeds:
        return found
    by_id = {testbed.id: Place(testbed.name, testbed.target) for testbed in testbeds}
    pairs = read_pairs(session, by_id, base, head)
    removed = _removed(session, head, [p for p in pairs if p.head is None and not p.same_code])
    runs = _runs(session, head, by_id, {pair.base_id for pair in pairs})
    unspoken = [
        pair.series_id
        for pair in pairs
        if pair.testbed_id in chained_on and not pair.same_code
        if not pair.speaks_for_itself(by_id[pair.testbed_id].target)
    ]
    chains = read_chains(session, unspoken, base, head)
    for pair in pairs:
        findings = found[pair.testbed_id]
        findings.base_ids.add(pair.base_id)
        findings.same_code += pair.same_code
        if pair.head is not None or pair.series_id in removed:
            findings.cases.append(_judge(pair, by_id[pair.testbed_id], policy, runs, chains))
    return found


def _judge(
    pair: Pair,
    testbed: Place,
    policy: Policy,
    runs: dict[_RunKey, CaseComparison],
    chains: dict[int, tuple[Chain, int]],
) -> Found:
    name, exact = pair.name, is_exact(pair.metric, testbed.target, pair.provenance)
    threshold = policy.threshold(name, testbed.name, pair.metric, timed=not exact)
    if pair.base is None or pair.head is None:
        verdict = Verdict.ADDED if pair.base is None else Verdict.REMOVED
        return Found(pair, testbed, verdict, threshold)
    key = (pair.testbed_id, pair.base_id, name)
    run = (runs.get((*key, pair.metric)) or runs.get((*key, None))) if runs else None
    if is_advisory(testbed.target, pair.metric):
        return Found(pair, testbed, Verdict.ADVISORY, threshold, run)
    if exact and pair.same_setup:
        return Found(pair, testbed, direct_verdict(pair.base, pair.head, threshold), threshold, run)
    if run:
        return Found(pair, testbed, run.verdict, threshold, run)
    if chain := chains.get(pair.series_id):
        return Found(pair, testbed, chain[0].verdict(threshold), threshold, chain=chain)
    return Found(pair, testbed, Verdict.INCONCLUSIVE, threshold)


def _removed(session: Session, head: Commit, absent: list[Pair]) -> set[int]:
    """The series that a complete run looked for, and that no failure keeps from a figure."""
    if not absent:
        return set()
    complete = select(Job.testbed_id, Job.completed_spec).filter_by(commit_id=head.id, base_id=None)
    specs = [(at, JobSpec.model_validate(spec)) for at, spec in session.execute(complete) if spec]
    failing = select(CheckRecord.testbed_id, CheckRecord.scheme, CheckRecord.impl)
    failing = failing.filter_by(commit_id=head.id, status=CheckStatus.FAIL)
    broken = {tuple(row) for row in session.execute(failing)}
    return {
        pair.series_id
        for pair in absent
        if (pair.testbed_id, pair.scheme, pair.impl) not in broken
        for testbed_id, spec in specs
        if testbed_id == pair.testbed_id and spec.covers(pair.scheme, pair.impl, pair.operation)
    }


def reports_on(session: Session, head: Commit, base_ids: Collection[int | None]) -> Sequence[Job]:
    """The jobs that have compared the head with one of these bases, oldest first."""
    jobs = select(Job).filter_by(commit_id=head.id).options(undefer(Job.report))
    jobs = jobs.where(Job.base_id.in_(set(base_ids) - {None}), Job.report.is_not(None))
    return session.scalars(jobs.order_by(Job.id)).all()


def _runs(
    session: Session, head: Commit, testbed_ids: Collection[int], base_ids: set[int | None]
) -> dict[_RunKey, CaseComparison]:
    """A later run replaces an earlier one, unless noise left it without an answer."""
    runs: dict[_RunKey, CaseComparison] = {}
    for job in reports_on(session, head, base_ids):
        report = job.comparison if job.testbed_id in testbed_ids else None
        for case in report.cases if report else ():
            metric = None if case.method == Method.SAME_CODE else case.metric
            key = (job.testbed_id, job.base_id, case.name, metric)
            if case.method and not (case.verdict == Verdict.INCONCLUSIVE and key in runs):
                runs[key] = case
    return runs
