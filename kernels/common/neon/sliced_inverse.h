/* Inversion by the generated division steps of Bernstein and Yang, "Fast constant-time gcd
 * computation and modular inversion". Include one sliced_steps_*.h first.
 *
 * Coefficient i lies in vector i mod SLICED_VECTORS. With k = i / SLICED_VECTORS, it is bit
 * 7 - k / 16 of byte k mod 16. Plane 0 says which coefficients are not zero, plane 1 which of those
 * are negative. */
#ifndef RB_NEON_SLICED_INVERSE_H
#define RB_NEON_SLICED_INVERSE_H

#include "constant_time.h"
#include "ring.h"
#include <string.h>

enum { SLICED_BYTES = 16 * SLICED_VECTORS, SLICED_LENGTH = 8 * SLICED_BYTES };

typedef struct {
    RB_ALIGNED uint8_t vectors[SLICED_VECTORS][2][SLICED_PLANES][16];
} sliced_pair;

typedef void sliced_steps(uint8_t *remainders, uint8_t *cofactors, int16_t *delta_less_one);

static inline void slice(sliced_pair *pair, int side, const int8_t digits[SLICED_LENGTH]) {
    for (int plane = 0; plane < SLICED_PLANES; plane++) {
        uint8_t packed[SLICED_BYTES];
        for (int i = 0; i < SLICED_BYTES; i++) {
            uint8_t byte = 0;
            for (int bit = 0; bit < 8; bit++)
                byte = (uint8_t)(2 * byte + (digits[bit * SLICED_BYTES + i] >> plane & 1));
            packed[i] = byte;
        }
        for (int byte = 0; byte < 16; byte++)
            for (int vector = 0; vector < SLICED_VECTORS; vector++)
                pair->vectors[vector][side][plane][byte] = packed[byte * SLICED_VECTORS + vector];
    }
}

/* The first polynomial of the pair, negated where `negate` is set. */
static inline void unslice(int8_t digits[SLICED_LENGTH], const sliced_pair *pair, uint8_t negate) {
    uint8_t packed[2][SLICED_BYTES] = {{0}};
    for (int plane = 0; plane < SLICED_PLANES; plane++)
        for (int byte = 0; byte < 16; byte++)
            for (int vector = 0; vector < SLICED_VECTORS; vector++)
                packed[plane][byte * SLICED_VECTORS + vector] =
                    pair->vectors[vector][0][plane][byte];
    for (int i = 0; i < SLICED_BYTES; i++) {
        const uint8_t nonzero = packed[0][i], negative = nonzero & (packed[1][i] ^ negate);
        for (int bit = 0; bit < 8; bit++)
            digits[(7 - bit) * SLICED_BYTES + i] =
                (int8_t)((nonzero >> bit & 1) - 2 * (negative >> bit & 1));
    }
}

/* out = 1 / a, both of SLICED_DEGREE digits in {-1, 0, 1}; they may be the same array. `work` comes
 * in as the modulus reversed, zero past its degree. Returns 0, or -1 if there is no inverse. */
static inline int sliced_inverse(int8_t *out, const int8_t *a, int8_t work[SLICED_LENGTH],
                                 sliced_steps *steps) {
    sliced_pair remainders, cofactors = {{{{{0}}}}};
    int16_t delta_less_one[8] = {0};
    slice(&remainders, 0, work);
    for (int i = 0; i < SLICED_DEGREE; i++)
        work[i] = a[SLICED_DEGREE - 1 - i];
    work[SLICED_DEGREE] = 0;
    slice(&remainders, 1, work);
    cofactors.vectors[0][1][0][0] = 0x80;

    steps((uint8_t *)&remainders, (uint8_t *)&cofactors, delta_less_one);

    const int8_t gcd_sign = (int8_t)remainders.vectors[0][0][SLICED_PLANES - 1][0];
    unslice(work, &cofactors, SLICED_PLANES == 2 ? (uint8_t)ct_negative_mask(gcd_sign) : 0);
    for (int i = 0; i < SLICED_DEGREE; i++)
        out[i] = work[SLICED_DEGREE - 1 - i];
    memset(out + SLICED_DEGREE, 0, RING_PADDED - SLICED_DEGREE);
    return (int)ct_nonzero_mask((uint32_t)(delta_less_one[0] + 1));
}

#endif
