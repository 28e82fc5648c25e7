/* Thirty-two coefficients, each plus 1, are eight bytes. */
#include "ntruprime/encode.h"
#include "ntruprime/x86/field_lanes.h"
#include <string.h>

enum { WHOLE_BYTES = RING_N / 4 };

_Static_assert(RING_N % 4 == 1, "the last byte holds one coefficient");

/* The last step moves back to end with the whole bytes. */
static inline int start(int at, int step) {
    return at < WHOLE_BYTES - step ? at : WHOLE_BYTES - step;
}

/* A byte in each 32-bit lane. */
static inline __m256i merged(const int8_t *s) {
    const __m256i digits =
        _mm256_add_epi8(_mm256_loadu_si256((const __m256i_u *)s), _mm256_set1_epi8(1));
    return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 | 4 << 8)),
                             _mm256_set1_epi32(1 | 16 << 16));
}

void encode_small(uint8_t *restrict bytes, const int8_t *restrict s) {
    for (int i = 0; i < WHOLE_BYTES; i += 32) {
        const int8_t *const from = s + 4 * start(i, 32);
        const lanes words[4] = {merged(from), merged(from + 32), merged(from + 64),
                                merged(from + 96)};
        lanes_store(bytes + start(i, 32), lanes_to_bytes(words));
    }
    bytes[WHOLE_BYTES] = (uint8_t)(s[RING_N - 1] + 1);
}

void decode_small(int8_t *restrict s, const uint8_t *restrict bytes) {
    /* A masked digit is in the lower or the upper two bits of a nibble. */
    const __m256i values =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(-1, 0, 1, 2, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0));
    const __m256i sources = _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7),
                                               _mm256_set1_epi32(0x01010101));
#pragma GCC unroll 40
    for (int i = 0; i < WHOLE_BYTES; i += 8) {
        const __m256i copies = _mm256_shuffle_epi8(
            _mm256_broadcastq_epi64(_mm_loadu_si64(bytes + start(i, 8))), sources);
        const __m256i nibbles = _mm256_blend_epi16(copies, _mm256_srli_epi16(copies, 4), 0xaa);
        _mm256_storeu_si256((__m256i_u *)(s + 4 * start(i, 8)),
                            _mm256_shuffle_epi8(values, nibbles & _mm256_set1_epi16(0x0c03)));
    }
    s[RING_N - 1] = (int8_t)((bytes[WHOLE_BYTES] & 3) - 1);
    memset(s + RING_N, 0, RING_PADDED - RING_N);
}
