/* Single polynomials to and from bytes. Polynomials are aligned to 32 bytes. Byte strings may lie
 * anywhere, and nothing past their ends is read or written. */
#ifndef RB_SABER_CODEC_H
#define RB_SABER_CODEC_H

#include "namespace.h"
#include "saber/sizes.h"
#include <stdint.h>

/* The slot `unpack`. Results lie in [0, q) and [0, p). */

#define saber_unpack_q RB_NAME(saber_unpack_q)
void saber_unpack_q(int16_t *a, const uint8_t *in);

#define saber_unpack_p RB_NAME(saber_unpack_p)
void saber_unpack_p(int16_t *b, const uint8_t *in);

/* The slot `pack`. Any 16-bit input is taken modulo q. */

#define saber_pack_q RB_NAME(saber_pack_q)
void saber_pack_q(uint8_t *out, const int16_t *a);

/* Packs ((a + h1) mod q) >> 3. */
#define saber_pack_rounded RB_NAME(saber_pack_rounded)
void saber_pack_rounded(uint8_t *out, const int16_t *a);

/* The slot `message`. Any 16-bit v is taken modulo p. */

/* Packs c = ((v + h1 - 2^9 message) mod p) >> (10 - t). */
#define saber_hide_message RB_NAME(saber_hide_message)
void saber_hide_message(uint8_t *c, const int16_t *v, const uint8_t *message);

/* message = ((v + h2 - 2^(10 - t) c) mod p) >> 9. */
#define saber_reveal_message RB_NAME(saber_reveal_message)
void saber_reveal_message(uint8_t *message, const int16_t *v, const uint8_t *c);

/* The slot `sample`: centred binomial coefficients from SABER_POLY_COIN_BYTES bytes. */

#define saber_sample RB_NAME(saber_sample)
void saber_sample(int8_t *s, const uint8_t *coins);

#endif
