"""Confines a commit's code: no token, never root, no network, and on Linux few files."""

import logging
import os
import pwd
import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from signal import SIGKILL
from typing import Any

import ringbench
from ringbench.agent.config import AgentConfig, SandboxMode
from ringbench.layouts import bundled_path
from ringbench.system import guard
from ringbench.system.errors import InputError
from ringbench.system.host import COUNTER_HELPER, Host
from ringbench.system.lifetime import tied_to_parent

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/sys")
_ETC = ("alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "os-release", "localtime")
_NAMESPACES = ("--unshare-net", "--unshare-pid", "--unshare-ipc", "--unshare-cgroup-try")
_TUNING = ("BOARD", "SERIAL", "FLASHER", "CORE", "COUNTER", "MODEL", "TIMEOUT", "QEMU_PLUGIN")
_INHERITED = {f"RINGBENCH_{name}" for name in _TUNING}
# The counter helper could not start inside; it applies the same rule to what it runs.
_MACOS_PROFILE = (
    "(version 1)(allow default)(deny network*)"
    f'(allow process-exec (with no-sandbox) (literal "{COUNTER_HELPER}"))'
)
_TRIAL = (
    "import os, sys; from ringbench.system.guard import guarded;"
    "command = guarded(['touch', sys.argv[1]], None); os.execvp(command[0], command)"
)
_PACKAGE = Path(ringbench.__file__).resolve().parent
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Folders:
    """All that a child may write is `scratch` and `cache`."""

    inputs: Path
    scratch: Path
    cache: Path
    # The cache that `cache` is a copy of. The child finds it there, since builds name its path.
    original: Path | None = None


class Sandbox:
    def __init__(self, config: AgentConfig, folders: Folders) -> None:
        """Tries the sandbox out in `folders`."""
        self._config = config
        self._account = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
        self.isolates = True
        obstacle = self._obstacle(folders)
        if obstacle and config.sandbox is SandboxMode.REQUIRED:
            cure = Host().namespace_cure() or (
                "With --sandbox if-possible the runner goes on without one, and refuses commits "
                "from forks"
            )
            raise InputError(f"the sandbox does not work here: {obstacle}. {cure}")
        if obstacle:
            self.isolates = False
            _log.warning("no sandbox (%s): commits can reach this user's files", obstacle)
            if self._account and (cause := self._obstacle(folders)):
                raise InputError(
                    f"the sandbox does not work here ({obstacle}), and without it jobs cannot run "
                    f"as nobody ({cause}). Keep Python, Ringbench and --data out of root's home"
                )

    def hand_over(self, folders: Folders) -> None:
        """Makes the folders the child's. Call it before a child has run in `inputs`."""
        own = (folders.inputs, folders.scratch, folders.cache)
        for folder in own:
            folder.mkdir(parents=True, exist_ok=True)
        if self._account:
            for path in (*own, *folders.inputs.rglob("*")):
                os.chown(path, self._account.pw_uid, self._account.pw_gid, follow_symlinks=False)

    def spawn(
        self, command: Sequence[str], folders: Folders, **streams: Any
    ) -> subprocess.Popen[bytes]:
        blocks = self._config.limits.file_mib * 2048
        limited = ["/bin/sh", "-c", f'ulimit -c 0; ulimit -f {blocks}; exec "$@"', "sh", *command]
        identity: dict[str, Any] = {}
        if sys.platform == "darwin":
            limited = ["sandbox-exec", "-p", _MACOS_PROFILE, *limited]
        if self._has_mounts:
            limited = [*self._bubblewrap(folders), *limited]
        elif account := self._account:
            identity = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
        return subprocess.Popen(
            tied_to_parent(limited, SIGKILL),
            stdin=subprocess.DEVNULL,
            cwd=folders.scratch,
            env=self._environment(folders),
            start_new_session=True,
            **identity,
            **streams,
        )

    def _obstacle(self, folders: Folders) -> str | None:
        if self._has_mounts and not shutil.which("bwrap"):
            return "bwrap is missing; install the package bubblewrap"
        if self.isolates and sys.platform != "linux" and not self._account:
            return "on this system only root can give a job a user of its own"
        self.hand_over(folders)
        trial = [sys.executable, "-c", _TRIAL]
        try:
            child = self.spawn(
                [*trial, str(folders.scratch / "trial")], folders, stderr=subprocess.PIPE
            )
        except OSError as error:
            return str(error)
        complaint = child.communicate()[1].decode(errors="replace").strip().rpartition("\n")[2]
        return (complaint or f"exit status {child.returncode}") if child.returncode else None

    def _environment(self, folders: Folders) -> dict[str, str]:
        cache = str(self._cache_as_seen(folders))
        return {
            "PATH": os.environ.get("PATH", os.defpath),
            "HOME": str(folders.scratch),
            "TMPDIR": str(folders.scratch),
            "LC_ALL": "C.UTF-8",
            "PYTHONPATH": os.pathsep.join(map(str, (_PACKAGE.parent, *_user_packages()))),
            "PYTHONSAFEPATH": "1",
            "RINGBENCH_CACHE": cache,
            **{name: os.environ[name] for name in _INHERITED & os.environ.keys()},
            **self._config.environment,
            guard.VARIABLE: cache if self._has_mounts else "",
        }

    @property
    def _has_mounts(self) -> bool:
        return self.isolates and sys.platform == "linux"

    def _cache_as_seen(self, folders: Folders) -> Path:
        return folders.original if folders.original and self._has_mounts else folders.cache

    def _bubblewrap(self, folders: Folders) -> list[str]:
        command = ["bwrap", "--die-with-parent", "--new-session", *_NAMESPACES]
        command += ["--proc", "/proc", "--dev", "/dev", "--bind", str(folders.scratch), "/tmp"]
        visible = [*_installation(), *self._config.allowed]
        for path in visible:
            command += _mount("--dev-bind" if path.is_relative_to("/dev") else "--ro-bind", path)
        for secret in sorted((self._config.data, *self._config.hidden), reverse=True):
            if secret.exists() and any(secret.is_relative_to(path) for path in visible):
                mask = ["--tmpfs"] if secret.is_dir() else ["--ro-bind", "/dev/null"]
                command += [*mask, str(secret)]
        command += _mount("--ro-bind", folders.inputs)
        command += _mount("--bind", folders.scratch)
        command += _mount("--bind", folders.cache, self._cache_as_seen(folders))
        command += ["--remount-ro", "/", "--chdir", str(folders.scratch), "--"]
        if account := self._account:
            ids = [f"--reuid={account.pw_uid}", f"--regid={account.pw_gid}", "--clear-groups"]
            command += ["setpriv", *ids, "--inh-caps=-all", "--bounding-set=-all"]
        return command


def _user_packages() -> list[Path]:
    return [Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else []


def _installation() -> list[Path]:
    """The system's tools, Python and Ringbench."""
    python = [Path(sys.prefix), Path(sys.base_prefix), *_user_packages()]
    if home := getattr(sys, "_home", None):
        # A virtual environment may reach its interpreter through a linked folder.
        python.append(Path(home))
    paths = [*map(Path, _SYSTEM), *(Path("/etc", name) for name in _ETC)]
    for path in (*python, _PACKAGE, bundled_path()):
        if not any(path.is_relative_to(bound) for bound in paths):
            paths.append(path)
    return paths


def _mount(kind: str, path: Path, at: Path | None = None) -> list[str]:
    if not path.exists():
        return []
    at = at or path
    # Left to bubblewrap, the folders on the way would be closed to all but their owner.
    parents = [word for parent in at.parents[-2::-1] for word in ("--dir", str(parent))]
    return [*parents, kind, str(path), str(at)]
