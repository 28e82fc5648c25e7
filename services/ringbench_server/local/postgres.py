"""A private PostgreSQL in a folder."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import psutil
import psycopg
from psycopg import sql

from ringbench.system.errors import InputError
from ringbench_server.core.secret_files import kept_secret
from ringbench_server.local.process import LOOPBACK, Process, free_port

_USER = "ringbench"
_INSTALLATIONS = (
    "usr/lib/postgresql/{}/bin",
    "usr/pgsql-{}/bin",
    "opt/homebrew/opt/postgresql@{}/bin",
)


def postgres_program(name: str, version: str = "*") -> str:
    """Of that major version if it is installed, or else the newest, or else the one on PATH."""
    for wanted in (version, "*"):
        for place in _INSTALLATIONS:
            if found := [*Path("/").glob(f"{place.format(wanted)}/{name}")]:
                return str(max(found, key=lambda path: (len(str(path)), path)))
    if program := shutil.which(name):
        return program
    raise InputError(f"PostgreSQL's {name} is missing: install the package postgresql")


class Postgres(Process):
    def __init__(self, data: Path, **tuning: str) -> None:
        self._folder = data / "postgres"
        self._password = kept_secret(data / "secrets" / "postgres-password")
        self._port = free_port()
        if not self._folder.exists():
            self._create()
        location, options = _as_owner(self._folder)
        version = (self._folder / "PG_VERSION").read_text().strip()
        tuning |= {"listen_addresses": LOOPBACK, "unix_socket_directories": ""}
        # Each new result touches its own series' page of an index, and those pages must stay in.
        tuning["shared_buffers"] = f"{min(psutil.virtual_memory().total // 8, 2**30) // 2**20}MB"
        command = [postgres_program("postgres", version), "-D", location, f"--port={self._port}"]
        command += [f"--{name}={value}" for name, value in tuning.items()]
        super().__init__(
            "postgres",
            command,
            data / "logs",
            ready=self._answers,
            stop_signal=signal.SIGINT,
            **options,
        )

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://{_USER}:{self._password}@{LOOPBACK}:{self._port}/{database}"

    def ensure_database(self, name: str) -> str:
        with psycopg.connect(self.url(), autocommit=True) as connection:
            if not connection.execute(
                "SELECT FROM pg_database WHERE datname = %s", [name]
            ).rowcount:
                connection.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
        return self.url(name)

    def _answers(self) -> bool:
        try:
            psycopg.connect(self.url(), connect_timeout=5).close()
        except psycopg.OperationalError:
            return False
        return True

    def _create(self) -> None:
        draft = self._folder.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700, parents=True)
        location, options = _as_owner(draft)
        flags = [f"--username={_USER}", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
        initdb = [postgres_program("initdb"), "-D", location, "--no-sync", *flags]
        with tempfile.NamedTemporaryFile("w", dir="/tmp") as password:
            password.write(self._password)
            password.flush()
            os.chown(password.name, options.get("user", -1), -1)
            done = subprocess.run(
                [*initdb, f"--pwfile={password.name}"], capture_output=True, text=True, **options
            )
        if done.returncode:
            raise InputError(f"initdb failed: {done.stderr.strip()}")
        draft.rename(self._folder)


def _as_owner(folder: Path) -> tuple[str, dict[str, Any]]:
    """How PostgreSQL, which refuses to run as root, names the folder, and how to start it."""
    if os.geteuid() != 0:
        return str(folder), {"cwd": "/"}
    if folder.stat().st_uid == 0:
        accounts = {account.pw_name: account for account in pwd.getpwall()}
        account = accounts.get("postgres") or pwd.getpwnam("nobody")
        for path in (folder, *folder.rglob("*")):
            os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)
    owner = folder.stat()
    options = {"cwd": "/", "user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
    if sys.platform != "linux":
        return str(folder), options
    # An open descriptor reaches the folder even below one that only root may enter.
    descriptor = os.open(folder, os.O_RDONLY)
    return f"/proc/self/fd/{descriptor}", options | {"pass_fds": [descriptor]}
