/* The schoolbook product at the bottom of a plan. Arithmetic wraps modulo the lane's size.
 * generator/split/portable.py defines the SPLIT_ macros. */
#ifndef RB_SPLIT_LEAF_H
#define RB_SPLIT_LEAF_H

#include "namespace.h"
#include <stdint.h>
#include <string.h>

typedef SPLIT_LANE lane;

#define LEAF_RESULT (SPLIT_TOEPLITZ ? SPLIT_LEAF : 2 * SPLIT_LEAF)

/* Adds a b to sum. Entry (i, j) of a Toeplitz matrix is a[SPLIT_LEAF + i - j]. */
static inline void leaf_accumulate(lane *restrict sum, const lane *restrict a,
                                   const lane *restrict b) {
    for (int j = 0; j < SPLIT_LEAF; j++) {
        const lane *column = SPLIT_TOEPLITZ ? a + SPLIT_LEAF - j : a;
        lane *target = SPLIT_TOEPLITZ ? sum : sum + j;
        for (int i = 0; i < SPLIT_LEAF; i++)
            target[i] += (lane)((uint32_t)column[i] * b[j]);
    }
}

__attribute__((noinline, unused)) static void leaf_product(lane *restrict c, const lane *restrict a,
                                                           const lane *restrict b) {
    lane sum[LEAF_RESULT] = {0};
    leaf_accumulate(sum, a, b);
    memcpy(c, sum, sizeof sum);
}

#endif
