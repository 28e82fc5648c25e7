/* Kronecker, then Schönhage-Strassen: the integers modulo 2^(l n) + 1 are cut into t pieces, and a
 * negacyclic NTT modulo 2^b + 1 finds the convolution of the pieces exactly. */
#include "transform/fermat/fermat.h"

enum { PIECE_LIMBS = RING_N / FERMAT_POINTS, WEIGHT_EXPONENT = FERMAT_BITS / FERMAT_POINTS };

_Static_assert(FERMAT_LIMBS > 2 * PIECE_LIMBS, "a sum of products of pieces must fit");
_Static_assert(FERMAT_BITS % FERMAT_POINTS == 0, "the weights must be powers of two");

/* The last piece keeps the integer's sign. */
void fermat_substitute(spectrum *out, const int16_t *a) {
    limb whole[RING_N + 1];
    pack_limbs(whole, a, RING_N, 1, 0);
    for (unsigned i = 0; i < FERMAT_POINTS; i++) {
        residue *piece = &out->point[i];
        const limb sign = i == FERMAT_POINTS - 1 ? whole[RING_N] : 0;
        for (unsigned j = 0; j < RESIDUE_LIMBS; j++)
            piece->limbs[j] = j < PIECE_LIMBS ? whole[i * PIECE_LIMBS + j] : sign;
        fermat_shift(piece, piece, i * WEIGHT_EXPONENT);
    }
}

void transform_back(int16_t *c, spectrum *sum) {
    int64_t columns[RING_N + FERMAT_LIMBS] = {0};
    fermat_backward(sum);
    for (int i = 0; i < FERMAT_POINTS; i++) {
        residue *piece = &sum->point[i];
        fermat_shift(piece, piece, 2 * FERMAT_BITS - FERMAT_LOG_POINTS - i * WEIGHT_EXPONENT);
        for (int j = 0; j < FERMAT_LIMBS; j++)
            columns[i * PIECE_LIMBS + j] += balanced_digit(piece->limbs, FERMAT_LIMBS, j);
    }

    limb whole[RING_N + 1];
    int64_t carry = 0;
    for (int j = 0; j < RING_N; j++, carry >>= LIMB_BITS) {
        carry += columns[j] - (j < FERMAT_LIMBS ? columns[RING_N + j] : 0);
        whole[j] = (limb)carry;
    }
    whole[RING_N] = (limb)carry;
    unpack_limbs(c, whole, RING_N, 1);
}
