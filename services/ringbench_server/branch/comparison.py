"""Two commits side by side. Wherever the judge has spoken on the pair, it is the judge's word."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import nlargest

from pydantic import Field
from sqlalchemy import Text, cast, func, select
from sqlalchemy.orm import Session, undefer

from ringbench.model.comparison import CaseComparison, Comparison, Verdict
from ringbench.model.verdict import needs_acceptance
from ringbench_server.alerts.models import Alert
from ringbench_server.commits.models import Commit
from ringbench_server.commits.policy import policy_or_default
from ringbench_server.decisions import ledger
from ringbench_server.decisions.models import DecisionKind
from ringbench_server.decisions.schemas import DecisionOut
from ringbench_server.fleet.models import Testbed
from ringbench_server.jobs.models import Job, JobState
from ringbench_server.jobs.planning import is_wanted
from ringbench_server.projects.models import Project
from ringbench_server.results.models import Figure, Series
from ringbench_server.verdicts.comparing import Found, compare_stored, reports_on
from ringbench_server.verdicts.models import Change, CommitVerdict, Judgement, VerdictRequest
from ringbench_server.verdicts.reading import (
    TestbedVerdict,
    common_decision,
    gravest,
    read_verdicts,
)

_GRAVEST_FIRST = (
    *(Verdict.FAILED, Verdict.REGRESSED, Verdict.REMOVED, Verdict.INCONCLUSIVE),
    *(Verdict.IMPROVED, Verdict.ADDED, Verdict.ADVISORY, Verdict.UNCHANGED),
)
# Any of these may be the one that nobody has accepted, so the limit never cuts them.
_NEVER_CUT = {Verdict.REGRESSED, Verdict.REMOVED}
_MAX_ALERTS = 20


class StoredComparison(Comparison):
    verdict: CommitVerdict = Field(description="The gravest testbed's. No decision changes it.")  # type: ignore[assignment]
    verdicts: list[TestbedVerdict]
    decision: DecisionKind | None = Field(description="Once all findings have one.")
    decisions: list[DecisionOut] = Field(description="Those in force at the head.")
    undecided: list[str] = Field(description="The keys of the findings that have none.")
    alerts: list[int] = Field(description="Those after the base, up to the head; the newest 20.")
    same_code: int = Field(description="Series whose code is equal. `cases` leaves them out.")
    left_out: dict[Verdict, int] = Field(description="How many more lie beyond the limit.")


@dataclass
class _Gathered:
    verdicts: list[TestbedVerdict] = field(default_factory=list)
    cases: list[CaseComparison | Found] = field(default_factory=list)
    remarks: list[Comparison] = field(default_factory=list)
    same_code: int = 0

    def remark(self, **fields: object) -> None:
        self.remarks.append(Comparison.model_validate({"verdict": Verdict.INCONCLUSIVE, **fields}))


def commit_comparison(
    session: Session, project: Project, commit: Commit, limit: int
) -> StoredComparison:
    """Its stored verdicts. One that no runner has measured is set beside the commit before it."""
    gathered = _Gathered()
    verdicts = read_verdicts(session, [commit])[commit.id]
    if not verdicts and (before := _commit_before(session, commit)):
        return compare_commits(session, project, before, commit, limit)
    _add_judged(session, gathered, commit, verdicts)
    bases = select(Commit).join(Judgement, Judgement.base_id == Commit.id)
    bases = bases.where(Judgement.commit_id == commit.id).order_by(Commit.position.desc())
    return _assemble(session, gathered, session.scalar(bases.limit(1)), commit, limit)


def _commit_before(session: Session, commit: Commit) -> Commit | None:
    ours = select(Commit).filter_by(project_id=commit.project_id)
    if commit.position is None:
        return session.scalar(ours.filter_by(sha=commit.parent))
    return session.scalar(ours.filter_by(position=commit.position - 1)) if commit.imported else None


def compare_commits(
    session: Session, project: Project, base: Commit, head: Commit, limit: int
) -> StoredComparison:
    gathered = _Gathered()
    ours = select(Testbed).filter_by(project_id=project.id).order_by(Testbed.id)
    testbeds = session.scalars(ours).all()
    at_base, at_head = (_tried_on(session, testbeds, side) for side in (base, head))
    judged = _judged_against(session, base, head) & at_base
    verdicts = read_verdicts(session, [head])[head.id]
    _add_judged(session, gathered, head, {at: verdicts[at] for at in judged})

    if both := [t for t in testbeds if t.id in (at_base & at_head) - judged]:
        _add_compared(session, gathered, project, both, base, head)

    rest = [t for t in testbeds if t.id not in judged and t not in both]
    jobs = reports_on(session, head, [base.id]) if rest else ()
    reports = {job.testbed_id: job.comparison for job in jobs}
    for testbed in rest:
        if report := reports.get(testbed.id):
            gathered.cases += report.cases
            gathered.remarks.append(report)
            verdict = CommitVerdict(report.verdict)
        elif testbed.id in at_base | at_head and testbed.isa and is_wanted(project, testbed):
            side = "head" if testbed.id in at_base else "base"
            gathered.remark(problems=[f"{testbed.name} has no figures for the {side}"])
            waits = testbed.id in verdicts and verdicts[testbed.id].verdict == CommitVerdict.PENDING
            verdict = CommitVerdict.PENDING if waits else CommitVerdict.INCONCLUSIVE
        else:
            continue
        gathered.verdicts.append(TestbedVerdict(testbed=testbed.name, verdict=verdict))
    return _assemble(session, gathered, base, head, limit)


def _add_compared(
    session: Session,
    gathered: _Gathered,
    project: Project,
    testbeds: list[Testbed],
    base: Commit,
    head: Commit,
) -> None:
    policy = policy_or_default(project, base.sha)
    unfinished = _unfinished_on(session, head)
    chained_on = {testbed.id for testbed in testbeds} - _being_judged(session, project)
    compared = compare_stored(session, testbeds, base, head, policy, chained_on)
    for testbed in testbeds:
        name, found = testbed.name, compared[testbed.id]
        if testbed.id in unfinished:
            found.problems.append(f"{name} has not measured the head whole")
        verdict = CommitVerdict(found.verdict)
        gathered.verdicts.append(TestbedVerdict(testbed=name, verdict=verdict, base=base.sha))
        gathered.cases += found.cases
        gathered.same_code += found.same_code
        gathered.remark(checks=found.checks, problems=found.problems)


def _tried_on(session: Session, testbeds: Sequence[Testbed], commit: Commit) -> set[int]:
    """The testbeds where it has figures, or has shown that it gives none."""
    ended = (
        Job.completed_spec.is_not(None) | (Job.state == JobState.FAILED) | (Job.failed_checks > 0)
    )
    jobs = select(Job.testbed_id).filter_by(commit_id=commit.id, base_id=None).where(ended)
    tried = set(session.scalars(jobs))
    if rest := {testbed.id for testbed in testbeds} - tried:
        figure = select(Figure.id).join(Series).where(Series.testbed_id == Testbed.id)
        figured = figure.where(Figure.commit_id == commit.id).exists()
        tried.update(session.scalars(select(Testbed.id).where(Testbed.id.in_(rest), figured)))
    return tried


def _unfinished_on(session: Session, commit: Commit) -> set[int]:
    jobs = select(Job.testbed_id).filter_by(commit_id=commit.id, base_id=None)
    never_whole = func.count(Job.completed_spec) == 0
    return set(session.scalars(jobs.group_by(Job.testbed_id).having(never_whole)))


def _judged_against(session: Session, base: Commit, head: Commit) -> set[int]:
    """The testbeds where the head's verdict is against the base, or has had to look past it."""
    if base.position is None or head.position is None or base.position >= head.position:
        return set()
    judged = select(Judgement.testbed_id).filter_by(commit_id=head.id)
    judged = judged.outerjoin(Commit, Commit.id == Judgement.base_id)
    return set(
        session.scalars(judged.where(Commit.id.is_(None) | (Commit.position <= base.position)))
    )


