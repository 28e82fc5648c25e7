"""The passes of NTRU Prime's mixed-radix encodings."""

from dataclasses import asdict, dataclass

from generator.model import PlanError

RADIX_LIMIT = 1 << 14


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


def radix_passes(count: int, modulus: int) -> tuple[list[tuple[Merge, Merge | None]], int]:
    """Each pass's merges of the bulk and of the last pair, if there is one; and the modulus of the
    one entry that remains."""
    passes, last = [], modulus
    while count > 1:
        bulk, merged = merge((count - 1) // 2, modulus, modulus)
        final, last = merge(1, modulus, last) if count % 2 == 0 else (None, last)
        passes.append((bulk, final))
        count, modulus = (count + 1) // 2, merged
    return passes, last


def radix_code(count: int, modulus: int) -> tuple[dict[str, object], int]:
    """A `struct radix_code` for `count` entries below `modulus`, and its length in bytes."""
    merges, last = radix_passes(count, modulus)
    passes = [{"bulk": asdict(bulk)} | ({"last": asdict(x)} if x else {}) for bulk, x in merges]
    length = sum(each.pairs * each.shed for both in merges for each in both if each)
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
