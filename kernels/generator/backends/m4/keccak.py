"""Keccak-f[1600] on bit-interleaved lanes, with almost no instruction spent on rotation.

A lane is its even and its odd bits in two words, so that turning it turns each word. The state
stays in that form, and only the lanes that a sponge absorbs or squeezes are converted. Column
parities are summed as each round stores its words.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import product

from generator.backends.m4.asm.block import WORD, Block, Place, Value
from generator.backends.m4.asm.registers import assemble
from generator.backends.m4.asm.routine import Routine, assembly, function_text
from generator.backends.m4.bits import BITS, Word, exchange, logic, with_pending
from generator.math.keccak import ROUNDS, rho_offsets, round_constants
from generator.model import Impl

LANES = 25
RATE_LANES = 21  # SHAKE128's, the most
LANE_BYTES = 2 * WORD
RHO = rho_offsets()
COLUMN_HALVES = list(product(range(5), range(2)))
FIELD_WIDTHS = (16, 8, 4, 2, 1)

Column = tuple[int, int]  # x, and 0 for the even bits or 1 for the odd
Columns = dict[Column, Word]
Turns = dict[tuple[int, int, int], int]  # what is pending for each x, y and half of a stored state
NO_TURNS: Turns = {(x, y, half): 0 for y in range(5) for x, half in COLUMN_HALVES}


def _offset(x: int, y: int, half: int) -> int:
    return LANE_BYTES * (x + 5 * y) + WORD * half


def _source(half: int, bits: int) -> tuple[int, int]:
    """The half that becomes `half` when a lane turns left, and by how much that word turns."""
    return half ^ bits & 1, (bits + 1 - half) // 2


def _add_to(block: Block, parities: Columns, column: Column, word: Word) -> None:
    parities[column] = logic(block, "eor", parities[column], word) if column in parities else word


def _theta(block: Block, parities: Columns, turns: dict[Column, int] | None = None) -> Columns:
    """What θ adds to each column, kept in the FPU, and with these turns pending if they are given.
    Column 0 is turned for real, or pending turns would pile up from round to round."""
    effects = {}
    for slot, (x, half) in enumerate(COLUMN_HALVES):
        other, turn = _source(half, 1)
        right = parities[(x + 1) % 5, other]
        word = logic(block, "eor", parities[(x - 1) % 5, half], right.turned(turn))
        pending = turns[x, half] if turns else word.pending if x else 0
        effects[x, half] = Word(block.keep(slot, with_pending(block, word, pending)), pending)
    return effects


def _round(
    block: Block,
    source: Place,
    turns: Turns,
    effects: Columns,
    iota: Sequence[Sequence[int]],
    put: Callable[[int, int, int, Word], None],
) -> None:
    """Hands each word of the next state to `put`, with its x, y and half."""
    for half, y in product(range(2), range(5)):
        lanes = [((x + 3 * y) % 5, x) for x in range(5)]  # those that π moves to this row
        origins = [(*lane, *_source(half, RHO[lane])) for lane in lanes]
        loaded = [Word(block.load(source + _offset(*at[:3])), turns[at[:3]]) for at in origins]
        row = [
            logic(block, "eor", effects[column, other], word).turned(turn)
            for word, (column, _, other, turn) in zip(loaded, origins, strict=True)
        ]
        for x in range(5):
            masked = logic(block, "bic", row[(x + 2) % 5], row[(x + 1) % 5])
            word = logic(block, "eor", row[x], masked)
            if x == y == 0:
                word = logic(block, "eor", word, Word(block.constant(iota[half])))
            put(x, y, half, word)


def _inner_round(
    block: Block,
    places: tuple[Place, Place],
    turns: Turns,
    effects: Columns,
    iota: Sequence[Sequence[int]],
) -> tuple[Turns, Columns]:
    """From one state to another. Returns the turns that it leaves, and the next round's effects."""
    source, target = places
    new_turns, parities = Turns(), Columns()

    def put(x: int, y: int, half: int, word: Word) -> None:
        block.store(target + _offset(x, y, half), word.value)
        new_turns[x, y, half] = word.pending
        _add_to(block, parities, (x, half), word)

    _round(block, source, turns, effects, iota, put)
    return new_turns, _theta(block, parities)


