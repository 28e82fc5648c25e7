/* Padding, over whichever sha512_blocks the impl links. */
#include "hash/sha512.h"
#include "bytes.h"
#include "hash/sha512_constants.h"
#include <string.h>

enum { LENGTH_FIELD_BYTES = 16 };

void sha512(uint8_t out[64], const uint8_t *in, size_t length) {
    uint64_t state[8];
    memcpy(state, SHA512_START, sizeof state);
    const size_t rest = length % SHA512_BLOCK_BYTES;
    const size_t last_blocks = rest < SHA512_BLOCK_BYTES - LENGTH_FIELD_BYTES ? 1 : 2;
    uint8_t last[2 * SHA512_BLOCK_BYTES] = {0};
    memcpy(last, in + length - rest, rest);
    last[rest] = 0x80;
    store_le64(last + last_blocks * SHA512_BLOCK_BYTES - 8,
               __builtin_bswap64(UINT64_C(8) * length));

    if (length >= SHA512_BLOCK_BYTES)
        sha512_blocks(state, in, length / SHA512_BLOCK_BYTES);
    sha512_blocks(state, last, last_blocks);
    for (int i = 0; i < 8; i++)
        store_le64(out + 8 * i, __builtin_bswap64(state[i]));
}
