/* poly_mul_low for multipliers that gain nothing from low precision. */
#include "ntru/poly.h"

void poly_mul_low(int16_t *out, const int16_t *a, const int16_t *b) {
    ring_mul(out, a, b);
}
