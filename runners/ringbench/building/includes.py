"""Hashes a source with everything that it may include, without running the preprocessor."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ringbench import cache

_INCLUDE = re.compile(
    rb"""(?:^[ \t]*\#[ \t]*include(?:_next)? | \.include | \.incbin | __has_include[ \t]*\()
         [ \t]* \\? ["<] ([^">\n\\]+)""",
    re.M | re.X,
)
_COMPUTED = re.compile(rb"^[ \t]*#[ \t]*include[ \t]+\w", re.M)
_FILE_NAME = re.compile(rb'["<]([\w./-]+\.\w+)[">]')


@dataclass(frozen=True)
class _Scanned:
    digest: str
    names: tuple[str, ...]
    quoted: tuple[str, ...]  # anything that looks like a file name, for `#include MACRO`
    computes: bool


@lru_cache(maxsize=8192)
def _scan_text(text: bytes) -> _Scanned:
    def found(pattern: re.Pattern[bytes]) -> tuple[str, ...]:
        return tuple(name.decode(errors="replace") for name in pattern.findall(text))

    return _Scanned(
        cache.digest(text), found(_INCLUDE), found(_FILE_NAME), bool(_COMPUTED.search(text))
    )


def closure(
    source: Path, folders: tuple[Path, ...], flags: tuple[str, ...]
) -> dict[Path, tuple[str, str]]:
    """Each file with the name it is included by and its digest.

    Conditions are ignored, so this may cover more files than the compiler reads.
    """
    seen: dict[Path, _Scanned] = {}
    named: dict[Path, tuple[str, str]] = {}

    def visit(name: str, beside: Path) -> None:
        candidates = (folder / name for folder in (beside, source.parent, *folders))
        for path in dict.fromkeys(p.resolve() for p in candidates if p.is_file()):
            if path not in seen:
                seen[path] = scanned = _scan_text(path.read_bytes())
                named[path] = (name, scanned.digest)
                for included in scanned.names:
                    visit(included, path.parent)

    visit(source.name, source.parent)
    known = 0
    while known < len(seen) and any(scanned.computes for scanned in seen.values()):
        known = len(seen)
        in_flags = _scan_text(" ".join(flags).encode()).quoted
        for path, scanned in list(seen.items()):
            for name in (*scanned.quoted, *in_flags):
                visit(name, path.parent)
    return named


def closure_digest(source: Path, folders: tuple[Path, ...], flags: tuple[str, ...]) -> str:
    """It does not depend on where the tree lies: two checkouts share their objects."""
    return cache.digest(list(closure(source, folders, flags).values()))
