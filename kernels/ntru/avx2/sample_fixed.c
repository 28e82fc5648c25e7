#include "ntru/sample.h"
#include "sort/sort.h"
#include "x86/vector.h"
#include <string.h>

/* Four sort keys fill fifteen bytes. */
#define GROUP_BYTES (4 * NTRU_SORT_KEY_BITS / 8)
#define KEY_VECTORS ((NTRU_STORED + 7) / 8)
#define TAG(lane) (8 * i + (lane) < NTRU_WEIGHT / 2 ? 1 : 8 * i + (lane) < NTRU_WEIGHT ? 2 : 0)
#define ROOM ((NTRU_STORED + 31) / 32 * 32)

_Static_assert(NTRU_STORED % 8 == 4, "the last group has half a vector to itself");

/* The four keys of each half, in the upper 30 bits of their words. Key i starts in byte 0, 3, 7
 * or 11 of the group, at bit 0, 6, 4 or 2; the middle two spill into a fifth byte. */
static inline __m256i spread_keys(__m256i groups) {
    const __m128i bodies = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 11, 12, 13, 14);
    const __m128i spills =
        _mm_setr_epi8(-1, -1, -1, -1, 3, -1, -1, -1, 7, -1, -1, -1, -1, -1, -1, -1);
    const __m256i body = _mm256_shuffle_epi8(groups, _mm256_broadcastsi128_si256(bodies));
    const __m256i spill = _mm256_shuffle_epi8(groups, _mm256_broadcastsi128_si256(spills));
    return (_mm256_sllv_epi32(body, _mm256_setr_epi32(2, 4, 6, 0, 2, 4, 6, 0)) |
            _mm256_srlv_epi32(spill, _mm256_setr_epi32(0, 4, 2, 0, 0, 4, 2, 0))) &
           _mm256_set1_epi32(~3);
}

/* The ternary values that the low two bits of 32 words stand for. */
static inline __m256i digits_of(const __m256i words[4]) {
    const __m256i tag = _mm256_set1_epi32(3), values = _mm256_set1_epi32(0xFF << 16 | 1 << 8);
    const __m256i tags = _mm256_packs_epi16(_mm256_packs_epi32(words[0] & tag, words[1] & tag),
                                            _mm256_packs_epi32(words[2] & tag, words[3] & tag));
    return _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(values, tags),
                                       _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

void sample_fixed(int8_t *t, const uint8_t bytes[NTRU_FIXED_BYTES]) {
    RB_ALIGNED int32_t words[ROOM];
    __m256i *const vectors = (__m256i *)words;
    foreach (i, KEY_VECTORS - 1) {
        const uint8_t *from = bytes + 2 * GROUP_BYTES * i;
        const __m256i keys = spread_keys(
            _mm256_loadu2_m128i((const __m128i_u *)(from + GROUP_BYTES), (const __m128i_u *)from));
        vectors[i] = keys | _mm256_setr_epi32(TAG(0), TAG(1), TAG(2), TAG(3), TAG(4), TAG(5),
                                              TAG(6), TAG(7));
    }
    /* Read from one byte earlier, so as not to pass the end. */
    const __m128i last = _mm_loadu_si128((const __m128i_u *)(bytes + NTRU_FIXED_BYTES - 16));
    vectors[KEY_VECTORS - 1] = spread_keys(_mm256_zextsi128_si256(_mm_srli_si128(last, 1)));
    for (int i = KEY_VECTORS; i < ROOM / 8; i++)
        vectors[i] = _mm256_setzero_si256();

    sort_int32(words, NTRU_STORED);
    for (int i = 0; i < ROOM / 32; i++)
        ((__m256i *)t)[i] = digits_of(vectors + 4 * i);
    memset(t + NTRU_STORED, 0, RING_PADDED - NTRU_STORED);
}
