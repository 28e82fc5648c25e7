/* Ring arithmetic on 32-byte-aligned arrays of RING_PADDED entries, zero past RING_N on the way
 * in and on the way out. Coefficients lie in [0, q) for a power of two and are centred for a
 * prime. An output overlaps no input. */
#ifndef RB_RING_H
#define RB_RING_H

#include "namespace.h"
#include "params.h"
#include <stdint.h>

#define ring_mul RB_NAME(ring_mul)
void ring_mul(int16_t *c, const int16_t *a, const int16_t *b);

/* |s_i| <= RING_SMALL_MAX, at any weight. */
#define ring_mul_small RB_NAME(ring_mul_small)
void ring_mul_small(int16_t *c, const int16_t *a, const int8_t *s);

#if defined(SABER_RANK)
/* c[i] = sum over j of a[i][j] * s[j], on polynomials that lie back to back. */
#define ring_matvec RB_NAME(ring_matvec)
void ring_matvec(int16_t *c, const int16_t *a, const int8_t *s);

/* c = sum over j of b[j] * s[j] modulo p = 2^10, with b and c in [0, p). */
#define ring_innerprod RB_NAME(ring_innerprod)
void ring_innerprod(int16_t *c, const int16_t *b, const int8_t *s);

#elif defined(NTRU_LOG_Q)
/* Inverses modulo (q, 1 + x + ... + x^(n-1)) and (3, the same). */
#define ring_invert_q RB_NAME(ring_invert_q)
void ring_invert_q(int16_t *out, const int16_t *a);

#define ring_invert_3 RB_NAME(ring_invert_3)
void ring_invert_3(int8_t *out, const int8_t *a);

#elif !PRIME_LPR
/* out = 1 / (3f) for a non-zero ternary f. */
#define ring_invert_q RB_NAME(ring_invert_q)
void ring_invert_q(int16_t *out, const int8_t *f);

/* out = 1 / g modulo 3. Returns 0, or -1 if g has no inverse; the answer is still a secret. */
#define ring_invert_3 RB_NAME(ring_invert_3)
int ring_invert_3(int8_t *out, const int8_t *g);
#endif

#endif
