/* What lies between the transforms: products of blocks of four coefficients, which a row adds up in
 * 32 bits, and the way from two residues to a coefficient. */
#ifndef RB_SABER_X86_BLOCKS_H
#define RB_SABER_X86_BLOCKS_H

#include "saber/products.h"
#include "saber/x86/residues.h"

enum { VECTORS = 2 * PAIRS };

typedef struct {
    vec vector[VECTORS];
} polynomial;

INLINE void lay_out_blocks(diagonals *out, const vec blocks[2], const factor *scaled_root) {
    const vec low = multiply(blocks[0], &SCALE), high = multiply(blocks[1], &SCALE);
    const vec wrapped_low = multiply(blocks[0], scaled_root);
    const vec wrapped_high = multiply(blocks[1], scaled_root);
    out->entry[0] = even_and_odd(wrapped_high, wrapped_low);
    out->entry[1] = swap_16(wrapped_high);
    out->entry[2] = even_and_odd(low, wrapped_high);
    out->entry[3] = swap_16(low);
    out->entry[4] = even_and_odd(high, low);
    out->entry[5] = swap_16(high);
}

INLINE void lay_out(saber_prepared *prepared, const polynomial values[SABER_RANK]) {
#pragma GCC unroll 1
    for (int i = 0; i < PAIRS; i++)
        for (int j = 0; j < SABER_RANK; j++)
            lay_out_blocks(&prepared->secret[i][j], values[j].vector + 2 * i,
                           &SCALED_BLOCK_ROOTS[i]);
}

/* Two vectors of 32-bit sums, over 2^16, in the even and the odd 16-bit lanes. */
INLINE vec narrow(vec even, vec odd) {
    const vec low = lower_halves(even, odd);
    const vec high = upper_halves(even, odd);
    const vec multiple = V(mullo_epi16)(low, (vec)PRIME_INVERSE);
    return reduce(V(sub_epi16)(high, V(mulhi_epi16)(multiple, (vec)PRIME)));
}

/* `out` may be the first of `a`. */
INLINE void multiply_blocks(polynomial *out, const polynomial a[SABER_RANK],
                            const saber_prepared *prepared) {
#pragma GCC unroll 1
    for (int i = 0; i < PAIRS; i++) {
        vec sums[4];
        foreach (j, SABER_RANK)
            foreach (half, 2)
                foreach (k, 4) {
                    const vec x = a[j].vector[2 * i + half],
                              s = prepared->secret[i][j].entry[k + 2 - 2 * half];
                    sums[k] = j + half ? add_products(sums[k], x, s) : V(madd_epi16)(x, s);
                }
        out->vector[2 * i] = narrow(sums[0], sums[1]);
        out->vector[2 * i + 1] = narrow(sums[2], sums[3]);
    }
}

/* A coefficient is its first residue plus a multiple of the first prime. */
INLINE vec recombine(vec first, vec second) {
    const vec quotient =
        multiply_modulo(V(sub_epi16)(second, first), &FIRST_PRIME_INVERSE, SECOND_PRIME);
    return V(add_epi16)(first, V(mullo_epi16)(quotient, (vec)FIRST_PRIME)) &
           V(set1_epi16)(RING_Q - 1);
}

#endif
