/* Products of blocks of 16 coefficients as Toeplitz matrices times vectors. One operand is a
 * window, 32 coefficients side by side, so that a column of the matrix is an unaligned load. The
 * other is in pairs, with neighbours exchanged, so that one multiplication takes two columns. */
#ifndef RB_PRIME_BLOCK_PRODUCT_H
#define RB_PRIME_BLOCK_PRODUCT_H

#include "ntruprime/avx2/lanes.h"
#include "ntruprime/field.h"

#define BLOCK 16

/* A window that lies within one cache line is loaded from at full speed. */
#define WINDOW_ALIGNED __attribute__((aligned(64)))

/* Columns j and j + 1: lane k stands for window[16 + k - j] and its lower neighbour. */
static inline wide_lanes window_columns(const int16_t *window, int j) {
    return (wide_lanes){lanes_load(window + BLOCK - j - 1), lanes_load(window + BLOCK - j)};
}

/* Lane k is the sum over j of window[16 + k - j] times coefficient j of `pairs`. */
static inline wide_lanes block_product(const int16_t *window, const int16_t *pairs) {
    wide_lanes sum = wide_product(window_columns(window, 0), lanes_repeat(pairs));
#pragma GCC unroll 8
    for (int j = 2; j < BLOCK; j += 2)
        sum = wide_accumulate(sum, window_columns(window, j), lanes_repeat(pairs + j));
    return sum;
}

static inline lanes block_divide_by_r(wide_lanes sum) {
    return wide_divide_by_r(sum, _mm256_set1_epi16(FIELD_Q_INVERSE), _mm256_set1_epi16(RING_Q));
}

#endif
