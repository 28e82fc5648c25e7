"""The constants of ntruprime/field.h and of the mixed-radix encodings."""

from dataclasses import asdict, dataclass

from generator.c_text import header, initialiser
from generator.model import Impl, PlanError
from generator.modular import Field

CENTRE_SHIFT = 27
RADIX_LIMIT = 1 << 14


def centre_limit(q: int) -> int:
    """The size up to which x * round(2^27 / q) / 2^27 rounds as x / q does.

    x / q is at least 1 / 2q from a tie, and the estimate is off by x * error / (2^27 q).
    """
    error = abs(round((1 << CENTRE_SHIFT) / q) * q - (1 << CENTRE_SHIFT))
    return min(((1 << CENTRE_SHIFT - 1) - 1) // error, (1 << 15) - 1)


def fold_limit(q: int) -> int:
    """The size allowed to a full product's coefficients: fold.h centres sums of three."""
    return centre_limit(q) // 3


def field_defines(q: int) -> dict[str, int]:
    field = Field(q)
    reciprocal = round((1 << CENTRE_SHIFT) / q)
    if reciprocal > field.lane_max or centre_limit(q) < 2 * q:
        raise PlanError(f"16-bit centring modulo {q} is not exact up to 2q")
    return {
        "FIELD_Q_INVERSE": field.q_inverse,
        "FIELD_R": field.montgomery(1),
        "FIELD_R_SQUARED": field.montgomery(field.radix),
        "FIELD_CENTRE_SHIFT": CENTRE_SHIFT,
        "FIELD_CENTRE_RECIPROCAL": reciprocal,
        "FIELD_ROUGH_RECIPROCAL": round((1 << 15) / q),
    }


@dataclass(frozen=True)
class Merge:
    """Mirrors `struct radix_merge` in ntruprime/radix.h."""

    pairs: int
    low_modulus: int
    high_modulus: int
    shed: int
    drop: int
    reciprocal: int
    shift: int


def merge(pairs: int, low: int, high: int) -> tuple[Merge, int]:
    """The merge of entries of these moduli, and the modulus that it leaves."""
    left, shed = low * high, 0
    while left >= RADIX_LIMIT:
        left, shed = -(-left // 256), shed + 1
    largest = (left << 8 * shed) - 1
    drop = max(largest.bit_length() - 16, 0)
    shift = (low - 1).bit_length() - 1 - drop
    reciprocal, remainder = divmod(1 << 16 + drop + max(shift, 0), low)
    # Before its floor, the estimate of y / low falls short by at most `loss` / low.
    loss = (1 << drop) - 1 + (largest >> drop) * remainder / (1 << 16 + max(shift, 0))
    if shift < 0 or loss >= low or largest // low >= 2 * high:
        raise PlanError(f"splitting moduli {low} and {high} needs more than one correction")
    return Merge(pairs, low, high, shed, drop, reciprocal, shift), left


def radix_code(count: int, modulus: int) -> tuple[dict[str, object], int]:
    """A `struct radix_code` for `count` entries below `modulus`, and its length in bytes."""
    passes, last, length = [], modulus, 0
    while count > 1:
        bulk, merged = merge((count - 1) // 2, modulus, modulus)
        final, last = merge(1, modulus, last) if count % 2 == 0 else (None, last)
        passes.append({"bulk": asdict(bulk)} | ({"last": asdict(final)} if final else {}))
        length += bulk.pairs * bulk.shed + (final.shed if final else 0)
        count, modulus = (count + 1) // 2, merged
    top_bytes = 1 + (last > 256)
    code = {
        "pass_count": len(passes),
        "passes": passes,
        "length": length + top_bytes,
        "top_bytes": top_bytes,
        "top_modulus": last,
        "top_reciprocal": (1 << 16) // last,
    }
    return code, length + top_bytes


def generate(impl: Impl) -> dict[str, str]:
    n, q = impl.scheme.n, impl.scheme.q
    full, full_bytes = radix_code(n, q)
    rounded, rounded_bytes = radix_code(n, (q + 2) // 3)
    sizes = {"PRIME_FULL_BYTES": full_bytes, "PRIME_ROUNDED_BYTES": rounded_bytes}
    return header("prime_constants.h", field_defines(q) | sizes) | header(
        "radix_codes.h",
        {},
        f"static const struct radix_code full_code = {initialiser(full)};",
        f"static const struct radix_code rounded_code = {initialiser(rounded)};",
    )
