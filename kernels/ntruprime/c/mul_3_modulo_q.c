#include "ntruprime/arithmetic.h"
#include "ntruprime/field.h"

_Static_assert(2 * RING_N <= FIELD_HALF, "a product of ternary polynomials does not wrap around q");

void ring_mul_3(int8_t *c, const int8_t *a, const int8_t *b) {
    RB_ALIGNED int16_t wide[RING_PADDED], product[RING_PADDED];
    ring_widen(wide, a);
    ring_mul_small(product, wide, b);
    for (int i = 0; i < RING_PADDED; i++)
        c[i] = centre_mod_3(product[i]);
}