def _being_judged(session: Session, project: Project) -> set[int]:
    """There, a chain may yet lack a link without showing it."""
    asked = select(VerdictRequest.testbed_id).join(Testbed).filter_by(project_id=project.id)
    return set(session.scalars(asked.distinct()))


def _add_judged(
    session: Session, gathered: _Gathered, head: Commit, verdicts: dict[int, TestbedVerdict]
) -> None:
    gathered.verdicts += [verdict for _, verdict in sorted(verdicts.items())]
    stored = select(Judgement).filter_by(commit_id=head.id).options(undefer(Judgement.remarks))
    for judgement in session.scalars(stored.where(Judgement.testbed_id.in_(verdicts))):
        gathered.same_code += judgement.same_code
        gathered.remark(**judgement.remarks)
    changes = select(cast(Change.finding, Text)).join(Series).where(Change.commit_id == head.id)
    findings = session.scalars(changes.where(Series.testbed_id.in_(verdicts)))
    gathered.cases += map(CaseComparison.model_validate_json, findings)


def _assemble(
    session: Session, gathered: _Gathered, base: Commit | None, head: Commit, limit: int
) -> StoredComparison:
    cases, left_out = _gravest_cases(gathered.cases, limit)
    contracts = {change.name: change for each in gathered.remarks for change in each.contracts}
    decisions = ledger.in_force(session, head.project_id, [head.sha])
    by_finding, decided = ledger.by_finding(decisions), {}
    findings: list[ledger.Finding] = [*filter(needs_acceptance, cases), *contracts.values()]
    for finding in findings:
        key = ledger.key_of(finding)
        decided[key] = by_finding.get((head.sha, key))
        finding.acceptance = ledger.acceptance_of(decided[key])
    checks = [check for each in gathered.remarks for check in each.checks]
    wrong = any(check.verdict == Verdict.FAILED for check in checks)
    problems = [problem for each in gathered.remarks for problem in each.problems]
    if not gathered.verdicts:
        problems.append("no testbed has figures to compare; measure the commits, or run the gate")
    return StoredComparison(
        verdict=gravest(
            [each.verdict for each in gathered.verdicts] or [CommitVerdict.INCONCLUSIVE]
        ),
        verdicts=gathered.verdicts,
        base=base.sha if base else None,
        head=head.sha,
        cases=cases,
        checks=checks,
        contracts=list(contracts.values()),
        problems=problems,
        decision=None if wrong else common_decision(list(decided.values())),
        decisions=[DecisionOut.model_validate(decision) for decision in decisions],
        undecided=[key for key, decision in decided.items() if decision is None],
        alerts=_alerts_between(session, base, head),
        same_code=gathered.same_code,
        left_out=left_out,
    )


