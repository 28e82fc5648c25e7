/* FIPS 180-4. */
#ifndef RB_SHA512_H
#define RB_SHA512_H

#include "namespace.h"
#include <stddef.h>
#include <stdint.h>

enum { SHA512_BLOCK_BYTES = 128 };

/* The compression function over count >= 1 blocks: the part that an instruction set replaces. */
#define sha512_blocks RB_NAME(sha512_blocks)
void sha512_blocks(uint64_t state[8], const uint8_t *in, size_t count);

#define sha512 RB_NAME(sha512)
void sha512(uint8_t out[64], const uint8_t *in, size_t length);

#endif
