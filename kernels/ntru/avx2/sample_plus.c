#include "constant_time.h"
#include "ntru/sample.h"
#include <immintrin.h>

enum { VECTORS = (NTRU_STORED + 31) / 32 };

_Static_assert(32 * VECTORS < RING_PADDED, "the last vector's neighbours are padding");

void sample_iid_plus(int8_t *t, const uint8_t bytes[NTRU_IID_BYTES]) {
    sample_iid(t, bytes);
    __m256i *const vectors = (__m256i *)t;
    __m256i sums = _mm256_set1_epi8(VECTORS); /* so that none is negative */
    for (int i = 0; i < VECTORS; i++) {
        const __m256i next = _mm256_loadu_si256((const __m256i_u *)(t + 1) + i);
        sums = _mm256_add_epi8(sums, _mm256_sign_epi8(vectors[i], next));
    }
    sums = _mm256_sad_epu8(sums, _mm256_setzero_si256());
    const int16_t correlation = (int16_t)(sums[0] + sums[1] + sums[2] + sums[3] - 32 * VECTORS);
    const __m256i signs =
        _mm256_set1_epi16((short)(0x0101 | (ct_negative_mask(correlation) & 0xff)));
    for (int i = 0; i < VECTORS; i++)
        vectors[i] = _mm256_sign_epi8(vectors[i], signs);
}
