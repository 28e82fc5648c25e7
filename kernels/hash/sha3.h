/* FIPS 202. */
#ifndef RB_SHA3_H
#define RB_SHA3_H

#include "namespace.h"
#include <stddef.h>
#include <stdint.h>

/* Bytes per block, and the bits that follow a message. */
enum { SHAKE128_RATE = 168, SHA3_256_RATE = 136, SHA3_512_RATE = 72 };
enum { SHA3_DOMAIN = 0x06, SHAKE_DOMAIN = 0x1f };

#define keccak_permute RB_NAME(keccak_permute)
void keccak_permute(uint64_t state[25]);

/* On x86, two states at the cost of one. They may be the same one. */
#define keccak_permute_pair RB_NAME(keccak_permute_pair)
void keccak_permute_pair(uint64_t *first, uint64_t *second);

#define sha3_256 RB_NAME(sha3_256)
void sha3_256(uint8_t out[32], const uint8_t *in, size_t length);

#define sha3_512 RB_NAME(sha3_512)
void sha3_512(uint8_t out[64], const uint8_t *in, size_t length);

#define shake128 RB_NAME(shake128)
void shake128(uint8_t *out, size_t out_length, const uint8_t *in, size_t length);

#endif
