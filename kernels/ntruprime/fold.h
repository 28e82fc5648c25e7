#ifndef RB_PRIME_FOLD_H
#define RB_PRIME_FOLD_H

#include "ntruprime/field.h"
#include <string.h>

/* Reduces a product modulo x^n - x - 1 and centres it. `full` has RING_N + RING_PADDED entries,
 * each at most 2q/3 in size or else within the generator's `fold_limit`. */
static inline void fold_product(int16_t *restrict c, const int16_t *restrict full) {
    for (int i = 0; i < RING_PADDED; i++)
        c[i] = field_centre((int16_t)(full[i] + full[RING_N + i] + full[RING_N + i - 1]));
    c[0] = field_centre((int16_t)(full[0] + full[RING_N]));
    memset(c + RING_N, 0, (RING_PADDED - RING_N) * sizeof *c);
}

#endif
