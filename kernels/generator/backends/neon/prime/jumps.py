"""The routines behind ntruprime/neon/invert_q.c: one transform for each level of jumps."""

from generator.backends.neon.asm.ops import LANES
from generator.backends.neon.asm.routine import Routine, files
from generator.backends.neon.prime.first_jump import first_jump
from generator.backends.neon.prime.small_rings import Term, products
from generator.backends.neon.prime.transform import Transform, cheapest_points
from generator.math.modular import Field
from generator.model import Impl, PlanError

# The upper row of a matrix is stored divided by x.
APPLY = [[Term(0, shift=1), Term(1, shift=1)], [Term(2), Term(3)]]
COMPOSE = [[Term(0, shift=1), Term(2)], [Term(1, shift=1), Term(3)]]


def _transform(field: Field, length: int, order: int, width: int) -> Transform:
    points = 2 * -(-length // (2 * order * width))
    return Transform(field, cheapest_points(field, points, order), order, width)


class Levels:
    """Collects the routines, and the rows of the C table `struct level`."""

    def __init__(self, field: Field, first: int) -> None:
        self.field = field
        self.bound = 3 * field.q // 2  # on every coefficient outside a transform
        self.routines: list[Routine] = [first_jump(field, first, self.bound)]
        self.rows: list[str] = []
        self.workspace = 0
        self._remainder_length = first  # how many coefficients the level below reads
        self._product_bound = 0

    def _keep(self, made: tuple[Routine, int]) -> int:
        self.routines.append(made[0])
        return made[1]

    def _add_row(self, transform: Transform, steps: int, entry: int, routines: list[str]) -> None:
        self.rows.append(f"{{{steps}, {transform.size}, {entry}, {', '.join(routines)}}}")
        self.workspace += 6 * transform.size + 4 * entry

    def _inverses(
        self, transform: Transform, name: str, entry: int, shifts: tuple[int, int], wanted: int
    ) -> list[str]:
        """For the remainders, then the matrix, whose entries have `entry` blocks."""
        whole, names = len(transform.points), [f"{name}_remainder", f"{name}_matrix"]
        for each, other, shift, blocks in zip(
            names, (whole, entry), shifts, (wanted, whole), strict=True
        ):
            bounds = self._product_bound, self.bound
            self._keep(transform.inverse(each, entry + other, shift, blocks, *bounds))
        return names

    def add(self, transform: Transform, half_steps: int) -> None:
        name, whole = f"jump_{2 * half_steps}", len(transform.points)
        names = [f"{name}_{job}" for job in ("short", "long", "apply", "compose")]
        bound = max(
            self._keep(transform.forward(each, blocks, self.bound, 3 * self.field.q // 4))
            for each, blocks in zip(names, (whole // 2, whole), strict=False)
        )
        self._product_bound = max(
            self._keep(products(each, transform, (bound, bound), terms))
            for each, terms in zip(names[2:], (APPLY, COMPOSE), strict=True)
        )
        wanted = -(-self._remainder_length // transform.block_size)
        names += self._inverses(transform, name, whole // 2, (half_steps, 0), wanted)
        self._add_row(transform, half_steps, transform.size // 2, names)
        self._remainder_length = transform.size

    def add_top(self, transform: Transform, half_steps: int, zeros: int) -> None:
        """The whole remainders and the inverse are short enough for the transform of the level
        below, once their low zeros are left out."""
        whole = len(transform.points)
        names = [f"jump_{half_steps}_{job}" for job in ("long", "long", "apply", "compose")]
        names += self._inverses(transform, "jump_top", whole, (half_steps, zeros), whole)
        self._add_row(transform, half_steps, transform.size, names)


def generate(impl: Impl, first: int, shapes: list[tuple[int, int]]) -> dict[str, str]:
    """`first` is the number of steps in the smallest jump. It doubles until it passes n, and
    `shapes` has the order and width of the transform for each doubling."""
    n, field = impl.scheme.n, Field(impl.scheme.q)
    if first % LANES or not 0 < 2 * first <= n:
        raise PlanError(f"the first jump is a multiple of {LANES} steps up to n/2, not {first}")
    if len(shapes) != (doublings := (n // first).bit_length()):
        raise PlanError(f"first jumps of {first} steps need {doublings} shapes, not {len(shapes)}")
    total = -(-(2 * n - 1) // first) * first
    spare_steps = total - (2 * n - 1)  # each multiplies the inverse by x
    levels, steps = Levels(field, first), first
    for shape in shapes:
        length = 2 * steps if 2 * steps <= n else max(2 * steps, n + spare_steps % LANES)
        transform = _transform(field, length, *shape)
        levels.add(transform, steps)
        steps *= 2
    offset = spare_steps % transform.width
    if n + offset > transform.size:
        raise PlanError(f"with first jumps of {first} steps the inverse outgrows its transform")
    levels.add_top(transform, steps, spare_steps - offset)
    defines: dict[str, int | str] = {
        "JUMP_FIRST_STEPS": first,
        "JUMP_TOTAL_STEPS": total,
        "JUMP_INVERSE_OFFSET": offset,
        "JUMP_TOP_SIZE": transform.size,
        "JUMP_WORKSPACE": levels.workspace + 2 * transform.size,
        "JUMP_LEVELS": ", ".join(levels.rows),
    }
    return files("jumps", levels.routines, defines)
