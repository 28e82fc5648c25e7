import os
import socket
import sys
from pathlib import Path

import psutil
import pytest

from ringbench.agent.child import ChildFailed, run_confined
from ringbench.agent.config import AgentConfig, Limits, SandboxMode
from ringbench.agent.sandbox import Folders, Sandbox
from ringbench.agent.workspace import Workspace
from ringbench.system.errors import InputError
from ringbench.system.host import Host

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox is Linux's")


@pytest.fixture
def confined(tmp_path):
    def run(program, limits=None, **options):
        limits = limits or Limits()
        config = AgentConfig("test", "test", tmp_path / "data", limits=limits, **options)
        folders = Workspace(config.data).folders("own")
        command = [sys.executable, "-c", program]
        return run_confined(Sandbox(config, folders), command, folders, limits)

    return run


def test_a_job_is_not_root_and_sees_no_token(confined, tmp_path, monkeypatch):
    monkeypatch.setenv("RINGBENCH_TOKEN", "rb_secret")
    (tmp_path / "token").write_text("rb_secret")
    done = confined(f"""
import os
assert 0 not in (os.getuid(), os.geteuid()) and "RINGBENCH_TOKEN" not in os.environ
assert not os.path.exists("{tmp_path}/token") and not os.path.exists("{tmp_path}/data/spool")
assert len([name for name in os.listdir("/proc") if name.isdigit()]) <= 2
assert [p for p in (".", "../inputs", "/usr", "/") if os.access(p, os.W_OK)] == ["."]
""")
    assert done.status == 0, done.log


def test_a_hidden_file_stays_hidden_in_an_allowed_folder(confined, tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in ("compiler", "token"):
        (tools / name).write_text(name)
    program = f"import os; os.system('cat {tools}/compiler {tools}/token')"
    assert confined(program, allowed=(tools,), hidden=(tools / "token",)).output == b"compiler"


def test_a_job_cannot_reach_a_server_on_this_machine(confined):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        done = confined(f"import socket; socket.create_connection({listener.getsockname()})")
    assert "ConnectionRefusedError" in done.log


@pytest.mark.parametrize(
    ("program", "limits", "cause"),
    [
        ("", Limits(seconds=1), "more than 1 seconds"),
        ("held = b'x' * 2**28", Limits(memory_mib=128), "more than 128 MiB of memory"),
        ("print('x' * 2**21)", Limits(output_mib=1), "printed more than 1 MiB"),
        ("import os; [os.fork() for _ in range(4)]", Limits(processes=8), "more than 8 processes"),
    ],
)
def test_a_job_past_a_limit_is_ended_whole(confined, tmp_path, program, limits, cause):
    marker = f"# {tmp_path}"
    with pytest.raises(ChildFailed, match=cause):
        confined(f"{program}\nimport time; time.sleep(600) {marker}", limits)
    left = [
        p for p in psutil.process_iter(["cmdline"]) if marker in "".join(p.info["cmdline"] or ())
    ]
    assert psutil.wait_procs(left, timeout=30)[1] == []


def test_a_file_cannot_grow_without_bound(confined):
    assert "too large" in confined("open('x', 'wb').write(bytes(2**22))", Limits(file_mib=1)).log


def test_without_bubblewrap_the_runner_refuses_unless_told(confined, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(InputError, match="install the package bubblewrap"):
        confined("")
    if os.geteuid() != 0:
        assert confined("print(1)", sandbox=SandboxMode.IF_POSSIBLE).output == b"1\n"


def test_on_macos_a_job_starts_under_a_profile_that_denies_the_network(
    confined, tmp_path, monkeypatch
):
    """Only a Mac can apply it."""
    (tmp_path / "sandbox-exec").write_text('#!/bin/sh\nexport PROFILE="$2"\nshift 2\nexec "$@"\n')
    (tmp_path / "sandbox-exec").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(os, "geteuid", lambda: 501)
    monkeypatch.setattr(Workspace, "folders", lambda *_: Folders(tmp_path, tmp_path, tmp_path))
    done = confined("import os; print(os.environ['PROFILE'])", sandbox=SandboxMode.IF_POSSIBLE)
    assert done.output.startswith(b"(version 1)(allow default)(deny network*)")


@pytest.mark.parametrize("restricted", ["0", "1"])
def test_where_apparmor_denies_namespaces_the_refusal_gives_the_documented_cure(
    confined, tmp_path, monkeypatch, restricted
):
    denied = tmp_path / "bin/bwrap"
    denied.parent.mkdir()
    denied.write_text("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    denied.chmod(0o755)
    monkeypatch.setenv("PATH", f"{denied.parent}:{os.environ['PATH']}")
    rule = tmp_path / "proc/sys/kernel/apparmor_restrict_unprivileged_userns"
    rule.parent.mkdir(parents=True)
    rule.write_text(restricted)
    monkeypatch.setattr("ringbench.agent.sandbox.Host", lambda: Host(tmp_path))
    with pytest.raises(InputError, match="Permission denied") as refusal:
        confined("")
    page = (Path(__file__).parents[3] / "docs/hosts/linux-x86.md").read_text()
    cure = " && ".join(line for line in page.splitlines() if "/etc/apparmor.d" in line)
    assert (cure in str(refusal.value)) == (restricted == "1")
