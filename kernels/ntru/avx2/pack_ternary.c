/* Five digits make a byte. The last vector is moved back to end with the string, so none overruns.
 */
#define VECTOR_BYTES 32
#include "ntru/pack.h"
#include "x86/trit_bytes.h"
#include <string.h>

_Static_assert(RING_PADDED >= 5 * NTRU_TERNARY_BYTES + 2,
               "the last digits are within a whole vector");

/* Four bytes in the 64-bit lanes: those of t[0..9], and of t[80..89]. The loads start `lead` early.
 */
INLINE vec four_bytes(const int8_t *t, int lead) {
    const vec places = TWICE(0, 1, 2, 3, 4, 4, 4, 4, 5, 6, 7, 8, 9, 9, 9, 9);
    const vec values =
        _mm256_loadu2_m128i((const __m128i_u *)(t + 80 - lead), (const __m128i_u *)(t - lead));
    const vec digits = _mm256_min_epu8(values, _mm256_set1_epi8(2));
    const vec spread =
        _mm256_shuffle_epi8(digits, _mm256_add_epi8(places, _mm256_set1_epi8((char)lead)));
    const vec powers = _mm256_set1_epi64x(1 | 3 << 8 | 9 << 16 | 27 << 24 | INT64_C(81) << 32);
    return _mm256_sad_epu8(_mm256_maddubs_epi16(spread, powers), _mm256_setzero_si256());
}

void pack_ternary(uint8_t out[NTRU_TERNARY_BYTES], const int8_t *t) {
    for (int i = 0; i < NTRU_TERNARY_BYTES; i += 32) {
        const int at = i < NTRU_TERNARY_BYTES - 32 ? i : NTRU_TERNARY_BYTES - 32;
        vec fours[4];
        foreach (k, 4)
            fours[k] = _mm256_packus_epi32(four_bytes(t + 5 * at + 20 * k, 0),
                                           four_bytes(t + 5 * at + 20 * k + 10, 6));
        _mm256_storeu_si256((__m256i_u *)(out + at),
                            _mm256_packus_epi16(_mm256_packus_epi32(fours[0], fours[1]),
                                                _mm256_packus_epi32(fours[2], fours[3])));
    }
}

/* Digit k of x is three times the fractional part of x / 3^(k+1), floored. Rounding the reciprocal
 * up adds less than 256 / 2^16, and fractions are multiples of 1 / 243, which is more. */
#define RECIPROCAL(i)                                                                              \
    (short)((1 << 16) / ((i) % 5 == 0   ? 3                                                        \
                         : (i) % 5 == 1 ? 9                                                        \
                         : (i) % 5 == 2 ? 27                                                       \
                         : (i) % 5 == 3 ? 81                                                       \
                                        : 243) +                                                   \
            1)
/* A shuffle's index with its top bit set gives zero, which widens the byte. */
#define SOURCE(i) (short)(INT16_MIN | (i) / 5)
#define EIGHT_OF(f, i) f(i), f(i + 1), f(i + 2), f(i + 3), f(i + 4), f(i + 5), f(i + 6), f(i + 7)
#define BY_DIGIT(f, i) _mm256_setr_epi16(EIGHT_OF(f, i), EIGHT_OF(f, i + 16))

/* Eight digits from `first` on, and the eight that are 16 further. */
INLINE vec digits_from(vec bytes, int first) {
    const vec x = _mm256_shuffle_epi8(bytes, BY_DIGIT(SOURCE, first));
    return _mm256_mulhi_epu16(_mm256_mullo_epi16(x, BY_DIGIT(RECIPROCAL, first)),
                              _mm256_set1_epi16(3));
}

/* Thirty digits from the six lowest bytes, and two more that mean nothing. */
INLINE void unpack_six(int8_t *t, __m128i six) {
    const vec values = TWICE(0, 1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    const vec bytes = _mm256_broadcastq_epi64(six);
    const vec digits = _mm256_packus_epi16(digits_from(bytes, 0), digits_from(bytes, 8));
    _mm256_storeu_si256((__m256i_u *)t, _mm256_shuffle_epi8(values, digits));
}

void unpack_ternary(int8_t *t, const uint8_t in[NTRU_TERNARY_BYTES]) {
    enum { LAST = NTRU_TERNARY_BYTES - 6 };
    _Static_assert(LAST % 6 != 1, "eight bytes can be read from each earlier group");
    for (int at = 0; at < LAST; at += 6)
        unpack_six(t + 5 * at, _mm_loadu_si64(in + at));
    unpack_six(t + 5 * LAST, _mm_srli_epi64(_mm_loadu_si64(in + LAST - 2), 16));
    memset(t + NTRU_STORED, 0, RING_PADDED - NTRU_STORED);
}
