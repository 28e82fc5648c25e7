"""Bit-sliced division steps modulo 2 and 3, on the layout of common/neon/sliced_inverse.h.

Neighbouring coefficients lie in neighbouring vectors, so multiplying by x renames all vectors but
one. One plane of the digits says where they are not zero, and a second where they are negative.
"""

from typing import NamedTuple

from generator.backends.neon.asm.ops import ALU, SHIFT, VECTOR_BYTES, Value
from generator.backends.neon.asm.routine import Routine, files
from generator.backends.neon.wave import Digits, Pair, Polynomial, Wave
from generator.model import Impl, PlanError

VECTOR_BITS = 8 * VECTOR_BYTES
WAVE_STEPS = {2: 5, 3: 2}  # as many as the registers hold, with room to schedule


class Masks(NamedTuple):
    exchange: Value
    nonzero: Value
    signs_agree: Value | None


class SlicedWave(Wave[Masks]):
    def _constant_term(self, plane: Value, test: str) -> Value:
        """It is the top bit of byte 0."""
        return self.block.sign_mask(test, self.block.emit("dup v{0}.16b, v{1}.b[0]", ALU, plane))

    def decide(self, f: Digits, g: Digits) -> Masks:
        nonzero, agree = self._constant_term(g[0], "cmlt"), None
        if len(f) == 2:
            agree = self._constant_term(self.block.binary("eor", f[1], g[1]), "cmge")
        return Masks(self.exchange(nonzero), nonzero, agree)

    def eliminate(self, f: Digits, g: Digits, decision: Masks) -> Pair:
        """g - f g(0) / f(0), which after an exchange is the usual g up to its sign."""
        block = self.block
        term = block.binary("and", f[0], decision.nonzero)
        negative = decision.signs_agree and block.binary("eor", f[1], decision.signs_agree)
        kept = [block.select(decision.exchange, b, a, a) for a, b in zip(f, g, strict=True)]
        if negative is None:
            return kept, [block.binary("eor", g[0], term)]
        # Under a term, g takes its sign if g was zero, changes sign if they agree, and vanishes if
        # they differ. The sign of a zero is arbitrary. A select would cost as much as two of these.
        flip = block.binary("eor", block.binary("eor", g[0], g[1]), negative)
        flip = block.binary("and", flip, term)
        nonzero = block.binary("orr", block.binary("eor", g[0], term), flip)
        return kept, [nonzero, block.binary("eor", g[1], flip)]

    def _carry(self, name: str, plane: Value) -> Value:
        return self.block.emit(f"{name} v{{0}}.16b, v{{1}}.16b, #1", SHIFT, plane)

    def over_x(self, g: Polynomial, vector: int, count: int) -> Digits:
        if vector + 1 < count:
            return g(vector + 1)
        return [self.block.byte_window(plane, self._carry("shl", plane), 1) for plane in g(0)]

    def times_x(self, u: Polynomial, vector: int, count: int) -> Digits:
        if vector:
            return u(vector - 1)
        last = VECTOR_BYTES - 1
        return [self.block.byte_window(self._carry("ushr", p), p, last) for p in u(count - 1)]


def generate(impl: Impl, modulus: int) -> dict[str, str]:
    if modulus not in WAVE_STEPS:
        raise PlanError(f"bit-sliced division steps work modulo 2 or 3, not {modulus}")
    degree = impl.scheme.n - (impl.scheme.ring == "cyclic")
    planes, vectors = modulus - 1, degree // VECTOR_BITS + 1
    name = f"sliced_steps_{modulus}"
    routine = Routine(name, "uint8_t *remainders, uint8_t *cofactors, int16_t *delta_less_one")
    routine.about = (
        f"{2 * degree - 1} division steps modulo {modulus}, in place, on (f, g) and (u, v) of "
        f"{vectors} vectors a plane."
    )
    remainders, cofactors, delta = routine.arguments
    waves, left_over = divmod(2 * degree - 1, WAVE_STEPS[modulus])
    for count, steps in ((waves, WAVE_STEPS[modulus]), (1, left_over)):
        if steps:
            with routine.loop(count, {}):
                wave = SlicedWave(routine.block(), planes, steps, delta)
                wave.remainders(remainders, vectors)
                wave.cofactors(cofactors, vectors)
    defines = {"SLICED_DEGREE": degree, "SLICED_PLANES": planes, "SLICED_VECTORS": vectors}
    return files(name, [routine], defines)
