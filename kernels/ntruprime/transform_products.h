/* The ring products of a multiplier that transforms one operand ahead. The including file defines
 * TRANSFORM_LENGTH and the static functions `transform`, `transform_small` and `multiply`. */
#ifndef RB_PRIME_TRANSFORM_PRODUCTS_H
#define RB_PRIME_TRANSFORM_PRODUCTS_H

#include "ntruprime/arithmetic.h"

#define CACHE_ALIGNED __attribute__((aligned(64)))

void ring_mul(int16_t *c, const int16_t *a, const int16_t *b) {
    CACHE_ALIGNED int16_t spectrum[TRANSFORM_LENGTH];
    transform(spectrum, b);
    multiply(c, a, spectrum);
}

void ring_mul_small(int16_t *c, const int16_t *a, const int8_t *s) {
    CACHE_ALIGNED int16_t spectrum[TRANSFORM_LENGTH];
    transform_small(spectrum, s);
    multiply(c, a, spectrum);
}

#if PRIME_LPR
void ring_mul_small_pair(int16_t *c, const int16_t *a, int16_t *d, const int16_t *b,
                         const int8_t *s) {
    CACHE_ALIGNED int16_t spectrum[TRANSFORM_LENGTH];
    transform_small(spectrum, s);
    multiply(c, a, spectrum);
    multiply(d, b, spectrum);
}
#endif

#endif
