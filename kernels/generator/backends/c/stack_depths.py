"""How much stack common/api.c wipes after each operation."""

import tomllib
from pathlib import Path

from generator.backends.c_text import header
from generator.model import Impl, PlanError

TABLE = Path(__file__).resolve().parents[3] / "manifest" / "stack.toml"
MACROS = ("STACK_KEYPAIR", "STACK_ENCAPS", "STACK_DECAPS")
# Portable C is measured on x86-64 alone, and its frames differ a little on other processors.
MARGINS = {"c": 2048, "m4": 256, "rv32": 256}
HOSTED_MARGIN = 512


def _depths(impl: Impl) -> list[int]:
    """No guess is safe: a new method may go any depth, and would leave its secrets there."""
    rows: dict[str, list[int]] = tomllib.loads(TABLE.read_text()).get(impl.scheme.name, {})
    if impl.name not in rows:
        raise PlanError(
            f"{impl.scheme.name}/{impl.name} has no row in manifest/stack.toml, so it would not "
            "know how much stack to wipe. Measure it: "
            f"python scripts/stack_depths.py --scheme {impl.scheme.name} --impl {impl.name}"
        )
    return rows[impl.name]


def generate(impl: Impl, measuring: bool = False) -> dict[str, str]:
    depths = [0] * len(MACROS) if measuring else _depths(impl)
    margin = 0 if measuring else MARGINS.get(impl.isa, HOSTED_MARGIN)
    return header(
        "stack_depths.h", dict(zip(MACROS, depths, strict=True)) | {"STACK_MARGIN": margin}
    )