def _gravest_cases(
    found: list[CaseComparison | Found], limit: int
) -> tuple[list[CaseComparison], dict[Verdict, int]]:
    """With how many are left out. Most are, and those are neither sorted nor made into models."""
    groups: dict[Verdict, list[CaseComparison | Found]] = {each: [] for each in _GRAVEST_FIRST}
    for each in found:
        groups[each.verdict].append(each)
    cases, left_out = [], {}
    for verdict, group in groups.items():
        room = len(group)
        if verdict not in _NEVER_CUT:
            room = min(room, limit)
            limit -= room
        listed = nlargest(room, group, key=lambda each: abs((each.ratio or 1) - 1))
        cases += [each.as_case() if isinstance(each, Found) else each for each in listed]
        if room < len(group):
            left_out[verdict] = len(group) - room
    return cases, left_out


def _alerts_between(session: Session, base: Commit | None, head: Commit) -> list[int]:
    if base is None or base.position is None or head.position is None:
        return []
    low, high = sorted((base.position, head.position))
    alerts = select(Alert.id).filter_by(project_id=head.project_id).join(Alert.commit)
    alerts = alerts.where(Commit.position > low, Commit.position <= high)
    return list(session.scalars(alerts.order_by(Commit.position.desc()).limit(_MAX_ALERTS)))
