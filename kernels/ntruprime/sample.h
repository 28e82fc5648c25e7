/* Polynomials from RING_N random 32-bit words. Outputs follow ring.h. */
#ifndef RB_PRIME_SAMPLE_H
#define RB_PRIME_SAMPLE_H

#include "bytes.h" /* bytes are read as words in place, so it must be little-endian */
#include "ring.h"

#define SAMPLE_BYTES (4 * RING_N)

/* The length of a `words` array, which is 32-byte aligned: the sort wants the spare room. */
#define SAMPLE_ROOM ((RING_N + 31) / 32 * 32)

/* A word is 2^15 (R + 1) more than its halves say once they are read as signed. */
#define UNIFORM_OFFSET ((int16_t)(0x80008000u % RING_Q) - (RING_Q - 1) / 2)

/* Ternary, at any weight. */
#define sample_small RB_NAME(sample_small)
void sample_small(int8_t *s, const uint32_t *words);

/* Ternary, of weight PRIME_WEIGHT. Overwrites the words. */
#define sample_short RB_NAME(sample_short)
void sample_short(int8_t *s, uint32_t *words);

/* Each word modulo q, less (q - 1) / 2. */
#define sample_uniform RB_NAME(sample_uniform)
void sample_uniform(int16_t *a, const uint32_t *words);

#endif
