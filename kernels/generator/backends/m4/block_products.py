"""Products modulo x^size - root, as Toeplitz matrices whose upper diagonals are twisted.

As in schoolbook.py, odd outputs take the vector's words and even ones its staggered words. The
first of those wraps around, to the last coefficient times the root.
"""

from collections.abc import Callable, Sequence

from generator.backends.m4.asm.block import WORD, Place, Value
from generator.backends.m4.edges import HALF
from generator.backends.m4.modular import Factors, Modular, Word

Window = Callable[[int], Value]  # word k of a matrix's diagonals; below 0 they are twisted


def multiply_blocks(
    modular: Modular,
    rows: Sequence[tuple[Place, Sequence[Window]]],
    vectors: Sequence[Sequence[Word]],
    roots: Factors,
    matrix_bound: int,
) -> int:
    """Stores at each row's place the sum of its matrices times the vectors. Returns its bound."""
    block, words, half_q = modular.block, len(vectors[0]), modular.q // 2
    size = max(half_q, *(word.bound for vector in vectors for word in vector))
    largest = len(vectors) * 2 * words * size * max(matrix_bound, half_q)

    def stagger(vector: Sequence[Word]) -> list[Value]:
        below = [modular.lane_dot("t", vector[-1:], [roots]), *(word.value for word in vector)]
        return [block.op("pkhbt", word.value, x) for word, x in zip(vector, below, strict=False)]

    reached = 0
    for parity, kind in ((1, "dx"), (0, "d")):
        factors = [[word.value for word in each] if parity else stagger(each) for each in vectors]
        for place, windows in rows:
            sums: dict[int, Value] = {}
            for window, vector in zip(windows, factors, strict=True):
                for k in range(1 - words, words):
                    diagonal = window(k)
                    for i in range(max(k, 0), min(words + k, words)):
                        sums[i] = block.multiply(kind, diagonal, vector[i - k], sums.get(i))
            for i, total in sums.items():
                reduced = modular.reduce(Word(total, largest))
                block.store(place + WORD * i + HALF * parity, reduced.value, "strh")
                reached = reduced.bound
    return reached
