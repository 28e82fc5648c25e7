"""Saber's products over the integers, by an NTT modulo one prime that holds them.

A block of the secret is a 4 x 4 Toeplitz matrix, whose three upper diagonals are its words times
the block's root. `saber_prepare` stores those, so that a whole row adds up in 64 bits. The streamed
functions keep the bare spectrum, and add one term at a time.
"""

from collections.abc import Sequence

from generator.backends.m4.asm.block import WORD, Block, Place
from generator.backends.m4.asm.routine import Routine, assembly
from generator.backends.m4.edges import HALF, prepared_header
from generator.backends.m4.modular import Factors, LongSum, Modular, Word
from generator.backends.m4.negacyclic import (
    BASE,
    BLOCKS,
    COLUMN_BYTES,
    LAYERS,
    SPECTRUM_BYTES,
    Coefficients,
    Transform,
    word_of,
)
from generator.math.modular import Field, square_plus_one_primes
from generator.model import Impl

# The prime is this many times the largest coefficient, so the last reduction need not be tight.
MARGIN = 2.5
MATRICES_BYTES = (2 * BASE - 1) * COLUMN_BYTES
BLOCKS_A_ROW = 8
ROUNDED_BITS = 10
# Two outputs at a time leave enough registers for their operands.
OUTPUT_PAIRS = ((3, 2), (1, 0))


def _diagonal(matrices: Place, block: int, number: int) -> Place:
    """Diagonal -k is word 4 - k times the root. It follows the spectrum's own four columns."""
    return word_of(matrices, block, number % (2 * BASE - 1))


def _by_rows(spectrum: Place, blocks: int = BLOCKS_A_ROW) -> Place:
    return spectrum.moving(0, WORD * blocks)


