/* Arithmetic and the cyclic NTT modulo 2^b + 1, where the roots of unity are powers of two. */
#ifndef RB_FERMAT_H
#define RB_FERMAT_H

#include "transform/transform.h"

/* Each method supplies this and transform_back: the inputs of the NTT for a polynomial with
 * coefficients below 2^13 in size. They are below 2^(b + 13) in size. */
#define fermat_substitute RB_NAME(fermat_substitute)
void fermat_substitute(spectrum *out, const int16_t *a);

/* The inverse NTT, times FERMAT_POINTS. */
#define fermat_backward RB_NAME(fermat_backward)
void fermat_backward(spectrum *values);

/* out = x * 2^exponent for 0 <= exponent <= 2b, with |out| <= 2^b + |x|. `out` may be x. */
#define fermat_shift RB_NAME(fermat_shift)
void fermat_shift(residue *out, const residue *x, unsigned exponent);

/* The sum of a[j * stride] * 2^(j * LIMB_BITS + shift) over j < count, as count + 1 limbs, for
 * shift < LIMB_BITS. */
static inline void pack_limbs(limb *out, const int16_t *a, int count, int stride, unsigned shift) {
    const int64_t weight = (int64_t)(UINT32_C(1) << shift);
    int64_t carry = 0;
#pragma GCC unroll 4
    for (int j = 0; j < count; j++, carry >>= LIMB_BITS) {
        carry += a[j * stride] * weight;
        out[j] = (limb)carry;
    }
    out[count] = (limb)carry;
}

/* Digit j of the count + 1 limbs x, balanced and reduced modulo 2^(count * LIMB_BITS) + 1. If x
 * stands for a polynomial whose coefficients are, with x's top limb, well inside a signed limb,
 * these are its coefficients. */
static inline int64_t balanced_digit(const limb *x, int count, int j) {
    const int64_t digit = (signed_limb)x[j];
    if (j > 0)
        return digit + (x[j - 1] >> (LIMB_BITS - 1));
    return digit - (x[count - 1] >> (LIMB_BITS - 1)) - (signed_limb)x[count];
}

/* Undoes pack_limbs, modulo q. */
static inline void unpack_limbs(int16_t *c, const limb *x, int count, int stride) {
#pragma GCC unroll 4
    for (int j = 0; j < count; j++)
        c[j * stride] = (int16_t)(balanced_digit(x, count, j) & (RING_Q - 1));
}

#endif
