/* FIPS 197, in counter mode. */
#ifndef RB_AES256_H
#define RB_AES256_H

#include "namespace.h"
#include <stddef.h>
#include <stdint.h>

/* The first `length` bytes of AES(0), AES(1), ..., each counter a big-endian block. It takes
 * constant time. */
#define aes256_stream RB_NAME(aes256_stream)
void aes256_stream(uint8_t *out, size_t length, const uint8_t key[32]);

enum { AES_BLOCK_BYTES = 16, AES_MAX_PUBLIC_BLOCKS = 256 };

/* The same stream in 1 to AES_MAX_PUBLIC_BLOCKS whole blocks, for a key that is PUBLIC: its
 * look-ups reveal the key. Only an impl that defines AES_PUBLIC_TABLE has it. */
#define aes256_public_blocks RB_NAME(aes256_public_blocks)
void aes256_public_blocks(uint32_t *out, size_t blocks, const uint8_t key[32]);

#endif
