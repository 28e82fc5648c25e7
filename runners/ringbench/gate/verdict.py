"""The one verdict, for `ringbench compare` and the service alike."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from ringbench.errors import Exit
from ringbench.gate.model import (
    Acceptance,
    CaseComparison,
    Comparison,
    ContractChange,
    Verdict,
)
from ringbench.gate.policy import Policy

_GRAVEST_FIRST: tuple[Verdict, ...] = ("failed", "regressed", "inconclusive", "improved")
EXIT_STATUS: dict[Verdict, Exit] = {
    "failed": Exit.FAILED,
    "regressed": Exit.FAILED,
    "inconclusive": Exit.INCONCLUSIVE,
    "improved": Exit.FINE,
    "unchanged": Exit.FINE,
}


def direct_verdict(base: float, head: float, threshold: float) -> Verdict:
    """For figures without noise. Exactly the threshold still passes."""
    if head - base > threshold * base:
        return "regressed"
    return "improved" if base - head > threshold * head else "unchanged"


def compare_directly(
    case: CaseComparison, base: float, head: float, policy: Policy
) -> CaseComparison:
    """`case`, which names its metric, judged on two figures without noise."""
    threshold = policy.threshold(case.name, case.testbed, case.metric or "", timed=False)
    return case.model_copy(
        update={
            "verdict": direct_verdict(base, head, threshold),
            "method": "direct",
            "ratio": head / base if base else None if head else 1.0,
            "base": base,
            "head": head,
            "threshold": threshold,
        }
    )


def needs_acceptance(case: CaseComparison) -> bool:
    """A slowdown, a removal, or a repair that has no baseline. Noise cannot be accepted."""
    unbuilt_base = case.verdict == "inconclusive" and case.metric is None
    return case.verdict in ("regressed", "removed") or unbuilt_base


def decide(comparison: Comparison, acceptances: Sequence[Acceptance] = ()) -> Comparison:
    """Apply exactly these acceptances, and derive the verdict from the findings."""
    cases = [
        case.model_copy(update={"acceptance": _covering(acceptances, case)})
        if (acceptances or case.acceptance) and needs_acceptance(case)
        else case
        for case in comparison.cases
    ]
    contracts = [
        change.model_copy(update={"acceptance": _covering(acceptances, change)})
        for change in comparison.contracts
    ]
    found = {case.verdict for case in cases if case.acceptance is None}
    found |= {check.verdict for check in comparison.checks if check.verdict != "improved"}
    if "removed" in found or any(change.acceptance is None for change in contracts):
        found.add("failed")
    if comparison.problems or not (cases or comparison.checks):
        found.add("inconclusive")
    verdict = next((grave for grave in _GRAVEST_FIRST if grave in found), "unchanged")
    return comparison.model_copy(
        update={"verdict": verdict, "cases": cases, "contracts": contracts}
    )


def _covering(
    acceptances: Sequence[Acceptance], finding: CaseComparison | ContractChange
) -> Acceptance | None:
    return next((each for each in acceptances if fnmatchcase(finding.name, each.cases)), None)


def combine(parts: Sequence[Comparison], problems: Sequence[str] = ()) -> Comparison:
    """Several testbeds' comparisons of the same two commits, as one."""
    contracts = {change.name: change for part in parts for change in part.contracts}
    reported = [problem for part in parts for problem in part.problems]
    merged = Comparison(
        verdict="inconclusive",
        testbeds=[testbed for part in parts for testbed in part.testbeds],
        cases=[case for part in parts for case in part.cases],
        checks=[check for part in parts for check in part.checks],
        contracts=list(contracts.values()),
        skipped=[skip for part in parts for skip in part.skipped],
        problems=list(dict.fromkeys([*problems, *reported])),
    )
    return decide(merged)
