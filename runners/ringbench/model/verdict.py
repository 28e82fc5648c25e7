"""The one verdict, for `ringbench compare` and the service alike."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from ringbench.model.comparison import (
    Acceptance,
    CaseComparison,
    Comparison,
    ContractChange,
    Method,
    Verdict,
)
from ringbench.model.policy import Policy

_GRAVEST_FIRST = (Verdict.FAILED, Verdict.REGRESSED, Verdict.INCONCLUSIVE, Verdict.IMPROVED)


def is_advisory(target: str, metric: str | None) -> bool:
    """The Cortex-A72's model errs by far more than a threshold, so instructions decide there."""
    return (target, metric) == ("qemu-aarch64", "model-cycles")


def direct_verdict(base: float, head: float, threshold: float) -> Verdict:
    """For figures without noise. Exactly the threshold still passes."""
    if head - base > threshold * base:
        return Verdict.REGRESSED
    return Verdict.IMPROVED if base - head > threshold * head else Verdict.UNCHANGED


def direct_figures(base: float, head: float, threshold: float | None) -> dict[str, object]:
    """For a `CaseComparison`."""
    ratio = head / base if base else None if head else 1.0
    figures = {"ratio": ratio, "base": base, "head": head, "threshold": threshold}
    return {"method": Method.DIRECT, **figures}


def compare_directly(
    case: CaseComparison, base: float, head: float, policy: Policy
) -> CaseComparison:
    """`case`, which names its metric, judged on two figures without noise."""
    threshold = policy.threshold(case.name, case.testbed, case.metric or "", timed=False)
    advisory = is_advisory(case.target, case.metric)
    verdict = Verdict.ADVISORY if advisory else direct_verdict(base, head, threshold)
    figures = direct_figures(base, head, None if advisory else threshold)
    return case.model_copy(update=figures | {"verdict": verdict})


def is_compared(case: CaseComparison) -> bool:
    return case.verdict in (Verdict.REGRESSED, Verdict.IMPROVED, Verdict.UNCHANGED)


def needs_acceptance(case: CaseComparison) -> bool:
    """A slowdown, a removal, or a repair that has no baseline. Noise cannot be accepted."""
    unbuilt_base = case.verdict == Verdict.INCONCLUSIVE and case.metric is None
    return case.verdict in (Verdict.REGRESSED, Verdict.REMOVED) or unbuilt_base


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
    found |= {check.verdict for check in comparison.checks if check.verdict != Verdict.IMPROVED}
    if Verdict.REMOVED in found or any(change.acceptance is None for change in contracts):
        found.add(Verdict.FAILED)
    if comparison.problems or not any(case.acceptance or is_compared(case) for case in cases):
        found.add(Verdict.INCONCLUSIVE)
    verdict = next((grave for grave in _GRAVEST_FIRST if grave in found), Verdict.UNCHANGED)
    return comparison.model_copy(
        update={"verdict": verdict, "cases": cases, "contracts": contracts}
    )


def _covering(
    acceptances: Sequence[Acceptance], finding: CaseComparison | ContractChange
) -> Acceptance | None:
    return next((each for each in acceptances if fnmatchcase(finding.name, each.cases)), None)


def combine(parts: Sequence[Comparison], problems: Sequence[str] = ()) -> Comparison:
    """Several testbeds' comparisons of the same two commits, as one."""
    contracts: dict[str, ContractChange] = {}
    for change in (change for part in parts for change in part.contracts):
        # One acceptance covers a name, so it must show all that any testbed found under it.
        if (known := contracts.setdefault(change.name, change)).detail.find(change.detail) < 0:
            detail = f"{known.detail}; {change.detail}"
            contracts[change.name] = known.model_copy(update={"detail": detail})
    reported = [problem for part in parts for problem in part.problems]
    merged = Comparison(
        verdict=Verdict.INCONCLUSIVE,
        testbeds=[testbed for part in parts for testbed in part.testbeds],
        cases=[case for part in parts for case in part.cases],
        checks=[check for part in parts for check in part.checks],
        contracts=list(contracts.values()),
        coverage=[each for part in parts for each in part.coverage],
        unchecked=[line for part in parts for line in part.unchecked],
        skipped=[skip for part in parts for skip in part.skipped],
        problems=list(dict.fromkeys([*problems, *reported])),
    )
    return decide(merged)
