"""How an agent is set up."""

import os
import platform
import re
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path


class SandboxMode(StrEnum):
    REQUIRED = "required"
    IF_POSSIBLE = "if-possible"


@dataclass(frozen=True)
class Limits:
    """Of one child process with all that it starts."""

    seconds: float = 7200
    memory_mib: int = 4096
    processes: int = 512
    output_mib: int = 24
    file_mib: int = 1024


@dataclass(frozen=True)
class AgentConfig:
    name: str
    machine: str
    data: Path
    targets: tuple[str, ...] = ()
    compiler_flags: tuple[str, ...] = ()
    sandbox: SandboxMode = SandboxMode.REQUIRED
    allowed: tuple[Path, ...] = ()
    hidden: tuple[Path, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)
    limits: Limits = Limits()
    idle_seconds: float = 2


def data_home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "ringbench"


def host_name() -> str:
    return re.sub(r"[^A-Za-z0-9-]", "", platform.node().partition(".")[0])[:60] or "host"


def machine_id() -> str:
    """Containers on one host share its boot id, and so take turns to measure."""
    boot_id = Path("/proc/sys/kernel/random/boot_id")
    return boot_id.read_text().strip() if boot_id.exists() else host_name()
