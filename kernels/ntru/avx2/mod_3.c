#define VECTOR_BYTES 32
#include "ntru/poly.h"
#include "ntru/sample.h"
#include "x86/trit_bytes.h"
#include <string.h>

void sample_iid(int8_t *restrict t, const uint8_t bytes[NTRU_IID_BYTES]) {
    for (int i = NTRU_STORED / 32; i < RING_PADDED / 32; i++)
        ((vec *)t)[i] = settled(_mm256_setzero_si256());
    foreach (i, (NTRU_STORED + 31) / 32) {
        const int at = 32 * i < NTRU_STORED - 32 ? 32 * i : NTRU_STORED - 32;
        _mm256_storeu_si256((__m256i_u *)(t + at),
                            centred_bytes(_mm256_loadu_si256((const __m256i_u *)(bytes + at))));
    }
}

/* Adds q/2 to the centred value, which a difference of two such cancels. */
INLINE vec lifted(vec x) {
    return x ^ _mm256_set1_epi16(RING_Q / 2);
}

/* x less 3 times the nearest integer to x / 3, which is exact for |x| < 2^14. */
INLINE vec centred_words(vec x) {
    const vec third = _mm256_mulhrs_epi16(x, _mm256_set1_epi16((1 << 15) / 3 + 1));
    return _mm256_sub_epi16(x, _mm256_mullo_epi16(third, _mm256_set1_epi16(3)));
}

void poly_to_ternary(int8_t *restrict out, const int16_t *restrict a) {
    const vec last = lifted(_mm256_set1_epi16(a[RING_N - 1])), *in = (const vec *)a;
    for (int i = 0; i < (RING_N + 31) / 32; i++)
        ((vec *)out)[i] = _mm256_permute4x64_epi64(
            _mm256_packs_epi16(centred_words(_mm256_sub_epi16(lifted(in[2 * i]), last)),
                               centred_words(_mm256_sub_epi16(lifted(in[2 * i + 1]), last))),
            0xd8);
    memset(out + RING_N, 0, RING_PADDED - RING_N);
}
