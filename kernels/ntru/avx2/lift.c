/* The running sums of ntru/c/lift.c, sixteen bytes at a time. */
#include "ntru/poly.h"
#include <immintrin.h>
#include <string.h>

/* Values from 0 to 95 modulo 3: as 16 = 1 modulo 3, the two halves of a byte can be added. */
static inline __m128i residues(__m128i x) {
    const __m128i table = _mm_setr_epi8(0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0);
    const __m128i high = _mm_srli_epi16(x, 4) & _mm_set1_epi8(15);
    return _mm_shuffle_epi8(table, _mm_add_epi8(_mm_shuffle_epi8(table, x), high));
}

void poly_divide_x_minus_1(int8_t *restrict out, const int8_t *restrict m) {
    int16_t sum = 0;
    for (int i = 0; i < RING_PADDED; i++)
        sum += m[i];
    /* Adding 3 keeps the terms from 1 to 5, and so sixteen of them at most 80. */
    const __m128i lambda = _mm_set1_epi8((char)(centred_mod3((int16_t)(sum * (RING_N % 3))) + 3));
    const __m128i centred = _mm_setr_epi8(0, 1, -1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    __m128i carry = _mm_setzero_si128();
    for (int i = 0; i < RING_PADDED; i += 16) {
        __m128i x = _mm_sub_epi8(lambda, *(const __m128i *)(m + i));
        x = _mm_add_epi8(x, _mm_slli_si128(x, 1));
        x = _mm_add_epi8(x, _mm_slli_si128(x, 2));
        x = _mm_add_epi8(x, _mm_slli_si128(x, 4));
        x = _mm_add_epi8(residues(_mm_add_epi8(x, _mm_slli_si128(x, 8))), carry);
        *(__m128i *)(out + i) = _mm_shuffle_epi8(centred, x);
        carry = _mm_shuffle_epi8(x, _mm_set1_epi8(15));
        carry = _mm_min_epu8(carry, _mm_sub_epi8(carry, _mm_set1_epi8(3)));
    }
    memset(out + NTRU_STORED, 0, RING_PADDED - NTRU_STORED);
}
