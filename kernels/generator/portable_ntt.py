"""The prime, roots and overflow proof of transform/ntt/ntt.c."""

from dataclasses import dataclass

from generator.c_text import header, initialiser
from generator.model import Impl, PlanError, Scheme
from generator.modular import Field, ntt_prime

WORD_BITS = 32


def butterfly_roots(field: Field, blocks: int) -> list[int]:
    """Entry m + k splits block k of m in a negacyclic NTT that ends with `blocks` blocks."""
    root = field.root_of_unity(2 * blocks)
    width = blocks.bit_length() - 1
    return [pow(root, int(f"{i:0{width}b}"[::-1], 2), field.q) for i in range(blocks)]


def digit_bits(scheme: Scheme) -> int:
    return scheme.q.bit_length() // 2


def largest_coefficient(scheme: Scheme) -> int:
    """Of one product by a digit, or of a row of products by secrets."""
    terms = scheme.constants.get("SABER_RANK", 1)
    return scheme.n * scheme.q // 2 * max(2 ** (digit_bits(scheme) - 1), terms * scheme.small)


@dataclass(frozen=True)
class Bounds:
    """Follows the largest possible size through the steps of ntt.c."""

    scheme: Scheme
    field: Field
    layers: int
    base: int

    def _fitting(self, bound: int, step: str, bits: int = WORD_BITS) -> int:
        if bound >= 2 ** (bits - 1):
            raise PlanError(f"the NTT modulo {self.field.q} can overflow in {step}")
        return bound

    def _times_constant(self, bound: int) -> int:
        return self.field.montgomery_bound(bound * (self.field.q // 2))

    def _block_sums(self) -> int:
        operand = self.scheme.q // 2
        for _ in range(self.layers):
            operand = self._fitting(operand + self._times_constant(operand), "the forward layers")
        total = self.base * operand * self._times_constant(operand)
        self._fitting(total + self.field.q * self.field.radix // 2, "a block product", 64)
        return self.scheme.constants.get("SABER_RANK", 1) * self.field.montgomery_bound(total)

    def reducing_layers(self) -> int:
        """The block counts, added up, of the backward layers that must reduce their sums."""
        bound, chosen = self._block_sums(), 0
        for layer in reversed(range(self.layers)):
            bound = self._fitting(2 * bound, "the backward layers")
            if layer == 0 or 2 * bound > self.field.lane_max:
                bound, chosen = self._times_constant(bound), chosen | 1 << layer
        if self._times_constant(bound) + largest_coefficient(self.scheme) >= self.field.q:
            raise PlanError(f"a residue modulo {self.field.q} does not settle the coefficient")
        return chosen


def _choose_field(scheme: Scheme, layers: int, base: int) -> tuple[Field, int]:
    """The last reduction needs a prime some way above twice a coefficient, but a larger prime
    overflows sooner, so this takes the first that passes the proof."""
    for percent in range(200, 250):
        prime = ntt_prime(2 ** (layers + 1), largest_coefficient(scheme) * percent // 100)
        field = Field(prime, WORD_BITS)
        try:
            return field, Bounds(scheme, field, layers, base).reducing_layers()
        except PlanError as error:
            refusal = error
    raise refusal


def generate(impl: Impl, layers: int, base: int) -> dict[str, str]:
    scheme, blocks = impl.scheme, 2**layers
    length = blocks * base
    if length != scheme.n if scheme.ring == "negacyclic" else length < 2 * scheme.n:
        raise PlanError(f"an NTT of length {length} does not suit {scheme.name}")
    field, reducing_layers = _choose_field(scheme, layers, base)
    defines = {
        "NTT_PRIME": field.q,
        "NTT_PRIME_INVERSE": field.q_inverse,
        "NTT_BLOCKS": blocks,
        "NTT_BASE": base,
        "NTT_ONE": field.montgomery(1),
        "NTT_SCALE": field.montgomery(field.radix * field.inverse(blocks)),
        "NTT_REDUCING_LAYERS": reducing_layers,
    }
    roots = initialiser(map(field.montgomery, butterfly_roots(field, blocks)))
    return header(
        "spectrum.h",
        {"TRANSFORM_DIGIT_BITS": digit_bits(scheme), "NTT_LENGTH": length},
        "#include <stdint.h>",
        "typedef struct { int32_t value[NTT_LENGTH]; } spectrum;",
    ) | header(
        "ntt_roots.h",
        defines,
        "#include <stdint.h>",
        f"static const int32_t NTT_ROOTS[] = {roots};",
    )
