/* Kronecker+ with t = FERMAT_POINTS. Modulo 2^b + 1 with b = l n / t, the number 2^(l / t) is a
 * root of x^n + 1, and so is its product with each t-th root of unity. The t values at those
 * roots are the NTT of the polynomial's t interleaved parts, each weighted by its power of x. */
#include "transform/fermat/fermat.h"

_Static_assert(FERMAT_LIMBS *FERMAT_POINTS == RING_N, "a limb holds one coefficient");
_Static_assert(LIMB_BITS % FERMAT_POINTS == 0, "x must map to a power of two");

enum { X_EXPONENT = LIMB_BITS / FERMAT_POINTS };

void fermat_substitute(spectrum *out, const int16_t *a) {
    for (unsigned i = 0; i < FERMAT_POINTS; i++)
        pack_limbs(out->point[i].limbs, a + i, FERMAT_LIMBS, FERMAT_POINTS, i * X_EXPONENT);
}

void transform_back(int16_t *c, spectrum *sum) {
    fermat_backward(sum);
    for (unsigned i = 0; i < FERMAT_POINTS; i++) {
        residue *part = &sum->point[i];
        fermat_shift(part, part, 2 * FERMAT_BITS - FERMAT_LOG_POINTS - i * X_EXPONENT);
        unpack_limbs(c + i, part->limbs, FERMAT_LIMBS, FERMAT_POINTS);
    }
}
