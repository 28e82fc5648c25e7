/* The running sums of ntru/c/lift.c, with a half of the polynomial in each half of a vector. */
#define VECTOR_BYTES 32
#include "ntru/poly.h"
#include "x86/trit_bytes.h"
#include <string.h>

enum { HALF = (NTRU_STORED + 31) / 32 * 16 };

/* Values from 0 to 127 modulo 3, in {0, 1, 2}. */
INLINE vec residues(vec x) {
    const vec table = TWICE(0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0);
    return _mm256_shuffle_epi8(table,
                               _mm256_add_epi8(_mm256_shuffle_epi8(table, x), upper_nibbles(x)));
}

static inline int16_t sum_of_half(const int8_t *m) {
    __m128i sums = _mm_set1_epi8(HALF / 16); /* so that none is negative */
    foreach (i, HALF / 16)
        sums = _mm_add_epi8(sums, ((const __m128i *)m)[i]);
    sums = _mm_sad_epu8(sums, _mm_setzero_si128());
    return (int16_t)(_mm_cvtsi128_si32(sums) + _mm_extract_epi16(sums, 4) - HALF);
}

void poly_divide_x_minus_1(int8_t *restrict out, const int8_t *restrict m) {
    const int16_t lower = sum_of_half(m), sum = (int16_t)(lower + sum_of_half(m + HALF));
    const int8_t lambda = centred_mod3((int16_t)(sum * (RING_N % 3)));
    const int8_t midway = centred_mod3((int16_t)(HALF * lambda - lower));
    const vec centred = TWICE(0, 1, -1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    vec carry = residues(_mm256_setr_m128i(_mm_setzero_si128(), _mm_set1_epi8((char)(midway + 3))));
    for (int i = 0; i < HALF; i += 16) {
        /* Adding 3 keeps the terms from 1 to 5, and so sixteen of them at most 80. */
        vec x = _mm256_sub_epi8(
            _mm256_set1_epi8((char)(lambda + 3)),
            _mm256_loadu2_m128i((const __m128i_u *)(m + HALF + i), (const __m128i_u *)(m + i)));
        x = _mm256_add_epi8(x, _mm256_slli_si256(x, 1));
        x = _mm256_add_epi8(x, _mm256_slli_si256(x, 2));
        x = _mm256_add_epi8(x, _mm256_slli_si256(x, 4));
        x = _mm256_add_epi8(residues(_mm256_add_epi8(x, _mm256_slli_si256(x, 8))), carry);
        _mm256_storeu2_m128i((__m128i_u *)(out + HALF + i), (__m128i_u *)(out + i),
                             _mm256_shuffle_epi8(centred, x));
        carry = _mm256_shuffle_epi8(x, _mm256_set1_epi8(15));
        carry = _mm256_min_epu8(carry, _mm256_sub_epi8(carry, _mm256_set1_epi8(3)));
    }
    memset(out + NTRU_STORED, 0, RING_PADDED - NTRU_STORED);
}
