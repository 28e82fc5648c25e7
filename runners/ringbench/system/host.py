"""Facts about this machine that move measurements."""

import os
import platform
import sys
from functools import cached_property
from pathlib import Path

from ringbench.system import core_kinds, process
from ringbench.system.core_kinds import CoreKind
from ringbench.system.errors import InputError
from ringbench.system.throttling import ThrottleSensor

IS_MACOS = sys.platform == "darwin"
COUNTER_HELPER = Path("/usr/local/libexec/ringbench-counters")
_APPARMOR_RULE = "apparmor_restrict_unprivileged_userns"
_BUBBLEWRAP_PROFILE = "abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }"
_PROFILE_FILE = "/etc/apparmor.d/bwrap"
_CPU = "sys/devices/system/cpu"
_MACOS_FEATURES = {"avx1.0": "avx", "sse4.1": "sse4_1", "sse4.2": "sse4_2"}


def architecture() -> str:
    machine = platform.machine().lower()
    return {"x86_64": "x86-64", "amd64": "x86-64", "arm64": "aarch64"}.get(machine, machine)


def machine_name() -> str:
    return platform.node().split(".")[0] or "localhost"


def _allowed_cores() -> set[int]:
    if hasattr(os, "sched_getaffinity"):
        return os.sched_getaffinity(0)
    return set(range(os.cpu_count() or 1))


def usable_cores() -> int:
    return len(_allowed_cores())


class Host:
    """`root` is where /proc and /sys lie."""

    def __init__(self, root: Path = Path("/")) -> None:
        self._root = root
        self.sensor = ThrottleSensor(self._read)

    def _read(self, path: str) -> str | None:
        try:
            return (self._root / path).read_text().strip()
        except OSError:
            return None

    def _cpu_field(self, name: str) -> str | None:
        rows = (line.partition(":") for line in (self._read("proc/cpuinfo") or "").splitlines())
        return next((value.strip() for key, _, value in rows if key.strip() == name), None)

    @cached_property
    def core_kinds(self) -> list[CoreKind]:
        if not IS_MACOS:
            return core_kinds.on_linux(self._read)
        tree = process.run(["ioreg", "-p", "IODeviceTree", "-r", "-n", "cpus", "-l"], seconds=60)
        return core_kinds.on_macos(tree.output.decode(errors="replace"))

    @cached_property
    def core_kind(self) -> CoreKind:
        """The strongest that this process may use, with the cores that times are taken on."""
        chosen = os.environ.get("RINGBENCH_CORE")
        if chosen and not chosen.isdecimal():
            raise InputError(f"RINGBENCH_CORE is {chosen!r}; give the number of one core")
        cores = frozenset({int(chosen)} if chosen and not IS_MACOS else _allowed_cores())
        kind = next((x for x in self.core_kinds if x.cores & cores), CoreKind("the only", cores))
        return CoreKind(kind.name, kind.cores & cores, kind.perf_unit)

    def cpu(self) -> str:
        if IS_MACOS:
            return _sysctl("machdep.cpu.brand_string") or "unknown"
        if self._cpu_field("CPU part"):
            return self.core_kind.name
        # Cloud hosts give one name to several generations.
        family, model = self._cpu_field("cpu family"), self._cpu_field("model")
        return f"{self._cpu_field('model name')} (family {family}, model {model})"

    def features(self) -> frozenset[str]:
        if not IS_MACOS:
            return frozenset(
                (self._cpu_field("flags") or self._cpu_field("Features") or "").split()
            )
        if architecture() == "aarch64":
            return frozenset(("fp", "asimd", "aes", "pmull", "sha2", "sha3", "sha512"))
        listed = f"{_sysctl('machdep.cpu.features')} {_sysctl('machdep.cpu.leaf7_features')}"
        return frozenset(_MACOS_FEATURES.get(name, name) for name in listed.lower().split())

    def clock_setup(self) -> dict[str, str]:
        no_turbo = self._read(f"{_CPU}/intel_pstate/no_turbo")
        boost = self._read(f"{_CPU}/cpufreq/boost")
        switch = {"1": "on", "0": "off"}
        first = min(self.core_kind.cores)
        return {
            **({"core": self.core_kind.name} if len(self.core_kinds) > 1 else {}),
            "governor": self._read(f"{_CPU}/cpu{first}/cpufreq/scaling_governor") or "unknown",
            "turbo": {"0": "on", "1": "off"}.get(no_turbo or "")
            or switch.get(boost or "", "unknown"),
            "smt": switch.get(self._read(f"{_CPU}/smt/active") or "", "unknown"),
            "throttle-sensor": "raspberry-pi" if self.sensor.exists else "none",
        }

    def advice(self, counter: str | None) -> list[str]:
        setup = self.clock_setup()
        found = {
            "The Pi is throttled now, so timed runs are discarded: cool it and check its supply.": (
                self.sensor.is_throttled()
            ),
            f"The governor is {setup['governor']}: cpupower frequency-set -g performance": (
                setup["governor"] not in ("performance", "unknown")
            ),
            "Turbo is on: write 1 to intel_pstate/no_turbo, or 0 to cpufreq/boost, under "
            "/sys/devices/system/cpu.": setup["turbo"] == "on",
            "SMT is on: write off to /sys/devices/system/cpu/smt/control.": setup["smt"] == "on",
        }
        advice = [text for text, applies in found.items() if applies]
        if len(self.core_kinds) > 1:
            cores = ", ".join(map(str, sorted(self.core_kind.cores)))
            other = "" if IS_MACOS else " RINGBENCH_CORE picks another."
            advice.append(f"Times are taken on the {self.core_kind.name} cores: {cores}.{other}")
        if counter and not counter.startswith("cycles"):
            advice.append(f"No cycle counter, so times are ticks: {self._counter_advice()}")
        return advice

    def kernel_settings(self) -> dict[str, str | None]:
        names = ("perf_event_paranoid", "perf_user_access", "nmi_watchdog", _APPARMOR_RULE)
        found = {name: self._read(f"proc/sys/kernel/{name}") for name in names}
        return found | {"isolated_cores": self._read(f"{_CPU}/isolated")}

    def namespace_cure(self) -> str | None:
        """For a sandbox that does not start. A container sees its host's setting."""
        if self.kernel_settings()[_APPARMOR_RULE] != "1":
            return None
        return (
            "AppArmor keeps bubblewrap from user namespaces. On the host, outside any container, "
            f"run: echo '{_BUBBLEWRAP_PROFILE}' | sudo tee {_PROFILE_FILE} "
            f"&& sudo apparmor_parser -r {_PROFILE_FILE}"
        )

    def _counter_advice(self) -> str:
        if IS_MACOS:
            return "run as root, or install the counter helper (docs/counters.md)."
        if int(self._read("proc/sys/kernel/perf_event_paranoid") or 0) > 2:
            return (
                "sysctl kernel.perf_event_paranoid=2 opens perf events, if the processor has them."
            )
        return "a virtual machine or a container may hide it."


def _sysctl(name: str) -> str | None:
    return process.first_line(["sysctl", "-n", name])
