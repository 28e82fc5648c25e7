/* The products of ntruprime/x86/blocks.h. A column of the matrix is an unaligned load. */
#ifndef RB_PRIME_BLOCK_PRODUCT_H
#define RB_PRIME_BLOCK_PRODUCT_H

#include "ntruprime/x86/blocks.h"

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

#define BLOCKS_AT_ONCE 2

INLINE void multiply_blocks(int16_t *pairs, const int16_t *windows) {
    for (int i = 0; i < BLOCKS_AT_ONCE * BLOCK; i += BLOCK)
        lanes_store(pairs + i, block_divide_by_r(block_product(windows + 2 * i, pairs + i)));
}

/* Rows that share a window then share its loads, which are what limits the speed. */
static inline lanes in_register(lanes x) {
    __asm__("" : "+x"(x));
    return x;
}

INLINE void multiply_rows(lanes rows[2], const int16_t *windows[2][2], const int16_t *pairs[2][2],
                          enum pair_kind kind) {
    wide_lanes sums[2];
#pragma GCC unroll 2
    for (int column = 0; column < 2; column++)
#pragma GCC unroll 8
        for (int j = 0; j < BLOCK; j += 2)
#pragma GCC unroll 2
            for (int row = 0; row < 2; row++) {
                wide_lanes left =
                    window_columns(windows[row][column], j + extra_x(kind, row, column));
                left = (wide_lanes){in_register(left.even), in_register(left.odd)};
                lanes right = lanes_repeat(pairs[row][column] + j);
                sums[row] = column + j ? wide_accumulate(sums[row], left, right)
                                       : wide_product(left, right);
            }
    rows[0] = block_divide_by_r(sums[0]);
    rows[1] = block_divide_by_r(sums[1]);
}

#endif
