/* Ring operations beyond ring.h, under the same conventions. */
#ifndef RB_PRIME_ARITHMETIC_H
#define RB_PRIME_ARITHMETIC_H

#include "ring.h"

/* NTRU LPRime hides one message bit in each of the first coefficients of a product. */
#define PRIME_MESSAGE_BITS 256

/* c = as and d = bs for a ternary s, which is transformed once. Only the first PRIME_MESSAGE_BITS
 * coefficients of d need be right. */
#define ring_mul_small_pair RB_NAME(ring_mul_small_pair)
void ring_mul_small_pair(int16_t *c, const int16_t *a, int16_t *d, const int16_t *b,
                         const int8_t *s);

/* c = ab modulo 3, all ternary. */
#define ring_mul_3 RB_NAME(ring_mul_3)
void ring_mul_3(int8_t *c, const int8_t *a, const int8_t *b);

/* out = 1 / (3a) for any non-zero a. */
#define ring_invert_triple RB_NAME(ring_invert_triple)
void ring_invert_triple(int16_t *out, const int16_t *a);

static inline void ring_widen(int16_t *restrict wide, const int8_t *restrict small) {
    for (int i = 0; i < RING_PADDED; i++)
        wide[i] = small[i];
}

#endif
