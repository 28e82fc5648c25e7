/* Multiplication by a transform: evaluate both operands, multiply the values, interpolate.
 *
 * A method's spectrum.h defines the type `spectrum` and TRANSFORM_DIGIT_BITS. The result is exact
 * for one product whose multiplier has signed coefficients of that many bits, and for a sum of
 * SABER_RANK products with secrets. */
#ifndef RB_TRANSFORM_H
#define RB_TRANSFORM_H

#include "namespace.h"
#include "spectrum.h"
#include <stdbool.h>
#include <stdint.h>

/* `a` lies in [0, q). */
#define transform_operand RB_NAME(transform_operand)
void transform_operand(spectrum *out, const int16_t *a);

#define transform_multiplier RB_NAME(transform_multiplier)
void transform_multiplier(spectrum *out, const int8_t *s);

/* sum = operand * multiplier, plus its old value if `accumulate`. */
#define spectrum_multiply RB_NAME(spectrum_multiply)
void spectrum_multiply(spectrum *sum, const spectrum *operand, const spectrum *multiplier,
                       bool accumulate);

/* Writes RING_N coefficients in [0, q), and uses `sum` as scratch. */
#define transform_back RB_NAME(transform_back)
void transform_back(int16_t *c, spectrum *sum);

#endif
