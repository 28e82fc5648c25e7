"""Units: those with one meaning are converted to a base unit, and the rest are kept as written."""

import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from ringbench.formats.table import column_key


@dataclass(frozen=True)
class Unit:
    """`metric` is what a figure in this unit is called when the file gives no other name."""

    base: str
    metric: str
    factor: int | Decimal = 1

    @property
    def counts(self) -> bool:
        return self.factor == 1 and self.base in ("cycles", "ticks", "instructions", "bytes")

    def convert(self, value: float) -> float:
        # In binary floating point 9.88 × 1000 is not 9880.
        return float(Decimal(repr(value)) * self.factor)


# "KB" and "megabytes" are absent on purpose: they mean powers of ten to some, of two to others.
# Symbols match in their exact case (Ms is not ms); words match in any.
_SYMBOLS = {
    "ps": Unit("ns", "time", Decimal("0.001")),
    "ns": Unit("ns", "time"),
    "us": Unit("ns", "time", 10**3),
    "μs": Unit("ns", "time", 10**3),
    "ms": Unit("ns", "time", 10**6),
    "s": Unit("ns", "time", 10**9),
    "B": Unit("bytes", "bytes"),
    "kB": Unit("bytes", "bytes", 10**3),
    "KiB": Unit("bytes", "bytes", 2**10),
    "MiB": Unit("bytes", "bytes", 2**20),
    "GiB": Unit("bytes", "bytes", 2**30),
    "Mcycles": Unit("cycles", "cycles", 10**6),
    "%": Unit("percent", "percent"),
}
_WORDS = {
    "nanosecond": _SYMBOLS["ns"],
    "microsecond": _SYMBOLS["us"],
    "millisecond": _SYMBOLS["ms"],
    "second": _SYMBOLS["s"],
    "sec": _SYMBOLS["s"],
    "byte": _SYMBOLS["B"],
    "percent": _SYMBOLS["%"],
    "cycle": Unit("cycles", "cycles"),
    "cpu-cycle": Unit("cycles", "cycles"),
    "clock-cycle": Unit("cycles", "cycles"),
    "kcycle": Unit("cycles", "cycles", 10**3),
    "kilocycle": Unit("cycles", "cycles", 10**3),
    "megacycle": _SYMBOLS["Mcycles"],
    "tick": Unit("ticks", "ticks"),
    "instruction": Unit("instructions", "instructions"),
}


def known_unit(text: str) -> Unit | None:
    symbol = unicodedata.normalize("NFKC", text).strip().removesuffix("/iter").removesuffix("/op")
    return _SYMBOLS.get(symbol) or _WORDS.get(column_key(symbol).removesuffix("s"))


def unit_named(text: str) -> Unit:
    return known_unit(text) or Unit(text.strip(), column_key(text))
