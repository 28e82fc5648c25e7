/* ring_mul_small for multipliers that gain nothing from a small operand. */
#include "ring.h"

void ring_mul_small(int16_t *c, const int16_t *a, const int8_t *s) {
    RB_ALIGNED int16_t wide[RING_PADDED];
    for (int i = 0; i < RING_PADDED; i++)
        wide[i] = (int16_t)(RING_Q % 2 ? s[i] : s[i] & (RING_Q - 1));
    ring_mul(c, a, wide);
}
