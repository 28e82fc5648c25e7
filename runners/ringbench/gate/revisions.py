"""Reads revisions out of a git repository without touching its index or its working files."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ringbench import process
from ringbench.errors import InputError

GIT_SECONDS = 300
_SUBMODULE_MODE = "160000"


@dataclass(frozen=True)
class Repository:
    root: Path

    @classmethod
    def around(cls, folder: Path) -> "Repository":
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder")
        found = cls(folder)._run("rev-parse", "--show-toplevel")
        if found.status:
            raise InputError(f"{folder} is not in a git working tree: {found.log.strip()}")
        return cls(Path(os.fsdecode(found.output).removesuffix("\n")).resolve())

    def commit(self, revision: str) -> str | None:
        return self._ask("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def is_branch(self, name: str) -> bool:
        places = ("refs/heads", "refs/remotes/origin")
        return any(self._ask("show-ref", "--verify", f"{place}/{name}") for place in places)

    def merge_base(self, one: str, other: str) -> str | None:
        return self._ask("merge-base", one, other)

    def user(self) -> str | None:
        return self._ask("config", "user.name") or self._ask("config", "user.email")

    def differs(self, paths: Sequence[Path], base: str, head: str | None) -> bool:
        """Whether anything under `paths` differs. Without `head`, in the working files."""
        limit = ["--", *map(str, paths)]
        if self._run("diff", "--quiet", base, *([head] if head else []), *limit).status:
            return True
        return head is None and self._ask("ls-files", "-o", "--exclude-standard", *limit) != ""

    def export(self, commit: str, destination: Path) -> None:
        """Write out a commit's files. `git archive` would drop those marked export-ignore."""
        destination.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            index = {"GIT_INDEX_FILE": f"{scratch}/index"}
            for step in (["read-tree", commit], ["checkout-index", "--all", "--force"]):
                done = self._run(f"--work-tree={destination}", *step, env=index)
                if done.status:
                    raise InputError(f"git cannot read commit {commit}: {done.log.strip()}")
        for entry in (self._ask("ls-tree", "-rz", commit) or "").split("\0"):
            if entry.startswith(_SUBMODULE_MODE):
                header, path = entry.split("\t", 1)
                if (self.root / path / ".git").exists():
                    Repository(self.root / path).export(header.split()[2], destination / path)

    def _ask(self, *arguments: str) -> str | None:
        answer = self._run(*arguments)
        return None if answer.status else os.fsdecode(answer.output).strip()

    def _run(self, *arguments: str, env: Mapping[str, str] | None = None) -> process.Finished:
        command = ["git", "--literal-pathspecs", "-c", "core.sparseCheckout=false", *arguments]
        return process.run(command, seconds=GIT_SECONDS, cwd=self.root, env=env)
