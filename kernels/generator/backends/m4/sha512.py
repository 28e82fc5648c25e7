"""SHA-512's compression function on pairs of words, with shifts folded into the logic."""

from collections.abc import Iterable, Sequence
from functools import partial, reduce

from generator.backends.m4.asm.block import WORD, Block, Place, Value
from generator.backends.m4.asm.routine import Routine, assembly
from generator.backends.m4.bits import BITS
from generator.model import Impl

LONG = 2 * WORD
ROUNDS, ROUNDS_AT_ONCE, MESSAGE_LONGS, STATE_LONGS = 80, 16, 16, 8
Long = Sequence[Value]  # the low word, then the high


def _load(block: Block, place: Place, index: int) -> Long:
    return [block.load(place + LONG * index + WORD * half) for half in range(2)]


def _store(block: Block, place: Place, index: int, value: Long) -> None:
    for half, word in enumerate(value):
        block.store(place + LONG * index + WORD * half, word)


def _add(block: Block, a: Long, b: Long) -> Long:
    return block.op("adds", a[0], b[0]), block.op("adc", a[1], b[1])


def _logic(block: Block, name: str, a: Long, b: Long) -> Long:
    return [block.op(name, *words) for words in zip(a, b, strict=True)]


def _sigma(block: Block, x: Long, rotations: Sequence[int], shift: int = 0) -> Long:
    """The sum of x turned right by each of `rotations`, and of x shifted right by `shift`.

    Turning each word by itself leaves the bits that wrap in the wrong word. One correction, made
    from the words' difference, serves both."""

    def total(start: Value, terms: Iterable[tuple[Value, str, int]]) -> Value:
        for word, name, bits in terms:
            start = block.op("eor", start, word, then=f"{name} #{bits}")
        return start

    difference = block.op("eor", *x)
    first, *rest = (-bits % BITS for bits in rotations)
    wrapped = block.op("lsl", difference, then=f"#{first}")
    wrapped = total(wrapped, ((difference, "lsl", bits) for bits in rest))
    result = []
    for half in range(2):
        terms = [(x[half], "lsr", shift), (x[1], "lsl", BITS - shift)][: 2 - half] if shift else []
        terms += [(x[half ^ bits // BITS], "ror", bits % BITS) for bits in rotations]
        result.append(total(wrapped, terms))
    return result


def _extend(schedule: Place, block: Block) -> None:
    before = partial(_load, block, schedule.moving(LONG) + LONG * MESSAGE_LONGS)
    terms = [_sigma(block, before(-15), (1, 8), 7), _sigma(block, before(-2), (19, 61), 6)]
    total = reduce(partial(_add, block), [*terms, before(-16), before(-7)])
    _store(block, schedule.moving(LONG), MESSAGE_LONGS, total)


def _rounds(variables: Place, schedule: Place, constants: Place, block: Block) -> None:
    add, eor, both = partial(_add, block), *(partial(_logic, block, x) for x in ("eor", "and"))
    a, b, c, d, e, f, g, h = (_load(block, variables, i) for i in range(STATE_LONGS))
    b_xor_c = eor(b, c)
    for i in range(ROUNDS_AT_ONCE):
        inputs = [
            _load(block, at.moving(0, LONG * ROUNDS_AT_ONCE), i) for at in (schedule, constants)
        ]
        total = reduce(add, [*inputs, h])
        total = add(total, eor(g, both(e, eor(f, g))))
        total = add(total, _sigma(block, e, (14, 18, 41)))
        e, f, g, h = add(d, total), e, f, g
        total = add(total, _sigma(block, a, (28, 34, 39)))
        a_xor_b = eor(a, b)
        a, b, c, d = add(total, eor(b, both(a_xor_b, b_xor_c))), a, b, c
        b_xor_c = a_xor_b
    for i, value in enumerate((a, b, c, d, e, f, g, h)):
        _store(block, variables, i, value)


def generate(impl: Impl) -> dict[str, str]:
    routine = Routine("sha512_block", 3, public=True)
    routine.about = "(state, message, constants): one block, its schedule on the stack."
    state, message, constants = routine.arguments
    variables, schedule = routine.reserve(LONG * STATE_LONGS), routine.reserve(LONG * ROUNDS)
    each_state, each_variable = state.moving(LONG), variables.moving(LONG)

    def read_message(block: Block) -> None:
        words = [block.op("rev", word) for word in _load(block, message.moving(LONG), 0)]
        _store(block, schedule.moving(LONG), 0, words[::-1])

    def add_back(block: Block) -> None:
        total = _add(block, _load(block, each_state, 0), _load(block, each_variable, 0))
        _store(block, each_state, 0, total)

    routine.loop(
        STATE_LONGS, lambda block: _store(block, each_variable, 0, _load(block, each_state, 0))
    )
    routine.loop(MESSAGE_LONGS, read_message)
    routine.loop(ROUNDS - MESSAGE_LONGS, partial(_extend, schedule))
    routine.loop(1, partial(_rounds, variables, schedule, constants), ROUNDS // ROUNDS_AT_ONCE)
    routine.loop(STATE_LONGS, add_back)
    return {"sha512_block.S": assembly([routine.text()])}
