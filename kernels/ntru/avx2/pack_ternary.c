/* Three bytes, which are fifteen digits, at a time. */
#include "ntru/pack.h"
#include <immintrin.h>
#include <string.h>

#define GROUPS ((NTRU_TERNARY_BYTES + 2) / 3)
#define BUFFER_BYTES (3 * GROUPS + 1)

_Static_assert(RING_PADDED > 15 * GROUPS, "the last group is read and written as a whole vector");

void pack_ternary(uint8_t out[NTRU_TERNARY_BYTES], const int8_t *t) {
    uint8_t buffer[BUFFER_BYTES];
    const __m128i first_four = _mm_setr_epi8(0, 1, 2, 3, 5, 6, 7, 8, 10, 11, 12, 13, 0, 0, 0, 0);
    const __m128i fifth = _mm_setr_epi32(4, 9, 14, 0), low_bytes = _mm_cvtsi32_si128(0x080400);
    const __m128i powers = _mm_set1_epi32(1 | 3 << 8 | 9 << 16 | 27 << 24);
    for (int i = 0; i < GROUPS; i++) {
        const __m128i values = _mm_loadu_si128((const __m128i_u *)(t + 15 * i));
        const __m128i digits = _mm_min_epu8(values, _mm_set1_epi8(2));
        const __m128i halves =
            _mm_add_epi16(_mm_maddubs_epi16(_mm_shuffle_epi8(digits, first_four), powers),
                          _mm_maddubs_epi16(_mm_shuffle_epi8(digits, fifth), _mm_set1_epi32(81)));
        const __m128i sums = _mm_madd_epi16(halves, _mm_set1_epi16(1));
        const int32_t bytes = _mm_cvtsi128_si32(_mm_shuffle_epi8(sums, low_bytes));
        memcpy(buffer + 3 * i, &bytes, sizeof bytes);
    }
    memcpy(out, buffer, NTRU_TERNARY_BYTES);
}

/* Digit k of x is three times the fractional part of x / 3^(k+1), floored. Rounding the reciprocal
 * up adds less than 256 / 2^16, and fractions are multiples of 1 / 243, which is more. */
#define OVER(power) ((1 << 16) / (power) + 1)
#define RECIPROCALS OVER(3), OVER(9), OVER(27), OVER(81), OVER(243)
/* A shuffle's index with its top bit set gives zero, which widens the byte. */
#define WIDENED(byte) (INT16_MIN | (byte))
#define FIVE_TIMES(x) x, x, x, x, x

void unpack_ternary(int8_t *t, const uint8_t in[NTRU_TERNARY_BYTES]) {
    static const int16_t sources[16] RB_ALIGNED = {FIVE_TIMES(WIDENED(0)), FIVE_TIMES(WIDENED(1)),
                                                   FIVE_TIMES(WIDENED(2))};
    static const int16_t reciprocals[16] RB_ALIGNED = {RECIPROCALS, RECIPROCALS, RECIPROCALS};
    const __m128i values = _mm_setr_epi8(0, 1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    uint8_t buffer[BUFFER_BYTES] = {0};
    memcpy(buffer, in, NTRU_TERNARY_BYTES);
    for (int i = 0; i < GROUPS; i++) {
        int32_t bytes;
        memcpy(&bytes, buffer + 3 * i, sizeof bytes);
        const __m256i x = _mm256_shuffle_epi8(_mm256_set1_epi32(bytes), *(const __m256i *)sources);
        const __m256i fractions = _mm256_mullo_epi16(x, *(const __m256i *)reciprocals);
        const __m256i digits = _mm256_mulhi_epu16(fractions, _mm256_set1_epi16(3));
        const __m128i narrow =
            _mm_packus_epi16(_mm256_castsi256_si128(digits), _mm256_extracti128_si256(digits, 1));
        _mm_storeu_si128((__m128i_u *)(t + 15 * i), _mm_shuffle_epi8(values, narrow));
    }
    memset(t + NTRU_STORED, 0, RING_PADDED - NTRU_STORED);
}
