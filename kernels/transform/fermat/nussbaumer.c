/* Nussbaumer over Kronecker. With y = x^t, a polynomial has t coefficients in Z[y] / (y^(n/t) + 1),
 * each packed at y = 2^l. Their product has 2t - 1, which an NTT of length 2t finds. */
#include "transform/fermat/fermat.h"
#include <string.h>

enum { PARTS = FERMAT_POINTS / 2 };

_Static_assert(FERMAT_LIMBS *PARTS == RING_N, "a limb holds one coefficient");
_Static_assert(FERMAT_LIMBS % PARTS == 0, "the root of unity must be a power of y");

void fermat_substitute(spectrum *out, const int16_t *a) {
    for (int i = 0; i < PARTS; i++)
        pack_limbs(out->point[i].limbs, a + i, FERMAT_LIMBS, PARTS, 0);
    memset(out->point + PARTS, 0, PARTS * sizeof(residue));
}

void transform_back(int16_t *c, spectrum *sum) {
    fermat_backward(sum);
    for (int i = 0; i < PARTS; i++) {
        residue *part = &sum->point[i], *wrapped = part + PARTS;
        fermat_shift(wrapped, wrapped, LIMB_BITS);
        bigint_add(part->limbs, part->limbs, wrapped->limbs, RESIDUE_LIMBS);
        fermat_shift(part, part, 2 * FERMAT_BITS - FERMAT_LOG_POINTS);
        unpack_limbs(c + i, part->limbs, FERMAT_LIMBS, PARTS);
    }
}
