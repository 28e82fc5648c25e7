/* Inner products a term at a time, straight from packed polynomials, for the KEM that keeps no
 * matrix. A sum takes at most SABER_RANK terms. No two arguments overlap. */
#ifndef RB_SABER_STREAMED_H
#define RB_SABER_STREAMED_H

#include "namespace.h"
#include "saber/sizes.h"
#include <stdint.h>

typedef struct {
    int32_t words[RING_N];
} spectrum;

/* |s_i| <= RING_SMALL_MAX. */
#define saber_transform RB_NAME(saber_transform)
void saber_transform(spectrum *secret, const int8_t *s);

/* sum = a * secret, or sum += a * secret, where a is packed modulo q or p at any address. */
typedef void saber_term(spectrum *sum, const uint8_t *a, const spectrum *secret);

#define saber_first_term_q RB_NAME(saber_first_term_q)
#define saber_next_term_q RB_NAME(saber_next_term_q)
#define saber_first_term_p RB_NAME(saber_first_term_p)
#define saber_next_term_p RB_NAME(saber_next_term_p)
saber_term saber_first_term_q, saber_next_term_q, saber_first_term_p, saber_next_term_p;

/* The sum's coefficients, in [0, q). The sum is used up. */
#define saber_finish RB_NAME(saber_finish)
void saber_finish(int16_t *c, spectrum *sum);

#endif
