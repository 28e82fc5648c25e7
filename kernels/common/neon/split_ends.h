/* What ties a generated split product to the ring x^n - 1 or x^n + 1. */
#ifndef RB_NEON_SPLIT_ENDS_H
#define RB_NEON_SPLIT_ENDS_H

#include "ring.h"
#include <string.h>

#ifdef RING_CYCLIC
#define WRAP_SIGN 1
#else
#define WRAP_SIGN (-1)
#endif

/* The 2 * size diagonals of multiplication by a, entry (i, j) at size + i - j. Those beyond the
 * ring's n rows and columns never reach the result. */
static inline void spread_diagonals(int16_t *diagonals, const int16_t *a, int size) {
    int16_t *above = diagonals + size - RING_N;
    memset(diagonals, 0, (size_t)(size - RING_N) * sizeof *a);
    if (WRAP_SIGN > 0)
        memcpy(above, a, RING_N * sizeof *a);
    else
        for (int i = 0; i < RING_N; i++)
            above[i] = (int16_t)-a[i];
    memcpy(diagonals + size, a, RING_N * sizeof *a);
    memset(diagonals + size + RING_N, 0, (size_t)(size - RING_N) * sizeof *a);
}

static inline void clear_padding(int16_t *c) {
    memset(c + RING_N, 0, (RING_PADDED - RING_N) * sizeof *c);
}

/* Reduces a whole product that is 2^lost_bits times too large. */
static inline void fold_product(int16_t *restrict c, const int16_t *product, int lost_bits) {
    for (int i = 0; i < RING_N; i++) {
        const uint16_t sum = (uint16_t)(product[i] + WRAP_SIGN * product[RING_N + i]);
        c[i] = (int16_t)(sum >> lost_bits & (RING_Q - 1));
    }
    clear_padding(c);
}

#endif
