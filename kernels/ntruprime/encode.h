/* Polynomials as bytes. Arrays follow ring.h, and a decoder accepts every string. */
#ifndef RB_PRIME_ENCODE_H
#define RB_PRIME_ENCODE_H

#include "prime_constants.h"
#include "ring.h"

#define PRIME_SMALL_BYTES ((RING_N + 3) / 4)

/* Centred coefficients, in PRIME_FULL_BYTES. */
#define encode_full RB_NAME(encode_full)
void encode_full(uint8_t *bytes, const int16_t *a);

#define decode_full RB_NAME(decode_full)
void decode_full(int16_t *a, const uint8_t *bytes);

/* Centred coefficients, each rounded here to the nearest multiple of 3, in PRIME_ROUNDED_BYTES. */
#define encode_rounded RB_NAME(encode_rounded)
void encode_rounded(uint8_t *bytes, const int16_t *a);

#define decode_rounded RB_NAME(decode_rounded)
void decode_rounded(int16_t *a, const uint8_t *bytes);

/* Ternary coefficients, in PRIME_SMALL_BYTES. */
#define encode_small RB_NAME(encode_small)
void encode_small(uint8_t *bytes, const int8_t *s);

#define decode_small RB_NAME(decode_small)
void decode_small(int8_t *s, const uint8_t *bytes);

#endif
