#include "hash/sha512.h"
#include "hash/sha512_constants.h"

#define sha512_block RB_NAME(sha512_block)
void sha512_block(uint64_t state[8], const uint8_t *in, const uint64_t round_constants[80]);

void sha512_blocks(uint64_t state[8], const uint8_t *in, size_t count) {
    for (; count; count--, in += SHA512_BLOCK_BYTES)
        sha512_block(state, in, SHA512_ROUND);
}
