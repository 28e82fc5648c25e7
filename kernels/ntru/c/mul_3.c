#include "ntru/poly.h"

_Static_assert(RING_N < RING_Q / 2, "a product of ternary polynomials is exact modulo q");

void poly_mul_3(int8_t *out, const int8_t *a, const int8_t *b) {
    RB_ALIGNED int16_t wide[RING_PADDED], product[RING_PADDED];
    poly_from_ternary(wide, a);
    ring_mul_small(product, wide, b);
    poly_to_ternary(out, product);
}
