"""Bit-sliced division steps modulo 2 and 3, on the layout of common/neon/sliced_inverse.h.

Neighbouring coefficients lie in neighbouring vectors, so multiplying by x renames all vectors but
one. Several steps run as a wave over the vectors, which are loaded and stored once for all of them.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from generator.model import Impl, PlanError
from generator.neon.asm.block import Block
from generator.neon.asm.ops import ALU, SHIFT, VECTOR_BYTES, Address, Value
from generator.neon.asm.routine import Routine, files

VECTOR_BITS = 8 * VECTOR_BYTES
WAVE_STEPS = {2: 5, 3: 3}  # as many as the registers hold

Digits = list[Value]  # where they are not zero; modulo 3, also where they are negative
Pair = tuple[Digits, Digits]


class Decision(NamedTuple):
    exchange: Value
    nonzero: Value
    signs_agree: Value | None


def _eliminate(block: Block, f: Digits, g: Digits, decision: Decision) -> Pair:
    """The next f, and g - f g(0) / f(0). After an exchange that is the usual g up to its sign."""
    term = block.binary("and", f[0], decision.nonzero)
    if decision.signs_agree is None:
        total = block.binary("eor", g[0], term)
        return [block.select(decision.exchange, g[0], f[0], overwrite=f[0])], [total]
    term_negative = block.binary("eor", f[1], decision.signs_agree)
    kept = [block.select(decision.exchange, b, a, overwrite=a) for a, b in zip(f, g, strict=True)]
    # A digit that doubles changes its sign, and the sign of a zero is arbitrary.
    flipped = block.binary("eor", g[1], term)
    survives = block.binary("orn", block.binary("eor", flipped, term_negative), g[0])
    nonzero = block.select(term, survives, g[0], overwrite=term)
    return kept, [nonzero, block.select(g[0], flipped, term_negative, overwrite=flipped)]


class Wave:
    def __init__(self, block: Block, planes: int, vectors: int, delta: Address) -> None:
        self._block = block
        self._planes = planes
        self._vectors = vectors
        self._decisions: list[Decision] = []
        (self.delta_less_one,) = block.load(delta)

    def _lowest(self, plane: Value, test: str = "cmlt") -> Value:
        """Coefficient 0 is the top bit of byte 0."""
        spread = self._block.emit("dup v{0}.16b, v{1}.b[0]", ALU, plane)
        return self._block.sign_mask(test, spread)

    def _decide(self, f: Digits, g: Digits) -> Decision:
        block, nonzero = self._block, self._lowest(g[0])
        agree = self._lowest(block.binary("eor", f[1], g[1]), "cmge") if self._planes == 2 else None
        exchange = block.binary("and", block.sign_mask("cmge", self.delta_less_one), nonzero)
        raised = block.sub(self.delta_less_one, block.invert_bits(exchange))
        self.delta_less_one = block.binary("eor", raised, exchange)
        return Decision(exchange, nonzero, agree)

    def _wrapped(self, digits: Digits, down: bool) -> Digits:
        block, text = self._block, ("shl" if down else "ushr") + " v{0}.16b, v{1}.16b, #1"
        carried = [(plane, block.emit(text, SHIFT, plane)) for plane in digits]
        if down:
            return [block.byte_window(plane, carry, 1) for plane, carry in carried]
        return [block.byte_window(carry, plane, VECTOR_BYTES - 1) for plane, carry in carried]

    def _place(self, start: Address, vector: int) -> Address:
        return start.plus(2 * self._planes * VECTOR_BYTES * vector)

    def _load(self, start: Address, vector: int) -> Pair:
        values = self._block.load(self._place(start, vector), 2 * self._planes)
        return values[: self._planes], values[self._planes :]

    def _store(self, start: Address, order: range, pair: Callable[[int], Pair]) -> None:
        for vector in order:
            first, second = pair(vector)
            self._block.store(self._place(start, vector), first + second)

    def remainders(self, start: Address, steps: int) -> None:
        """Takes the decisions as it goes."""

        @cache
        def eliminated(step: int, vector: int) -> Pair:
            f, g = before(step, vector)
            if len(self._decisions) == step:
                self._decisions.append(self._decide(f, g))
            return _eliminate(self._block, f, g, self._decisions[step])

        def before(step: int, vector: int) -> Pair:
            if step == 0:
                return self._load(start, vector)
            f, above = eliminated(step - 1, vector)[0], (vector + 1) % self._vectors
            g = eliminated(step - 1, above)[1]
            return f, g if above else self._wrapped(g, down=True)

        self._store(start, range(self._vectors), lambda vector: before(steps, vector))

    def cofactors(self, start: Address, steps: int) -> None:
        @cache
        def after(step: int, vector: int) -> Pair:
            if step == 0:
                return self._load(start, vector)
            v, u = after(step - 1, vector)[1], after(step - 1, (vector - 1) % self._vectors)[0]
            u = u if vector else self._wrapped(u, down=False)
            return _eliminate(self._block, u, v, self._decisions[step - 1])

        self._store(start, range(self._vectors)[::-1], lambda vector: after(steps, vector))


def generate(impl: Impl, modulus: int) -> dict[str, str]:
    if modulus not in WAVE_STEPS:
        raise PlanError(f"bit-sliced division steps work modulo 2 or 3, not {modulus}")
    degree = impl.scheme.n - (impl.scheme.ring == "cyclic")
    planes, vectors = modulus - 1, degree // VECTOR_BITS + 1
    name = f"sliced_steps_{modulus}"
    routine = Routine(name, "uint8_t *remainders, uint8_t *cofactors, int16_t *delta_less_one")
    remainders, cofactors, delta = routine.arguments
    waves, left_over = divmod(2 * degree - 1, WAVE_STEPS[modulus])
    for count, steps in ((waves, WAVE_STEPS[modulus]), (1, left_over)):
        with routine.loop(count, {}):
            block = routine.block()
            wave = Wave(block, planes, vectors, delta)
            if steps:
                wave.remainders(remainders, steps)
                block.store(delta, [wave.delta_less_one])
                wave.cofactors(cofactors, steps)
    defines = {"SLICED_DEGREE": degree, "SLICED_PLANES": planes, "SLICED_VECTORS": vectors}
    return files(name, [routine], defines)
