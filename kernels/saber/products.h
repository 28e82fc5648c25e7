/* The slot `products`: inner products with a secret vector that is transformed once.
 *
 * A back end defines the type `saber_prepared` in a saber_prepared.h of its own, which it generates
 * or puts on the include path. Vectors are SABER_RANK polynomials back to back. Arrays are aligned
 * to 32 bytes and do not overlap. */
#ifndef RB_SABER_PRODUCTS_H
#define RB_SABER_PRODUCTS_H

#include "namespace.h"
#include "saber/sizes.h"
#include "saber_prepared.h"
#include <stdint.h>

/* |s_i| <= RING_SMALL_MAX. */
#define saber_prepare RB_NAME(saber_prepare)
void saber_prepare(saber_prepared *prepared, const int8_t *s);

/* c = sum over j of a[j] * s[j], with a and c in [0, q). Products modulo p use it too. */
#define saber_dot RB_NAME(saber_dot)
void saber_dot(int16_t *c, const int16_t *a, const saber_prepared *prepared);

#endif
