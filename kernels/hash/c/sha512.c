#include "hash/sha512.h"
#include "bytes.h"
#include "hash/sha512_constants.h"
#include "hash/sha512_round.h"

/* Word i of the schedule, in a window of the 16 before it. */
static inline uint64_t next_word(const uint64_t w[16], unsigned i) {
    const uint64_t far = w[(i - 15) & 15], near = w[(i - 2) & 15];
    return w[i & 15] + w[(i - 7) & 15] + (rotate_right(far, 1) ^ rotate_right(far, 8) ^ far >> 7) +
           (rotate_right(near, 19) ^ rotate_right(near, 61) ^ near >> 6);
}

void sha512_blocks(uint64_t state[8], const uint8_t *in, size_t count) {
    for (; count; count--, in += SHA512_BLOCK_BYTES) {
        uint64_t v[8], w[16];
        for (int i = 0; i < 8; i++)
            v[i] = state[i];
#pragma GCC unroll 16
        for (unsigned i = 0; i < 16; i++) {
            w[i] = __builtin_bswap64(load_le64(in + 8 * i));
            sha512_round(v, i, w[i] + SHA512_ROUND[i]);
        }
        for (unsigned first = 16; first < 80; first += 16) {
#pragma GCC unroll 16
            for (unsigned i = 0; i < 16; i++) {
                w[i] = next_word(w, i);
                sha512_round(v, i, w[i] + SHA512_ROUND[first + i]);
            }
        }
        for (int i = 0; i < 8; i++)
            state[i] += v[i];
    }
}
