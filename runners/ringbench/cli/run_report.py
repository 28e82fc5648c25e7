"""What `run` and `check` share: their report for people, and their exit status."""

from collections import Counter, defaultdict

from rich.text import Text

from ringbench.bench.session import Plan, run_session
from ringbench.bench.workbench import Workbench
from ringbench.cli.console import number, output, print_table
from ringbench.cli.loops_report import print_loops
from ringbench.layouts import Tree
from ringbench.model import Check, CheckStatus, Provenance, Result, RunReport
from ringbench.system.errors import Exit, InputError
from ringbench.system.progress import show_steps

_STYLES = {
    CheckStatus.PASS: "green",
    CheckStatus.FAIL: "bold red",
    CheckStatus.UNAVAILABLE: "yellow",
}
_LOG_LINES = 20
_LISTED_SKIPS = 8


def _cell(result: Result | None) -> str:
    if result is None:
        return ""
    text = ("≈" if result.provenance == Provenance.ESTIMATED else "") + number(result.value)
    if spread := result.spread:
        text += f" ({number(spread.q1)}–{number(spread.q3)})"
    return text + " carried" * result.carried


def _print_results(results: list[Result]) -> None:
    cases: dict[tuple[str, str, str], dict[str, Result]] = defaultdict(dict)
    for result in results:
        cases[result.scheme, result.impl, result.operation][result.metric] = result
    metrics = list(dict.fromkeys(result.metric for result in results))
    timed = {result.metric for result in results if result.spread}
    headers = [f"{metric} (quartiles)" if metric in timed else metric for metric in metrics]
    rows = [(*case, *(_cell(found.get(m)) for m in metrics)) for case, found in cases.items()]
    print_table(["scheme", "impl", "operation", *headers], rows, range(3, 3 + len(metrics)))
    for note in dict.fromkeys(f"≈ {r.metric}: {r.note}" for r in results if r.note):
        output().print(note)


def _print_checks(checks: list[Check]) -> None:
    impls: dict[tuple[str, str], dict[str, Text]] = defaultdict(dict)
    for check in checks:
        impls[check.scheme, check.impl][check.check] = Text(check.status, _STYLES[check.status])
    names = list(dict.fromkeys(check.check for check in checks))
    rows = [(*impl, *(found.get(name, "") for name in names)) for impl, found in impls.items()]
    print_table(["scheme", "impl", *names], rows)


def print_report(report: RunReport) -> None:
    console = output()
    console.print(f"Tree: {report.tree}", soft_wrap=True)
    for testbed in report.testbeds:
        facts = testbed.fingerprint
        console.print(f"\n{testbed.target}: {facts['cpu']}, {facts['compiler']}", style="bold")
        checks = [check for check in report.checks if check.target == testbed.target]
        if results := [result for result in report.results if result.target == testbed.target]:
            _print_results(results)
        elif checks:
            _print_checks(checks)
        for case in (case for case in report.loops if case.target == testbed.target):
            print_loops(case)
        for check in (
            check for check in checks if check.status != CheckStatus.PASS or check.findings
        ):
            outcome = "notes" if check.status == CheckStatus.PASS else check.status
            line = f"{check.scheme}/{check.impl} {check.check} {outcome}: {check.detail}"
            console.print(line, style=_STYLES[check.status], soft_wrap=True)
            for line in check.log.splitlines()[:_LOG_LINES]:
                console.print(f"    {line[:200]}", style="dim", soft_wrap=True)
        skips = [skip for skip in report.skipped if skip.target == testbed.target]
        for reason, count in Counter(skip.reason for skip in skips).items():
            names = [f"{skip.scheme}/{skip.impl}" for skip in skips if skip.reason == reason]
            who = ", ".join(names) if count <= _LISTED_SKIPS else f"{count} impls"
            console.print(f"skipped {who}: {reason}", soft_wrap=True)
    totals: Counter[str] = Counter(check.status for check in report.checks)
    console.print("\nChecks: " + ", ".join(f"{totals[status]} {status}" for status in _STYLES))


def run_command(
    tree: Tree,
    targets: list[str] | None,
    plan: Plan,
    cc: str | None,
    cflags: str,
    testbed: str | None,
    as_json: bool,
) -> Exit:
    names = list(dict.fromkeys(targets or ["native"]))
    if testbed and len(names) > 1:
        raise InputError("--testbed names one target on one machine; give one --target")

    impls = tree.require(plan.selection)
    benches = [Workbench(name, cc, cflags, testbed, fresh=not plan.reuse) for name in names]
    with show_steps() as steps:
        report = run_session(benches, impls, plan, steps)
    report.tree = str(tree.root)
    if as_json:
        print(report.model_dump_json())
    else:
        print_report(report)
    if report.failed:
        return Exit.FAILED
    # Nothing checked is not the same as nothing wrong.
    unsure = not report.checks or any(
        check.status == CheckStatus.UNAVAILABLE for check in report.checks
    )
    return Exit.INCONCLUSIVE if unsure and not plan.measure else Exit.FINE
