/* Comparison and selection without a branch. A mask is all zeros or all ones. */
#ifndef RB_CONSTANT_TIME_H
#define RB_CONSTANT_TIME_H

#include <stddef.h>
#include <stdint.h>

/* Hides a value from the optimiser, which would turn a known mask back into a branch. */
static inline uint32_t ct_opaque(uint32_t x) {
    __asm__("" : "+r"(x));
    return x;
}

static inline uint32_t ct_negative_mask(int32_t x) {
    return ct_opaque(0u - (ct_opaque((uint32_t)x) >> 31));
}

static inline uint32_t ct_nonzero_mask(uint32_t x) {
    return ct_negative_mask((int32_t)(x | (0u - x)));
}

static inline uint32_t ct_differ_mask(const uint8_t *a, const uint8_t *b, size_t length) {
    uint8_t difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= a[i] ^ b[i];
    return ct_nonzero_mask(difference);
}

/* Copies `from` over `to` where the mask is set. */
static inline void ct_copy_if(uint8_t *to, const uint8_t *from, size_t length, uint32_t mask) {
    for (size_t i = 0; i < length; i++)
        to[i] ^= (uint8_t)mask & (to[i] ^ from[i]);
}

#endif
