import json
import tempfile
from pathlib import Path
from typing import Annotated

from typer import Option

from ringbench.agent.config import AgentConfig
from ringbench.agent.sandbox import Sandbox
from ringbench.agent.workspace import Workspace
from ringbench.cli import options
from ringbench.cli.console import output, print_table
from ringbench.system.errors import InputError
from ringbench.system.host import Host
from ringbench.targets import known_targets
from ringbench.tools.doctor import examination

_REPORT = Path("ringbench-doctor.json")


def _sandbox_advice() -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        config = AgentConfig("doctor", "doctor", Path(folder, "data"))
        try:
            Sandbox(config, Workspace(config.data).folders("own"))
        except InputError as problem:
            return [f"For a runner, {problem}"]
    return []


def command(
    target: options.Targets = None,
    cc: options.Compiler = None,
    cflags: options.CompilerFlags = "",
    trial: Annotated[bool, Option(help="Build, check and measure known code.")] = True,
    report: Annotated[bool, Option("--report", help=f"Also write {_REPORT}, to send.")] = False,
    as_json: options.Json = False,
) -> None:
    """Say which targets, counters and checks work here, and how to get the rest."""
    host = Host()
    machine, names = examination.describe(host), target or known_targets()
    targets = [examination.examine(name, cc, cflags, trial, report) for name in names]
    counters = {
        t["target"]: t["testbed"]["fingerprint"]["counter"] for t in targets if t["testbed"]
    }
    advice = [f"On {t['target']}, {problem}" for t in targets for problem in t["problems"]]
    advice += host.advice(counters.get("native")) + (_sandbox_advice() if trial else [])
    diagnosis = {"targets": targets, "machine": machine, "advice": advice}
    if report:
        try:
            _REPORT.write_text(json.dumps(examination.report(diagnosis, host), indent=2) + "\n")
        except OSError as error:
            raise InputError(f"cannot write {_REPORT}: {error.strerror}") from error
    if as_json:
        print(json.dumps(diagnosis))
        return
    output().print(", ".join(f"{name}: {value}" for name, value in machine.items()) + "\n")
    rows = []
    for t in targets:
        works = "partly" if t["problems"] else "yes" if t["available"] else "no"
        rows.append((t["target"], works, counters.get(t["target"], ""), t["reason"]))
    print_table(["target", "works", "counter", "remarks"], rows)
    for line in advice:
        output().print(f"- {line}")
    if report:
        output().print(f"Wrote {_REPORT}")
