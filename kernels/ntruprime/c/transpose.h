/* Between blocks of 16 coefficients, and 16 rows that hold one coefficient of `count` blocks. */
#ifndef RB_PRIME_C_TRANSPOSE_H
#define RB_PRIME_C_TRANSPOSE_H

#include <stdint.h>

static inline void blocks_to_lanes(int16_t *rows, const int16_t *blocks, const uint8_t *order,
                                   int count) {
    for (int lane = 0; lane < count; lane++)
        for (int k = 0; k < 16; k++)
            rows[k * count + lane] = blocks[16 * order[lane] + k];
}

static inline void lanes_to_blocks(int16_t *blocks, const int16_t *rows, const uint8_t *order,
                                   int count) {
    for (int lane = 0; lane < count; lane++)
        for (int k = 0; k < 16; k++)
            blocks[16 * order[lane] + k] = rows[k * count + lane];
}

#endif
