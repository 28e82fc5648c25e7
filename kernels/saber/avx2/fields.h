/* Sixteen fields of a constant width, at most 13 bits, between a vector and 2 * bits bytes. */
#ifndef RB_SABER_AVX2_FIELDS_H
#define RB_SABER_AVX2_FIELDS_H

#include "saber/sizes.h"
#include <immintrin.h>
#include <stdint.h>

#define FIELDS_INLINE static inline __attribute__((always_inline))
#define EACH_FIELD(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)

/* Narrow fields are read, and all are written, through a buffer with this much to spare. */
enum { FIELD_GROUPS = RING_N / 16, FIELD_SLACK = 16 };

/* Reads up to FIELD_SLACK bytes too far if bits < 8. One multiplier moves a field's first byte down
 * and its other two up. */
FIELDS_INLINE __m256i load_fields(const uint8_t *in, int bits) {
    const int overlap = bits < 8 ? 0 : 16 - bits;
    const __m256i bytes =
        _mm256_loadu2_m128i((const __m128i_u *)(in + bits - overlap), (const __m128i_u *)in);
#define FIRST(i) (int16_t)((i) * bits / 8)
#define FIRST_OF_UPPER(i) (int16_t)(FIRST(i) + overlap)
#define MULTIPLIER(i) (int16_t)(256 >> (i) * bits % 8)
    const __m256i first = _mm256_setr_epi16(EACH_FIELD(FIRST), EACH_FIELD(FIRST_OF_UPPER));
    const __m256i multiplier = _mm256_setr_epi16(EACH_FIELD(MULTIPLIER), EACH_FIELD(MULTIPLIER));
    const __m256i twice = _mm256_mullo_epi16(first, _mm256_set1_epi16(0x0101));
    const __m256i head = _mm256_shuffle_epi8(bytes, twice | _mm256_set1_epi16(0x0080));
    const __m256i rest =
        _mm256_shuffle_epi8(bytes, _mm256_add_epi8(twice, _mm256_set1_epi16(0x0201)));
    return (_mm256_mulhi_epu16(head, multiplier) | _mm256_mullo_epi16(rest, multiplier)) &
           _mm256_set1_epi16((int16_t)((1 << bits) - 1));
}

/* The fields must fit. Writes up to FIELD_SLACK bytes too far. Neighbours join to 32 bits, then to
 * 64, then to 128. */
FIELDS_INLINE void store_fields(uint8_t *out, __m256i fields, int bits) {
    const __m256i twos = _mm256_madd_epi16(fields, _mm256_set1_epi32(1 | 1 << (16 + bits)));
    const __m256i fours = _mm256_srli_epi64(
        _mm256_sllv_epi32(twos, _mm256_set1_epi64x(32 - 2 * bits)), 32 - 2 * bits);
    const __m256i upper = _mm256_unpackhi_epi64(fours, fours);
    const __m256i up = _mm256_setr_epi64x(4 * bits, 64, 4 * bits, 64);
    const __m256i down = _mm256_setr_epi64x(0, 64 - 4 * bits, 0, 64 - 4 * bits);
    const __m256i eights = _mm256_srlv_epi64(fours, down) | _mm256_sllv_epi64(upper, up);
    _mm_storeu_si128((__m128i_u *)out, _mm256_castsi256_si128(eights));
    _mm_storeu_si128((__m128i_u *)(out + bits), _mm256_extracti128_si256(eights, 1));
}

/* Two vectors of small numbers as 32 bytes in order. */
FIELDS_INLINE __m256i narrow_to_bytes(__m256i first, __m256i second) {
    return _mm256_permute4x64_epi64(_mm256_packs_epi16(first, second), 0xd8);
}

#endif
