/* For multipliers that keep no transformed operand. */
#include "ntruprime/arithmetic.h"

void ring_mul_small_pair(int16_t *c, const int16_t *a, int16_t *d, const int16_t *b,
                         const int8_t *s) {
    ring_mul_small(c, a, s);
    ring_mul_small(d, b, s);
}
