"""Reads manifest/: the schemes, and each impl with its parts resolved."""

import tomllib
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from generator.model import Impl, PlanError, Scheme

ROOT = Path(__file__).resolve().parent.parent
ISAS = ("c", "avx2", "avx512", "neon", "m4", "rv32")
EXTENDS = {"avx512": "avx2"}  # its parts are the default; every other builds on portable C
PADDING_STEP = 32


@cache
def _table(name: str) -> dict[str, Any]:
    path = ROOT / "manifest" / f"{name}.toml"
    try:
        return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise PlanError(f"manifest/{path.name}: {error}") from error


@cache
def schemes() -> dict[str, Scheme]:
    return {name: Scheme(name=name, **fields) for name, fields in _table("schemes").items()}


def _for_scheme(part: Any, scheme: Scheme) -> Any:
    """Resolves `by_scheme`, whose first matching glob wins. None means "no choice here"."""
    if not (isinstance(part, dict) and "by_scheme" in part):
        return part
    choices = part["by_scheme"].items()
    return next((value for glob, value in choices if fnmatchcase(scheme.name, glob)), None)


def _resolve(scheme: Scheme, isa: str, line: dict[str, Any]) -> Impl:
    isas = dict.fromkeys(("c", EXTENDS.get(isa, "c"), isa))
    common = [_table(f"common-{name}") for name in isas]
    layers = [*common, *(_table(f"{scheme.family}-{name}") for name in isas), line]
    unused = set(_table("common-c")["parts"]) - set(scheme.uses)
    parts = {
        slot: chosen
        for layer in layers
        for slot, part in layer.get("parts", {}).items()
        if slot not in unused and (chosen := _for_scheme(part, scheme)) is not None
    }
    shipping = _table("shipping")
    preferred = _for_scheme({"by_scheme": shipping["preferred"]}, scheme)
    own_hashes = shipping["own_hashes"] if line.get("own_hashes", True) else {}
    return Impl(
        scheme=scheme,
        name=line["name"],
        isa=isa,
        summary=line.get("summary", ""),
        padded=line.get("padded", -(-scheme.n // PADDING_STEP) * PADDING_STEP),
        parts=parts,
        flags=[flag for layer in layers for flag in layer.get("flags", [])],
        features=[feature for layer in layers for feature in layer.get("features", [])],
        borrows=line.get("borrows", {}),
        defines={k: v for layer in layers for k, v in layer.get("defines", {}).items()},
        own_hashes={slot: part for slot, part in own_hashes.items() if slot in parts},
        preference=preferred.index(line["name"]) if line["name"] in preferred else None,
    )


def impls_of(scheme: Scheme) -> dict[str, Impl]:
    found: dict[str, Impl] = {}
    for isa in ISAS:
        for line in _table(f"{scheme.family}-{isa}").get("impl", []):
            if any(fnmatchcase(scheme.name, glob) for glob in line.get("schemes", ["*"])):
                if line["name"] in found:
                    raise PlanError(f"{scheme.name} has two impls named {line['name']}")
                found[line["name"]] = _resolve(scheme, isa, line)
    return found


def find(scheme_name: str, impl_name: str) -> Impl:
    if scheme_name not in schemes():
        raise PlanError(f"no scheme {scheme_name}; there are {', '.join(schemes())}")
    impls = impls_of(schemes()[scheme_name])
    if impl_name not in impls:
        raise PlanError(f"{scheme_name} has no impl {impl_name}; it has {', '.join(impls)}")
    return impls[impl_name]