def _steady_turns() -> tuple[Turns, dict[Column, int]]:
    """The pending turns that a round leaves as it finds them. They settle a column a round."""
    turns, effects = NO_TURNS, dict.fromkeys(COLUMN_HALVES, Word(Value()))
    for _ in range(5):
        turns, effects = _inner_round(Block(), (Place(""), Place("")), turns, effects, [[0], [0]])
    return turns, {column: word.pending for column, word in effects.items()}


def _iota(rounds: slice) -> list[list[int]]:
    """The halves of these rounds' constants."""
    chosen = list(round_constants())[rounds]
    return [
        [sum((each >> 2 * i + half & 1) << i for i in range(BITS)) for each in chosen]
        for half in range(2)
    ]


def _rounds() -> str:
    routine = Routine("keccak_rounds", 1, public=True)
    routine.about = "(state): 24 rounds. All but the outer two run between copies on the stack."
    (state,) = routine.arguments
    here, there = (routine.reserve(LANES * LANE_BYTES) for _ in range(2))
    turns, effect_turns = _steady_turns()

    def recall(block: Block) -> Columns:
        slots = enumerate(COLUMN_HALVES)
        return {column: Word(block.recall(slot), effect_turns[column]) for slot, column in slots}

    def first_round(block: Block) -> None:
        parities = Columns()
        for x, half in COLUMN_HALVES:
            for value in [block.load(state + _offset(x, y, half)) for y in range(5)]:
                _add_to(block, parities, (x, half), Word(value))
        effects = _theta(block, parities, effect_turns)
        _inner_round(block, (state, here), NO_TURNS, effects, _iota(slice(1)))

    def two_rounds(block: Block) -> None:
        effects = recall(block)
        for first, places in enumerate(((here, there), (there, here)), 1):
            _, effects = _inner_round(block, places, turns, effects, _iota(slice(first, -1, 2)))

    def last_round(block: Block) -> None:
        def put(x: int, y: int, half: int, word: Word) -> None:
            block.store(state + _offset(x, y, half), with_pending(block, word, 0))

        _round(block, here, turns, recall(block), _iota(slice(-1, None)), put)

    routine.note("θ's column parities, and round 1.")
    routine.loop(1, first_round)
    routine.note(f"Rounds 2 to {ROUNDS - 1}.")
    routine.loop(1, two_rounds, ROUNDS // 2 - 1)
    routine.note("The last round, which leaves no turn pending.")
    routine.loop(1, last_round)
    return routine.text()


def _interleave(block: Block, words: Sequence[Value], widths: Iterable[int]) -> Sequence[Value]:
    """Each exchange trades the choice of word for a bit of the position, and undoes itself."""
    for width in widths:
        words = exchange(block, words[0], words[1], width)
    return words


def _convert_lane(block: Block, target: Place, source: Place, absorbs: bool) -> None:
    halves = (0, WORD)
    words = [block.load(source + half) for half in halves]
    if absorbs:
        before = [block.load(target + half) for half in halves]
        lane = _interleave(block, words, FIELD_WIDTHS)
        words = list(map(partial(block.op, "eor"), before, lane))
    else:
        words = list(_interleave(block, words, FIELD_WIDTHS[::-1]))
    for half, word in zip(halves, words, strict=True):
        block.store(target + half, word)


def _converter(name: str, about: str, absorbs: bool) -> str:
    """The lanes' code stands last lane first, and is entered `lanes` from its end."""
    block = Block()
    for offset in reversed(range(0, RATE_LANES * LANE_BYTES, LANE_BYTES)):
        _convert_lane(block, Place("r0", offset), Place("r1", offset), absorbs)
    registers = ("r2", "r3", "r12", "r4", "lr")
    body = assemble(block.ops, registers, lambda at: f"[{at.base}, #{at.offset}]", (), {}, {})
    lines = [
        "push {r4, lr}",
        "adr.w r12, 1f + 1",
        f"movw r3, #{WORD * len(body) // RATE_LANES}",
        "mls r12, r2, r3, r12",
        "bx r12",
        ".balign 4",
        *body,
        "1:",
        "pop {r4, pc}",
    ]
    return function_text(name, about, lines, public=True)


def generate(impl: Impl) -> dict[str, str]:
    absorb = _converter("keccak_absorb", "(state, in, lanes): adds bytes to lanes.", absorbs=True)
    about = "(out, state, lanes): weaves each lane's even and odd bits back into eight bytes."
    squeeze = _converter("keccak_squeeze", about, absorbs=False)
    return {"keccak.S": assembly([_rounds(), absorb, squeeze])}
