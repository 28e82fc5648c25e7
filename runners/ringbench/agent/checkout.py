"""Makes a git checkout of a job's commits from the pack that the server sends."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import IO

import httpx

from ringbench.agent.child import ChildFailed
from ringbench.client import Client, ServerUnavailable
from ringbench.protocol import Lease

_MAX_PACK_MIB = 1024
_TIMEOUT_SECONDS = 600
# No filter or hook of this machine's configuration may run on a commit's files.
_PLAIN_GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def check_out(client: Client, lease: Lease, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    _git(folder, "init", "--quiet", "--template=")
    with tempfile.TemporaryFile(dir=folder) as pack:
        _download(client, lease, pack)
        _git(folder, "index-pack", "--stdin", stdin=pack)
    (folder / ".git" / "shallow").write_text(
        "".join(f"{s}\n" for s in {lease.commit, lease.base} if s)
    )
    _git(folder, "checkout", "--quiet", "--force", "--detach", lease.commit)


def _download(client: Client, lease: Lease, pack: IO[bytes]) -> None:
    as_is = {"Accept-Encoding": "identity"}
    response = client.request("GET", f"/leases/{lease.id}/source", stream=True, headers=as_is)
    try:
        for chunk in response.iter_bytes():
            pack.write(chunk)
            if pack.tell() > _MAX_PACK_MIB * 2**20:
                raise ChildFailed(f"the commit's files are larger than {_MAX_PACK_MIB} MiB")
    except httpx.RequestError as error:
        raise ServerUnavailable(f"the download of the source broke off: {error}") from None
    finally:
        response.close()
    pack.seek(0)


def _git(folder: Path, *arguments: str, stdin: IO[bytes] | None = None) -> None:
    done = subprocess.run(
        ["git", *arguments],
        cwd=folder,
        stdin=stdin or subprocess.DEVNULL,
        capture_output=True,
        env={"PATH": os.environ.get("PATH", os.defpath), **_PLAIN_GIT},
        timeout=_TIMEOUT_SECONDS,
    )
    if done.returncode:
        raise ChildFailed(f"git {arguments[0]}: {done.stderr.decode(errors='replace').strip()}")
