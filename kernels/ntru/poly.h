/* Coefficient-wise work on NTRU's polynomials.
 *
 * All are 32-byte-aligned arrays of RING_PADDED entries, zero past RING_N. A *big* one is int16_t
 * in [0, q). A *ternary* one is int8_t in {-1, 0, 1}, with coefficient n - 1 zero. Phi is
 * 1 + x + ... + x^(n-1). An output overlaps no input. */
#ifndef RB_NTRU_POLY_H
#define RB_NTRU_POLY_H

#include "debug.h"
#include "ntru/sizes.h"
#include "ring.h"

/* x mod 3 in {0, 1, 2} for x < 2^15 - 1. 21846 / 2^16 exceeds 1/3 by 2 / (3 * 2^16), so the
 * quotient is less than 1/3 too large before it is floored. */
static inline uint16_t mod3(uint16_t x) {
    ASSERT_WITHIN((int16_t)x, 0, INT16_MAX - 1);
    const uint16_t third = (1 << 16) / 3 + 1;
    return (uint16_t)(x - 3 * (uint16_t)(((uint32_t)x * third) >> 16));
}

/* x mod 3 in {-1, 0, 1} for |x| < 2^13. */
static inline int8_t centred_mod3(int16_t x) {
    ASSERT_SIZE(x, (1 << 13) - 1);
    return (int8_t)(mod3((uint16_t)(x + 3 * (1 << 12) + 1)) - 1);
}

/* Slot `poly`. */

#define poly_from_ternary RB_NAME(poly_from_ternary)
void poly_from_ternary(int16_t *out, const int8_t *t);

/* a modulo Phi, so that coefficient n - 1 is zero. */
#define poly_reduce_phi RB_NAME(poly_reduce_phi)
void poly_reduce_phi(int16_t *a);

/* Replaces coefficient n - 1, which is zero, by the value that makes a(1) = 0. */
#define poly_balance RB_NAME(poly_balance)
void poly_balance(int16_t *a);

/* 3a for HPS and 3(x - 1)a for HRSS: the factor between g and G. */
#define poly_scale RB_NAME(poly_scale)
void poly_scale(int16_t *out, const int16_t *a);

/* Reads a as ternary. Returns zero exactly when every coefficient is 0, 1 or q - 1. */
#define poly_narrow RB_NAME(poly_narrow)
uint32_t poly_narrow(int8_t *out, const int16_t *a);

#if !NTRU_HRSS
/* Zero exactly when t has NTRU_WEIGHT / 2 coefficients of each sign. */
#define poly_weight_error RB_NAME(poly_weight_error)
uint32_t poly_weight_error(const int8_t *t);
#endif

/* a += sign * Lift(m), for a sign of 1 or -1. */
#define poly_add_lift RB_NAME(poly_add_lift)
void poly_add_lift(int16_t *a, const int8_t *m, int16_t sign);

/* Slot `mod_3`: centres a modulo q, then reduces it modulo 3 and Phi. */
#define poly_to_ternary RB_NAME(poly_to_ternary)
void poly_to_ternary(int8_t *out, const int16_t *a);

/* Slot `lift`, for HRSS: the ternary m / (x - 1) modulo 3 and Phi. */
#define poly_divide_x_minus_1 RB_NAME(poly_divide_x_minus_1)
void poly_divide_x_minus_1(int8_t *out, const int8_t *m);

/* Slot `mul_3`: the ternary a * b modulo 3 and Phi. */
#define poly_mul_3 RB_NAME(poly_mul_3)
void poly_mul_3(int8_t *out, const int8_t *a, const int8_t *b);

/* Slot `mul_low`: a big polynomial that agrees with a * b in its NTRU_LOW_BITS lowest bits. */
#define NTRU_LOW_BITS 7
#define poly_mul_low RB_NAME(poly_mul_low)
void poly_mul_low(int16_t *out, const int16_t *a, const int16_t *b);

/* Slot `invert_2`: an inverse of the big a modulo 2 and Phi, with coefficients 0 and 1. */
#define poly_invert_2 RB_NAME(poly_invert_2)
void poly_invert_2(int16_t *out, const int16_t *a);

#ifdef NTRU_HAS_MUL_2
/* The same slot, where this costs far less than poly_mul_low: a * b modulo 2, as 0 and 1. */
#define poly_mul_2 RB_NAME(poly_mul_2)
void poly_mul_2(int16_t *out, const int16_t *a, const int16_t *b);
#endif

#endif
