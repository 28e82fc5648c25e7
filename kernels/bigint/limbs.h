/* The operations of bigint.h, limb by limb. */
#ifndef RB_BIGINT_LIMBS_H
#define RB_BIGINT_LIMBS_H

#include "bigint/bigint.h"

/* a + b, or a - b = a + ~b + 1 if `negate` is all ones. */
static inline void limbs_add(limb *out, const limb *a, const limb *b, size_t count, limb negate) {
    uint64_t carry = negate & 1;
    for (size_t i = 0; i < count; i++, carry >>= LIMB_BITS) {
        carry += (uint64_t)a[i] + (limb)(b[i] ^ negate);
        out[i] = (limb)carry;
    }
}

static inline void limbs_multiply(limb *out, const limb *a, const limb *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t factor = a[i];
        uint64_t carry = 0;
        for (size_t j = 0; j < count; j++, carry >>= LIMB_BITS) {
            carry += factor * b[j] + out[i + j];
            out[i + j] = (limb)carry;
        }
        out[i + count] = (limb)carry;
    }
}

#endif
