"""Functions made of loops and calls, and the assembly file that holds them.

Only a public function saves registers. Between the private ones every register is the caller's
to save, so a loop has all fourteen core registers and the whole FPU.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import TypeVar

from generator.backends.c_text import comment
from generator.backends.m4.asm.block import WORD, Block, Place
from generator.backends.m4.asm.loop import UNROLLED_OPS, add_immediate, compile_loop, point, unroll

STACK_ALIGNMENT = 8
REGISTER_ARGUMENTS = 4
PUSHED_BY_PUBLIC = 9 * WORD
Result = TypeVar("Result")
Offsets = Sequence[int | None]
HAS_NARROW_FORM = re.compile(
    r"(?:(?:add|adc|sub|sbc|rsb|and|bic|eor|orr|mov|mvn|ls[lr]|asr|ror)s?|cm[pn]|tst|[su]xt[bh]|rev"
    r"|rev16|ldr(?:s?[bh])?|str[bh]?|ldm|stm|push|pop)(?= )"
)


def widened(lines: Iterable[str]) -> Iterator[str]:
    """One 16-bit instruction misaligns the 32-bit ones after it, which stalls the fetch. Only that
    before an IT stays: the pair fills a word, and the IT is then free."""
    for line, following in pairwise([*lines, ""]):
        found = None if following.startswith("it") else HAS_NARROW_FORM.match(line)
        yield f"{found[0]}.w{line[found.end() :]}" if found else line


def function_text(name: str, about: str, lines: Iterable[str], public: bool = False) -> str:
    symbol = f"RB_NAME({name})" if public else name
    head = [comment(about), f".section .text.{name}", *[f".global {symbol}"] * public]
    head += [f".type {symbol}, %function", ".balign 4", f"{symbol}:"]
    body = widened(lines)
    return "\n".join([*head, *(f"    {line}" for line in body), f".size {symbol}, . - {symbol}\n"])


def assembly(functions: Iterable[str]) -> str:
    return "\n".join(['#include "namespace.h"\n.syntax unified\n.thumb\n', *functions])


def runs(
    count: int, step: int, offsets: Callable[[int], Offsets]
) -> Iterator[tuple[int, int, Offsets]]:
    """Splits turns into runs in which each offset grows by `step` a turn, or stays None.
    Yields a run's first turn, its length and its first offsets."""

    def pattern(turn: int) -> Offsets:
        return [None if offset is None else offset - turn * step for offset in offsets(turn)]

    for _, group in groupby(range(count), pattern):
        turns = list(group)
        yield turns[0], len(turns), offsets(turns[0])


class Routine:
    """A function of up to five pointers, which it keeps at the bottom of its frame."""

    def __init__(self, name: str, arguments: int, public: bool = False) -> None:
        self.name = name
        self.public = public
        self.about = ""  # what it computes, its layout and its bounds
        self.arguments = [Place(f"[sp, #{WORD * number}]") for number in range(arguments)]
        self._frame = WORD * arguments
        self._lines: list[str] = []
        self._tables: list[str] = []
        self._spare_words: list[str] = []

    def reserve(self, size: int) -> Place:
        place = Place("sp", self._frame)
        self._frame += size + -size % WORD
        return place

    def reserve_spills(self, words: int) -> None:
        """Room for values that fit neither the core's registers nor the FPU's."""
        self._spare_words += [f"[sp, #{self.reserve(WORD).offset}]" for _ in range(words)]

    def loop(
        self, turns: int, body: Callable[[Block], Result], rows: int = 1, ops: int = UNROLLED_OPS
    ) -> Result:
        """Returns what `body` does. A turn sees what another wrote only through the same base."""
        block = Block()
        result = body(block)
        unroll(block, body, turns, ops)
        label = f".L{self.name}_{len(self._lines)}"
        lines, table = compile_loop(block, turns, rows, label, self._spare_words)
        self._lines += lines
        if table:
            self._tables.append(f"{label}: .word {', '.join(map(hex, table))}\n")
        return result

    def note(self, text: str) -> None:
        """A comment on the stage that follows."""
        self._lines.append(comment(text))

    def call(self, name: str, *arguments: Place) -> None:
        for number, place in enumerate(arguments):
            self._lines += point(f"r{number}", place)
        self._lines.append(f"bl {name}")

    def text(self) -> str:
        frame = self._frame + (WORD - self._frame) % STACK_ALIGNMENT  # an odd count is pushed
        saved = "r4-r11, " * self.public
        fifth = [f"ldr r4, [sp, #{PUSHED_BY_PUBLIC}]"] * (len(self.arguments) > REGISTER_ARGUMENTS)
        lines = [
            f"push {{{saved}lr}}",
            *fifth,
            *["vpush {s16-s31}"] * self.public,
            *add_immediate("sp", "sp", -frame),
            *(f"str r{number}, {place.base}" for number, place in enumerate(self.arguments)),
            *self._lines,
            *add_immediate("sp", "sp", frame),
            *["vpop {s16-s31}"] * self.public,
            f"pop {{{saved}pc}}",
        ]
        tables = [f".section .rodata.{self.name}\n.balign 4\n", *self._tables]
        return function_text(self.name, self.about, lines, self.public) + "".join(
            tables * bool(self._tables)
        )
