"""The result model that the command line, the agent and the service share."""

import hashlib
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Provenance = Literal["measured", "counted", "estimated", "imported", "published"]
CheckStatus = Literal["pass", "fail", "unavailable"]

# Metrics are an open set; these are the ones that runners produce, with their units.
UNITS = {
    "cycles": "cycles",
    "ticks": "ticks",
    "instructions": "instructions",
    "model-cycles": "cycles",
    "stack-bytes": "bytes",
    "code-bytes": "bytes",
}
TIMED_METRICS = ("cycles", "ticks")
MAX_LOG_CHARACTERS = 16_000


class Model(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Spread(Model):
    """The samples behind a timed figure: their count, quartiles and the median's 95% interval."""

    samples: int
    q1: float
    q3: float
    low: float
    high: float


class Result(Model):
    scheme: str
    impl: str
    operation: str
    target: str
    testbed: str
    metric: str
    unit: str
    value: float
    provenance: Provenance
    spread: Spread | None = None
    code_hash: str | None = Field(None, description="Of the machine code and data the case runs.")
    carried: bool = Field(False, description="Reused from an earlier run of the same code.")
    note: str | None = Field(None, description="An estimate's known error, or a figure's source.")


class Check(Model):
    """`check` is build, kat, rejection, product, batch, sanitizers, constant-time or measure."""

    scheme: str
    impl: str
    target: str
    check: str
    status: CheckStatus
    detail: str = ""
    log: str = ""


class Skip(Model):
    scheme: str
    impl: str
    target: str
    reason: str


class Testbed(Model):
    """A named machine and target. Figures compare only under an equal fingerprint."""

    name: str
    target: str
    isa: str = Field(description="x86-64, aarch64, armv7e-m or rv32imc.")
    fingerprint: dict[str, str]

    @property
    def digest(self) -> str:
        text = repr(sorted(self.fingerprint.items()))
        return hashlib.sha256(text.encode()).hexdigest()[:16]


class RunReport(Model):
    """What `ringbench run --json` and `ringbench check --json` print."""

    testbeds: list[Testbed] = []
    results: list[Result] = []
    checks: list[Check] = []
    skipped: list[Skip] = []

    @property
    def failed(self) -> bool:
        return any(check.status == "fail" for check in self.checks)


class Profile(Model):
    """One case's executed instructions."""

    scheme: str
    impl: str
    operation: str
    target: str
    instructions: float
    by_function: dict[str, float]
    by_kind: dict[str, float]
    model_cycles_by_function: dict[str, float] | None = None
