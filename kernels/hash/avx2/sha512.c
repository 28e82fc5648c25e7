/* Scalar rounds, with the message schedules of two blocks computed in the halves of AVX2 vectors
 * during the first block's rounds. */
#include "hash/sha512.h"
#include "hash/sha512_constants.h"
#include "hash/sha512_round.h"
#include <immintrin.h>

typedef uint64_t words __attribute__((vector_size(32)));

/* Message words plus round constants: two rounds of the first block, then of the second. */
typedef union {
    words pair[40];
    uint64_t word[160];
} round_inputs;

static inline words rotate(words x, int bits) {
    return x >> bits | x << (64 - bits);
}

static inline words rotate_by_byte(words x) {
    const __m128i order = _mm_setr_epi8(1, 2, 3, 4, 5, 6, 7, 0, 9, 10, 11, 12, 13, 14, 15, 8);
    return (words)_mm256_shuffle_epi8((__m256i)x, _mm256_broadcastsi128_si256(order));
}

static inline words straddle(words low, words high) {
    return (words)_mm256_alignr_epi8((__m256i)high, (__m256i)low, 8);
}

static inline words load_pair(const uint8_t *first, const uint8_t *second) {
    const __m256i reverse = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8));
    const __m256i both = _mm256_loadu2_m128i((const __m128i_u *)second, (const __m128i_u *)first);
    return (words)_mm256_shuffle_epi8(both, reverse);
}

static inline words constant_pair(unsigned pair) {
    return (words)_mm256_broadcastsi128_si256(
        _mm_loadu_si128((const __m128i_u *)SHA512_ROUND + pair));
}

/* Pair i of the schedule, in a window of the 8 before it. */
static inline words next_pair(const words w[8], unsigned i) {
    const words far = straddle(w[i], w[(i + 1) & 7]), near = w[(i + 7) & 7];
    return w[i] + straddle(w[(i + 4) & 7], w[(i + 5) & 7]) +
           (rotate(far, 1) ^ rotate_by_byte(far) ^ far >> 7) +
           (rotate(near, 19) ^ rotate(near, 61) ^ near >> 6);
}

static inline void plain_rounds(uint64_t v[8], const uint64_t *inputs, unsigned rounds) {
    for (; rounds; rounds -= 8, inputs += 16) {
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++)
            sha512_round(v, i, inputs[i / 2 * 4 + i % 2]);
    }
}

static inline void scheduling_rounds(uint64_t v[8], round_inputs *inputs, const uint8_t *first,
                                     const uint8_t *second) {
    words w[8];
    for (unsigned i = 0; i < 8; i++) {
        w[i] = load_pair(first + 16 * i, second + 16 * i);
        inputs->pair[i] = w[i] + constant_pair(i);
    }
    for (unsigned pair = 0; pair < 32; pair += 8) {
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++) {
            w[i] = next_pair(w, i);
            inputs->pair[pair + i + 8] = w[i] + constant_pair(pair + i + 8);
            sha512_round(v, 2 * i, inputs->word[4 * (pair + i)]);
            sha512_round(v, 2 * i + 1, inputs->word[4 * (pair + i) + 1]);
        }
    }
}

void sha512_blocks(uint64_t state[8], const uint8_t *in, size_t count) {
    round_inputs inputs;
    uint64_t v[8];
    for (int i = 0; i < 8; i++)
        v[i] = state[i];
    for (size_t block = 0; block < count; block++, in += SHA512_BLOCK_BYTES) {
        if (block % 2 == 0)
            scheduling_rounds(v, &inputs, in, block + 1 < count ? in + SHA512_BLOCK_BYTES : in);
        plain_rounds(v, inputs.word + (block % 2 ? 2 : 128), block % 2 ? 80 : 16);
        for (int i = 0; i < 8; i++)
            state[i] = v[i] += state[i];
    }
}
