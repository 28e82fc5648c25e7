"""A sorting network for the scheme's length: Batcher's on runs of 16 words, then bitonic merges,
up to four layers in each pass over memory.

A merge starts by comparing mirrored places, so every comparison ascends and the words past the end
can be left out as if they were infinite.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from generator.backends.m4.asm.block import WORD, Block, Op, Place, Value
from generator.backends.m4.asm.routine import Routine, assembly
from generator.backends.m4.schoolbook import passes
from generator.model import Impl

MOST_LAYERS = 4
UNROLLED_OPS = 60
# UMAAL makes a(2^32 - 1) + a + b, whose words are b and a: an exchange in one instruction. It takes
# its cycle when IT skips it too, and the IT is free after a 16-bit CMP.
ORDER = "cmp.n {0}, {1}; it gt; umaalgt {0}, {1}, {0}, {4}"
Network = Sequence[tuple[int, int]]


def _odd_even_merge(words: range) -> Iterator[tuple[int, int]]:
    if len(words) == 2:
        yield words[0], words[1]
        return
    yield from _odd_even_merge(words[::2])
    yield from _odd_even_merge(words[1::2])
    yield from zip(words[1::2], words[2::2], strict=False)


def _batcher(words: range) -> Iterator[tuple[int, int]]:
    """Depth first, as is `_bitonic`, so that few words are needed at a time."""
    if half := len(words) // 2:
        yield from _batcher(words[:half])
        yield from _batcher(words[half:])
        yield from _odd_even_merge(words)


def _bitonic(words: range, mirrored: bool = False) -> Iterator[tuple[int, int]]:
    if half := len(words) // 2:
        yield from zip(
            words[:half], words[: half - 1 : -1] if mirrored else words[half:], strict=True
        )
        yield from _bitonic(words[half:])
        yield from _bitonic(words[:half])


def _compare(places: Sequence[Place], network: Network, block: Block) -> None:
    values: dict[int, Value] = {}
    last_use = {word: number for number, pair in enumerate(network) for word in pair}
    for number, pair in enumerate(network):
        operands = [values.get(word) or block.load(places[word]) for word in pair]
        results = Value(), Value()
        block.ops.append(Op(ORDER, results, (*operands, block.constant(-1)), in_place=True))
        values.update(zip(pair, results, strict=True))
        for word in pair:
            if last_use[word] == number:
                block.store(places[word], values[word])


def _pass(
    routine: Routine, count: int, size: int, gap: int, network: Network, mirrored: bool
) -> None:
    """Runs `network` on words `gap` apart in each block of `size`."""
    routine.note(f"Blocks of {size}, in groups of words {gap} apart.")
    turned = [mirrored and gap > 1 and 2 * start >= size for start in range(0, size, gap)]

    def indices(column: int) -> list[int]:
        return [i * gap + (gap - 1 - column if back else column) for i, back in enumerate(turned)]

    def pruned(length: int, column: int) -> Network:
        present = [index < length for index in indices(column)]
        return [(low, high) for low, high in network if present[high]]

    whole, rest = divmod(count, size)
    for start, rows, length in ((0, whole, size), (whole * size, 1, rest)):
        for pairs, run in groupby(range(gap), partial(pruned, length)):
            columns, first = list(run), routine.arguments[0] + WORD * start
            places = [
                (first + WORD * index).moving(-WORD if back else WORD, WORD * size)
                for index, back in zip(indices(columns[0]), turned, strict=True)
            ]
            if rows and pairs:
                routine.loop(len(columns), partial(_compare, places, pairs), rows, UNROLLED_OPS)


def generate(impl: Impl) -> dict[str, str]:
    routine, count, run = Routine("sort_network", 1, public=True), impl.scheme.n, 1 << MOST_LAYERS
    routine.about = f"(words): sorts {count} signed words."
    _pass(routine, count, run, 1, list(_batcher(range(run))), False)
    for depth in range(MOST_LAYERS + 1, (count - 1).bit_length() + 1):
        size = 1 << depth
        for layers in map(len, passes(depth, MOST_LAYERS)):
            mirrored = size == 1 << depth
            network = list(_bitonic(range(1 << layers), mirrored))
            _pass(routine, count, size, size >> layers, network, mirrored)
            size >>= layers
    return {"sort_network.S": assembly([routine.text()])}
