/* AES-256 in counter mode with AES-NI. */
#include "hash/aes256.h"
#include <immintrin.h>
#include <string.h>

/* Enough independent blocks to hide the latency of a round. */
enum { ROUNDS = 14, BLOCKS = 8, BLOCK_BYTES = 16, BATCH_BYTES = BLOCKS * BLOCK_BYTES };

/* With four equal columns ShiftRows does nothing, so a last round is SubWord and one addition. */
static void expand_key(__m128i keys[ROUNDS + 1], const uint8_t key[32]) {
    const __m128i last_word = _mm_set1_epi32(0x0f0e0d0c), last_turned = _mm_set1_epi32(0x0c0f0e0d);
    memcpy(keys, key, 32);
#pragma GCC unroll 16
    for (int i = 2; i <= ROUNDS; i++) {
        const __m128i word = _mm_shuffle_epi8(keys[i - 1], i % 2 ? last_word : last_turned);
        const __m128i constant = _mm_set1_epi32(i % 2 ? 0 : 1 << (i / 2 - 1));
        __m128i sums = keys[i - 2] ^ _mm_slli_si128(keys[i - 2], 4);
        sums ^= _mm_slli_si128(sums, 8);
        keys[i] = _mm_aesenclast_si128(word, sums ^ constant);
    }
}

/* `first` is a multiple of BLOCKS, so adding a block's number carries nowhere. */
static inline void encrypt_counters(uint8_t *out, const __m128i keys[ROUNDS + 1], uint64_t first) {
    const __m128i whitened = keys[0] ^ _mm_set_epi64x((int64_t)__builtin_bswap64(first), 0);
    __m128i blocks[BLOCKS];
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = whitened ^ _mm_set_epi64x((int64_t)i << 56, 0);
    for (int round = 1; round < ROUNDS; round++)
        for (int i = 0; i < BLOCKS; i++)
            blocks[i] = _mm_aesenc_si128(blocks[i], keys[round]);
    for (int i = 0; i < BLOCKS; i++)
        _mm_storeu_si128((__m128i_u *)out + i, _mm_aesenclast_si128(blocks[i], keys[ROUNDS]));
}

void aes256_stream(uint8_t *out, size_t length, const uint8_t key[32]) {
    __m128i keys[ROUNDS + 1];
    uint8_t last[BATCH_BYTES];
    expand_key(keys, key);
    for (size_t done = 0; done < length; done += BATCH_BYTES)
        encrypt_counters(length - done < BATCH_BYTES ? last : out + done, keys, done / BLOCK_BYTES);
    memcpy(out + length - length % BATCH_BYTES, last, length % BATCH_BYTES);
}
