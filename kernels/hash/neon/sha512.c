/* The message schedule runs in Neon, two words at a time, beside the scalar rounds. */
#include "hash/sha512.h"
#include "hash/sha512_constants.h"
#include "hash/sha512_round.h"
#include <arm_neon.h>

#define ROTATE_RIGHT(x, bits) vsriq_n_u64((x) << (64 - (bits)), x, bits)

/* Words 2i and 2i + 1 of the schedule, in a window of the 16 before them. */
static inline uint64x2_t next_pair(const uint64x2_t w[8], unsigned i) {
    const uint8x16_t by_one_byte = {1, 2, 3, 4, 5, 6, 7, 0, 9, 10, 11, 12, 13, 14, 15, 8};
    const uint64x2_t far = vextq_u64(w[i], w[(i + 1) & 7], 1), near = w[(i + 7) & 7];
    const uint64x2_t far_turned = (uint64x2_t)vqtbl1q_u8((uint8x16_t)far, by_one_byte);
    return w[i] + vextq_u64(w[(i + 4) & 7], w[(i + 5) & 7], 1) +
           (ROTATE_RIGHT(far, 1) ^ far_turned ^ far >> 7) +
           (ROTATE_RIGHT(near, 19) ^ ROTATE_RIGHT(near, 61) ^ near >> 6);
}

void sha512_blocks(uint64_t state[8], const uint8_t *in, size_t count) {
    for (; count; count--, in += SHA512_BLOCK_BYTES) {
        uint64_t v[8], inputs[16];
        uint64x2_t w[8];
        for (unsigned i = 0; i < 8; i++) {
            v[i] = state[i];
            w[i] = (uint64x2_t)vrev64q_u8(vld1q_u8(in + 16 * i));
            vst1q_u64(inputs + 2 * i, w[i] + vld1q_u64(SHA512_ROUND + 2 * i));
        }
        for (unsigned next = 16; next < 80; next += 16) {
            /* Keeps the words in memory: moving lanes to general registers costs more. */
            __asm__("" : "+m"(inputs));
#pragma GCC unroll 8
            for (unsigned i = 0; i < 8; i++) {
                sha512_round(v, 2 * i, inputs[2 * i]);
                sha512_round(v, 2 * i + 1, inputs[2 * i + 1]);
                w[i] = next_pair(w, i);
                vst1q_u64(inputs + 2 * i, w[i] + vld1q_u64(SHA512_ROUND + next + 2 * i));
            }
        }
        __asm__("" : "+m"(inputs));
#pragma GCC unroll 16
        for (unsigned i = 0; i < 16; i++)
            sha512_round(v, i, inputs[i]);
        for (int i = 0; i < 8; i++)
            state[i] += v[i];
    }
}
