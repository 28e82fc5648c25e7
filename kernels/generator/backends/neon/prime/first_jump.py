"""The smallest jump: division steps modulo q on a few vectors, and their matrix."""

from typing import NamedTuple

from generator.backends.neon.asm.block import Block
from generator.backends.neon.asm.ops import ALU, LANES, VECTOR_BYTES, Address, Lane, Value
from generator.backends.neon.asm.routine import Routine
from generator.backends.neon.residues import Arithmetic, Residues
from generator.backends.neon.wave import Digits, Pair, Polynomial, Wave
from generator.math.bounds import fitting
from generator.math.modular import Field

WAVE_STEPS = 2


class Leads(NamedTuple):
    exchange: Value
    f: Lane
    g: Lane


class ModularWave(Wave[Leads]):
    """Every coefficient is below q in size, before and after, so only 0 stands for zero."""

    def __init__(self, block: Block, delta_less_one: Address, field: Field) -> None:
        super().__init__(block, 1, WAVE_STEPS, delta_less_one)
        self._math = Arithmetic(block, field)
        self.below: Value | None = None  # the coefficients below x^0 of the next u

    def decide(self, f: Digits, g: Digits) -> Leads:
        block = self.block
        lead_of_g = block.emit("dup v{0}.8h, v{1}.h[0]", ALU, g[0])
        exchange = self.exchange(block.binary("cmtst", lead_of_g, lead_of_g))
        return Leads(exchange, Lane(f[0], 0), Lane(g[0], 0))

    def eliminate(self, f: Digits, g: Digits, decision: Leads) -> Pair:
        """(f(0) g - g(0) f) / 2^16. The factor is harmless, as the cofactors get it too."""
        block, bound = self.block, self._math.field.q - 1
        wide = block.add_wide_product(None, g[0], decision.f)
        wide = block.add_wide_product(wide, f[0], decision.g, subtract=True)
        total = self._math.narrow(wide, [(Residues(x[0], bound), bound) for x in (f, g)])
        fitting(total.bound, bound, "a division step")
        return [block.select(decision.exchange, g[0], f[0], overwrite=f[0])], [total.value]

    def over_x(self, g: Polynomial, vector: int, count: int) -> Digits:
        """What enters the last vector cannot reach the constant term in the steps that remain."""
        return [self.block.window(g(vector)[0], g(min(vector + 1, count - 1))[0], 1)]

    def times_x(self, u: Polynomial, vector: int, count: int) -> Digits:
        if vector:
            return [self.block.window(u(vector - 1)[0], u(vector)[0], LANES - 1)]
        (lowest,) = u(0)
        below, self.below = self.below or self.block.zero(), None
        return [self.block.window(below, lowest, LANES - 1)]


def first_jump(field: Field, steps: int, bound: int) -> Routine:
    """`pairs` holds (f, g) and two columns of cofactors. As every step starts by multiplying u by
    x, the first column starts as (1/x, 0): `control` holds delta - 1, then the vector with 1/x."""
    routine = Routine("jump_first", "int16_t *pairs, int16_t *control")
    routine.about = (
        f"{steps} division steps in place, on (f, g) and both columns of their matrix, whose "
        f"vectors alternate. Sizes are up to {bound} in, and below q out."
    )
    pairs, control = routine.arguments
    vectors, below = steps // LANES, control.plus(VECTOR_BYTES)
    routine.note("Bring f and g below q.")
    block = routine.block()
    math = Arithmetic(block, field)
    given = (Residues(value, bound) for value in block.load(pairs, 2 * vectors))
    block.store(pairs, [math.at_most(x, field.q - 1).value for x in given])
    for done in range(vectors):
        routine.note(f"{LANES} steps: {vectors - done} vectors of f and g, {done + 1} of the rest.")
        with routine.loop(LANES // WAVE_STEPS, {}):
            block = routine.block()
            wave = ModularWave(block, control, field)
            wave.remainders(pairs, vectors - done)
            if done == 0:
                (wave.below,) = block.load(below)
                block.store(below, [block.zero()])
            for column in (1, 2):
                wave.cofactors(pairs.plus(2 * VECTOR_BYTES * vectors * column), done + 1)
    return routine
