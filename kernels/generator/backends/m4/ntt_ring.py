"""Big-by-small products over the integers, by an NTT modulo a prime that holds them."""

from collections.abc import Sequence
from functools import partial, reduce

from generator.backends.m4.asm.block import WORD, Block, Place
from generator.backends.m4.asm.routine import Offsets, Routine, assembly, runs
from generator.backends.m4.edges import HALF, clear_padding
from generator.backends.m4.modular import Modular, Word
from generator.backends.m4.ntt import Entry, Ntt
from generator.math.modular import Field, ntt_prime
from generator.model import Impl, PlanError

# The prime is this many times the largest coefficient, so the last reduction need not be tight.
MARGIN = 3


class _Multiplier:
    def __init__(self, impl: Impl, layers: int, base: int, good: bool) -> None:
        scheme = impl.scheme
        self.impl = impl
        trinomial = scheme.ring == "trinomial"
        size = base << layers
        if scheme.ring == "negacyclic" or size < 2 * scheme.n:
            raise PlanError(f"an NTT of size {size} does not suit {scheme.name}")
        if good and base % 2 == 0:
            raise PlanError("Good's trick needs an odd base")
        big = Entry(impl.padded, HALF, scheme.q // 2 if trinomial else scheme.q - 1)
        small = Entry(impl.padded, 1, scheme.small)
        self.largest = (1 + trinomial) * scheme.n * big.bound * small.bound
        prime = ntt_prime(1 << layers, MARGIN * self.largest)
        self.ntt = Ntt(Field(prime, bits=32), layers, base, good)
        self.spectrum_bytes = WORD * size

        firsts = {Routine("spread_big", 2): big, Routine("spread_small", 2): small}
        later = Routine("ntt_layers", 1)
        bound = max(self.ntt.first_pass(routine, entry) for routine, entry in firsts.items())
        self.bound = self.ntt.later_passes(later, bound)
        later.about = (
            f"(spectrum): the other layers, in place, from sizes up to {bound} to {self.bound}."
        )
        self.routines = [*firsts, later]

    def forward(self, routine: Routine, kind: str, spectrum: Place, source: Place) -> None:
        routine.call(f"spread_{kind}", spectrum, source)
        routine.call("ntt_layers", spectrum)

    def _finish(self, block: Block, terms: Sequence[Word], scale: Sequence[int], c: Place) -> None:
        q, modular = self.impl.scheme.q, Modular(block, self.ntt.field.q)
        exact = modular.times(reduce(modular.add, terms), scale)
        if exact.bound + self.largest >= modular.q:
            raise PlanError(f"the residue modulo {modular.q} may not be the integer product")
        if q % 2:
            value = Modular(block, q).centred(Word(exact.value, self.largest))
        else:
            value = block.op("ubfx", exact.value, then=f"#0, #{q.bit_length() - 1}")
        block.store(c, value, "strh")

    def _fold(self, routine: Routine, c: Place, spectrum: Place, bound: int) -> None:
        """x^n is 1, or x + 1."""
        n, step, scale = self.impl.scheme.n, self.ntt.step, [self.ntt.scale]
        trinomial = self.impl.scheme.ring == "trinomial"

        def positions(first: int, turn: int) -> Offsets:
            k = first + turn * step
            indices = (k, k + n, k + n - 1 if trinomial and k else None)
            return [None if index is None else self.ntt.position(index) for index in indices]

        def body(k: int, found: Offsets, block: Block) -> None:
            places = (spectrum.moving(WORD * step) + WORD * at for at in found if at is not None)
            terms = [Word(block.load(place), bound) for place in places]
            self._finish(block, terms, scale, c.moving(HALF * step) + HALF * k)

        for first in range(step):
            count = len(range(first, n, step))
            for start, turns, found in runs(count, step, partial(positions, first)):
                routine.loop(turns, partial(body, first + start * step, found))

    def product(self) -> Routine:
        routine = Routine("ntt_product", 3)
        routine.about = (
            "(c, a, secret): the product by a transformed operand. Over the integers it is at "
            f"most {self.largest}, so its residue settles it."
        )
        c, a, secret = routine.arguments
        spectrum = routine.reserve(self.spectrum_bytes)
        self.forward(routine, "big", spectrum, a)
        bound = self.ntt.multiply(routine, (spectrum, secret), self.bound)
        self._fold(routine, c, spectrum, self.ntt.inverse(routine, spectrum, bound))
        clear_padding(routine, c, self.impl)
        return routine

    def products(self, name: str, count: int) -> Routine:
        """name(c, a, ..., s): `count` products that share one transform of s."""
        routine = Routine(name, 2 * count + 1, public=True)
        routine.about = f"(c, a, ..., s): {count} products over one transform of s."
        secret = routine.reserve(self.spectrum_bytes)
        self.forward(routine, "small", secret, routine.arguments[-1])
        for number in range(count):
            routine.call("ntt_product", *routine.arguments[2 * number : 2 * number + 2], secret)
        return routine


def generate(impl: Impl, layers: int, base: int, good: bool = False) -> dict[str, str]:
    """Defines ring_mul_small, and fills NTRU LPRime's slot `mul_pair`."""
    multiplier = _Multiplier(impl, layers, base, good)
    routines = [*multiplier.routines, multiplier.product()]
    routines.append(multiplier.products("ring_mul_small", 1))
    if impl.scheme.constants.get("PRIME_LPR"):
        routines.append(multiplier.products("ring_mul_small_pair", 2))
    return {"ntt_mul.S": assembly(routine.text() for routine in routines)}
