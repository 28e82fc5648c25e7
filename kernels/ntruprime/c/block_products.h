/* Schoolbook products modulo x^BLOCK - root, for a transform.h that defines `block_roots` in
 * Montgomery form and has checked that the sums fit. */
#ifndef RB_PRIME_BLOCK_PRODUCTS_H
#define RB_PRIME_BLOCK_PRODUCTS_H

#include "ntruprime/field.h"

/* a = ab / R. */
static void multiply_blocks(int16_t *a, const int16_t *b) {
    for (int block = 0; block < TRANSFORM_LENGTH / BLOCK; block++, a += BLOCK, b += BLOCK) {
        int16_t window[2 * BLOCK];
        for (int i = 0; i < BLOCK; i++) {
            window[i] = field_montgomery(a[i], block_roots[block]);
            window[BLOCK + i] = a[i];
        }
        for (int k = 0; k < BLOCK; k++) {
            int32_t sum = 0;
            for (int j = 0; j < BLOCK; j++)
                sum += b[j] * window[BLOCK + k - j];
            a[k] = field_divide_by_r(sum);
        }
    }
}

#endif