class _Multiplier:
    def __init__(self, impl: Impl) -> None:
        scheme = impl.scheme
        self.n, self.rank = scheme.n, scheme.constants["SABER_RANK"]
        self.bits = scheme.q.bit_length() - 1
        self.largest = self.rank * scheme.n * (scheme.q - 1) * scheme.small
        self.q = next(square_plus_one_primes(2 * BLOCKS, int(MARGIN * self.largest)))
        self.transform = Transform(Field(self.q, bits=32))
        self.routines: list[Routine] = []
        self.forms = {
            "small": Coefficients(8, scheme.small),
            "big": Coefficients(8 * HALF, scheme.q - 1),
            "packed_q": Coefficients(self.bits, scheme.q - 1),
            "packed_p": Coefficients(ROUNDED_BITS, (1 << ROUNDED_BITS) - 1),
        }

    def routine(self, name: str, arguments: int, about: str, public: bool = False) -> Routine:
        self.routines.append(Routine(name, arguments, public))
        self.routines[-1].about = about
        return self.routines[-1]

    def transforms(self, forms: Sequence[str]) -> None:
        bounds = []
        for form in forms:
            about = (
                f"(spectrum, coefficients): the NTT's first pass modulo {self.q}, from "
                f"coefficients of size up to {self.forms[form].bound} to words."
            )
            first = self.routine(f"spread_{form}", 2, about)
            spectrum, source = first.arguments
            bounds.append(self.transform.first_pass(first, spectrum, source, self.forms[form]))
        about = f"(spectrum): the second pass, in place, which leaves {BLOCKS} blocks of {BASE}."
        second = self.routine("ntt_layers", 1, about)
        self.bound = self.transform.second_pass(second, second.arguments[0], max(bounds))

    def forward(self, routine: Routine, form: str, spectrum: Place, source: Place) -> None:
        routine.call(f"spread_{form}", spectrum, source)
        routine.call("ntt_layers", spectrum)

    def inverse(self, bound: int) -> None:
        routine = self.routine("ntt_inverse", 2, "(c, spectrum): back to coefficients in [0, q).")
        c, spectrum = routine.arguments
        self.transform.inverse(routine, c, spectrum, bound, self.largest, self.bits)

    def _roots(self, first: int) -> Factors:
        return [self.transform.root(LAYERS, j) for j in range(first, BLOCKS, BLOCKS_A_ROW)]

    def _load(self, block: Block, place: Place) -> Word:
        return Word(block.load(place), self.bound)

    def prepare(self) -> None:
        wrap = self.routine("ntt_wrap", 1, "(matrices): the upper diagonals, from the spectrum.")
        walk = _by_rows(wrap.arguments[0])

        def body(block: Block) -> None:
            modular = Modular(block, self.q)
            for j in range(BLOCKS_A_ROW):
                words = {k: self._load(block, word_of(walk, j, k)) for k in range(1, BASE)}
                for k, word in words.items():
                    wrapped = modular.at_most(modular.times(word, self._roots(j)), self.bound)
                    block.store(_diagonal(walk, j, k - BASE), wrapped.value)

        wrap.loop(1, body, BLOCKS // BLOCKS_A_ROW)
        about = "(prepared, s): the matrices of each polynomial of s, back to back."
        routine = self.routine("saber_prepare", 2, about, public=True)
        prepared, s = routine.arguments
        for j in range(self.rank):
            self.forward(routine, "small", prepared + j * MATRICES_BYTES, s + j * self.n)
            routine.call("ntt_wrap", prepared + j * MATRICES_BYTES)

    def _row_block(self, block: Block, spectra: Place, prepared: Place, j: int) -> int:
        """Block j of a row's sum, in place of its first spectrum's."""
        modular, results = Modular(block, self.q), list[Word]()
        waiting: dict[int, Word] = {}  # until the first spectrum has been read again
        for outputs in OUTPUT_PAIRS:
            sums = {k: LongSum(modular) for k in outputs}
            for term in range(self.rank):
                a, matrices = spectra + term * SPECTRUM_BYTES, prepared + term * MATRICES_BYTES
                diagonals: dict[int, Word] = {}
                for i in range(BASE):
                    word = self._load(block, word_of(a, j, i))
                    for number in (k - i for k in outputs if k - i not in diagonals):
                        diagonals[number] = self._load(block, _diagonal(matrices, j, number))
                    for k in outputs:
                        sums[k].add(word, diagonals[k - i])
                while waiting:
                    k, word = waiting.popitem()
                    block.store(word_of(spectra, j, k), word.value)
            waiting = {k: total.reduced() for k, total in sums.items()}
            results += waiting.values()
        for k, word in waiting.items():
            block.store(word_of(spectra, j, k), word.value)
        return max(word.bound for word in results)

    def dot(self) -> int:
        about = (
            f"(c, a, prepared): the sum of {self.rank} products. Over the integers it is at most "
            f"{self.largest}, so its residue modulo {self.q} settles it."
        )
        routine = self.routine("saber_dot", 3, about, public=True)
        c, a, prepared = routine.arguments
        spectra = routine.reserve(self.rank * SPECTRUM_BYTES)
        for j in range(self.rank):
            self.forward(routine, "big", spectra + j * SPECTRUM_BYTES, a + j * HALF * self.n)
        routine.note(f"Products of blocks, over 2^32, on sizes up to {self.bound}.")
        blocks = BLOCKS_A_ROW // 2
        walks = _by_rows(spectra, blocks), _by_rows(prepared, blocks)

        def body(block: Block) -> int:
            return max(self._row_block(block, *walks, j) for j in range(blocks))

        bound = routine.loop(1, body, BLOCKS // blocks)
        routine.call("ntt_inverse", c, spectra)
        return bound

    def term(self, name: str, earlier: int = 0) -> int:
        """The product of two spectra, added to a sum of size `earlier` if that is not 0."""
        about = (
            f"(sum, a, s): {'adds' if earlier else 'stores'} the products of blocks over 2^32, on "
            f"sizes up to {self.bound}."
        )
        routine = self.routine(name, 3, about)
        total, a, s = map(_by_rows, routine.arguments)

        def body(block: Block) -> int:
            modular, bounds = Modular(block, self.q), []
            zeros = [block.constant(0)] * 2 if earlier else []
            for j in range(BLOCKS_A_ROW):
                diagonals = {k: self._load(block, word_of(s, j, k)) for k in range(BASE)}
                for outputs in OUTPUT_PAIRS:
                    sums = {k: LongSum(modular) for k in outputs}
                    for k, zero in zip(outputs, zeros, strict=False):
                        sums[k].start_at(Word(block.load(word_of(total, j, k)), earlier), zero)
                    for i in range(BASE):
                        if (number := min(outputs) - i) not in diagonals:
                            diagonals[number] = modular.times(
                                diagonals[number + BASE], self._roots(j)
                            )
                        word = self._load(block, word_of(a, j, i))
                        for k in outputs:
                            sums[k].add(word, diagonals[k - i])
                    for k in outputs:
                        word = sums[k].reduced()
                        block.store(word_of(total, j, k), word.value)
                        bounds.append(word.bound)
                    zeros = [each.zero for each in sums.values() if earlier]
            return max(bounds)

        return routine.loop(1, body, BLOCKS // BLOCKS_A_ROW)

    def mul_small(self) -> None:
        routine = self.routine("ring_mul_small", 3, "(c, a, s), as ring.h has it.", public=True)
        c, a, s = routine.arguments
        big, small, product = (routine.reserve(SPECTRUM_BYTES) for _ in range(3))
        self.forward(routine, "big", big, a)
        self.forward(routine, "small", small, s)
        routine.call("ntt_first_term", product, big, small)
        routine.call("ntt_inverse", c, product)

    def streamed(self) -> None:
        """The functions of saber/m4/streamed.h."""
        about = f"(spectrum, s): the NTT of a secret polynomial, in words up to {self.bound}."
        secret = self.routine("saber_transform", 2, about, public=True)
        self.forward(secret, "small", *secret.arguments)
        for modulus in "qp":
            for which in ("first", "next"):
                about = f"(sum, packed, secret): one term, whose big operand is modulo {modulus}."
                routine = self.routine(f"saber_{which}_term_{modulus}", 3, about, public=True)
                total, packed, spectrum = routine.arguments
                big = routine.reserve(SPECTRUM_BYTES)
                self.forward(routine, f"packed_{modulus}", big, packed)
                routine.call(f"ntt_{which}_term", total, big, spectrum)
        about = "(c, sum): the inverse NTT of a row's terms, to coefficients in [0, q)."
        finish = self.routine("saber_finish", 2, about, public=True)
        finish.call("ntt_inverse", *finish.arguments)


def generate(impl: Impl, streamed: bool = False) -> dict[str, str]:
    """Defines ring_mul_small and fills the slot `products`."""
    multiplier = _Multiplier(impl)
    multiplier.transforms(["small", "big", *["packed_q", "packed_p"] * streamed])
    multiplier.prepare()
    multiplier.mul_small()
    one_term = multiplier.term("ntt_first_term")
    bounds = [multiplier.dot(), one_term]
    if streamed:
        bounds.append(multiplier.term("ntt_next_term", (multiplier.rank - 1) * one_term))
        multiplier.streamed()
    multiplier.inverse(max(bounds))
    return {
        "ntt_mul.S": assembly(routine.text() for routine in multiplier.routines),
        **prepared_header(multiplier.rank * MATRICES_BYTES),
    }
