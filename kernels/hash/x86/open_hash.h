/* A SHA3-256 whose last blocks are still to be absorbed, so that common/api.c can wipe the stack
 * meanwhile. Keccak leaves the vector stores idle. */
#ifndef RB_OPEN_HASH_H
#define RB_OPEN_HASH_H

#include "hash/sha3.h"

enum { RATE_LANES = SHA3_256_RATE / 8, MOST_OPEN_BLOCKS = 3 };

typedef struct {
    uint64_t state[2 * 25]; /* and room for its copy */
    uint64_t blocks[MOST_OPEN_BLOCKS][RATE_LANES];
    int count; /* of the blocks, which are padded */
} open_hash;

/* Writes the digest, and zeroes `length` bytes, aligned to 32, as `wipe` does. Returns 0. */
#define close_hash RB_NAME(close_hash)
int close_hash(uint8_t digest[32], open_hash *hash, void *memory, size_t length);

#endif
