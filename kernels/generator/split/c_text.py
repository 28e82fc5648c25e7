"""Pieces of C that the back ends share."""

from collections.abc import Iterable, Sequence

from generator.split.program import Program

INDENT = "    "


def block(head: str, body: Iterable[str]) -> list[str]:
    return [f"{head} {{", *(INDENT + line for line in body), "}"]


def loop(variable: str, count: int | str, body: Iterable[str], step: int = 1) -> list[str]:
    advance = f"{variable}++" if step == 1 else f"{variable} += {step}"
    return block(f"for (int {variable} = 0; {variable} < {count}; {advance})", body)


def statements(
    program: Program, inputs: Sequence[str], outputs: Sequence[str], kind: str, lane_bits: int
) -> list[str]:
    """Runs `program` on values of the unsigned scalar or vector type `kind`, from the expressions
    `inputs` to the places `outputs`. Each is loaded when first needed and stored once known."""
    lines: list[str] = []
    known: set[int] = set()

    def define(value: int, expression: str) -> None:
        known.add(value)
        lines.append(f"const {kind} x{value} = {expression};")
        places = zip(outputs, program.outputs, strict=True)
        lines.extend(f"{place} = x{value};" for place, source in places if source == value)

    def name(value: int) -> str:
        if value not in known:
            define(value, inputs[value])
        return f"x{value}"

    for value, (operation, a, b) in enumerate(program.steps, program.inputs):
        if operation == "mul":
            define(value, f"{name(a)} * {b % (1 << lane_bits)}u")
        else:
            define(value, f"{name(a)} {'+' if operation == 'add' else '-'} {name(b)}")
    for value in program.outputs:
        name(value)
    return lines


def source(*sections: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, sections))) + "\n"
