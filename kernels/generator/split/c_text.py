"""Pieces of C that the back ends share."""

from collections.abc import Iterable, Sequence
from functools import cache

from generator.split.program import Program

INDENT = "    "


def block(head: str, body: Iterable[str]) -> list[str]:
    return [f"{head} {{", *(INDENT + line for line in body), "}"]


def loop(variable: str, count: int | str, body: Iterable[str]) -> list[str]:
    return block(f"for (int {variable} = 0; {variable} < {count}; {variable}++)", body)


def statements(
    program: Program,
    inputs: Sequence[str],
    places: Sequence[tuple[int, str]],
    kind: str,
    lane_bits: int,
) -> list[str]:
    """Runs `program` on values of the unsigned type `kind`, from the expressions `inputs`.

    `places` pairs values with where they go. Each is computed when first needed and stored at once.
    """
    lines: list[str] = []

    def expression(value: int) -> str:
        if value < program.inputs:
            return inputs[value]
        operation, a, b = program.steps[value - program.inputs]
        if operation == "mul":
            return f"{name(a)} * {b % (1 << lane_bits)}u"
        return f"{name(a)} {'+' if operation == 'add' else '-'} {name(b)}"

    @cache
    def name(value: int) -> str:
        lines.append(f"const {kind} x{value} = {expression(value)};")
        lines.extend(f"{place} = x{value};" for source, place in places if source == value)
        return f"x{value}"

    for value, _ in places:
        name(value)
    return lines


def source(*sections: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, sections))) + "\n"
