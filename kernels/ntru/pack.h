/* NTRU's byte encodings, of coefficients 0 to n - 2. Unpacking zeroes all the others. Byte strings
 * have no alignment and no slack. poly.h describes the polynomials. */
#ifndef RB_NTRU_PACK_H
#define RB_NTRU_PACK_H

#include "namespace.h"
#include "ntru/sizes.h"
#include <stdint.h>

/* Slot `pack_big`: NTRU_LOG_Q bits each. Padding bits are written as zero and never read. */
#define pack_big RB_NAME(pack_big)
void pack_big(uint8_t out[NTRU_BIG_BYTES], const int16_t *a);

#define unpack_big RB_NAME(unpack_big)
void unpack_big(int16_t *a, const uint8_t in[NTRU_BIG_BYTES]);

/* Slot `pack_ternary`: five base-3 digits to a byte, the digit 2 standing for -1. */
#define pack_ternary RB_NAME(pack_ternary)
void pack_ternary(uint8_t out[NTRU_TERNARY_BYTES], const int8_t *t);

#define unpack_ternary RB_NAME(unpack_ternary)
void unpack_ternary(int8_t *t, const uint8_t in[NTRU_TERNARY_BYTES]);

#endif
