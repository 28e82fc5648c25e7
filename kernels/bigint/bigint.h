/* The slot `bigint`: what Kronecker substitution asks of a big-integer co-processor.
 * Numbers are `count` limbs, least significant first. Time depends on `count` alone. */
#ifndef RB_BIGINT_H
#define RB_BIGINT_H

#include "namespace.h"
#include "params.h"
#include <stddef.h>
#include <stdint.h>

/* A limb holds one coefficient. Only the paper's worked example is content with 8 bits. */
#ifdef BIGINT_BYTE_LIMBS
typedef uint8_t limb;
typedef int8_t signed_limb;
#else
typedef uint32_t limb;
typedef int32_t signed_limb;
#endif

enum { LIMB_BITS = 8 * sizeof(limb) };

/* Modulo 2^(LIMB_BITS * count), which suits two's complement. `out` may be an input. */
#define bigint_add RB_NAME(bigint_add)
void bigint_add(limb *out, const limb *a, const limb *b, size_t count);

#define bigint_subtract RB_NAME(bigint_subtract)
void bigint_subtract(limb *out, const limb *a, const limb *b, size_t count);

/* Unsigned. `out` has 2 * count limbs and overlaps no input. */
#define bigint_multiply RB_NAME(bigint_multiply)
void bigint_multiply(limb *out, const limb *a, const limb *b, size_t count);

#endif
