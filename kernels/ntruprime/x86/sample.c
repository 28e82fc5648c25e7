/* The samplers of ntruprime/c/sample.c in whole vectors. What the spare room gives is cleared. */
#include "ntruprime/sample.h"
#include "ntruprime/x86/field_lanes.h"
#include "sort/sort.h"

enum { WORDS = VECTOR_BYTES / 4 };

/* Digits from 0 to 2, less 1. A digit is a word's lowest two bits, or else a third of its 30. */
INLINE void take_digits(int8_t *s, const uint32_t *words, int lowest) {
    for (int i = 0; i < SAMPLE_ROOM; i += 4 * WORDS) {
        lanes digits[4];
        foreach (k, 4) {
            const lanes x =
                lanes_load(words + i + WORDS * k) & _mm256_set1_epi32(lowest ? 3 : 0x3fffffff);
            digits[k] =
                lowest ? x : _mm256_srli_epi32(_mm256_add_epi32(x, _mm256_add_epi32(x, x)), 30);
        }
        lanes_store(s + i, _mm256_sub_epi8(lanes_to_bytes(digits), _mm256_set1_epi8(1)));
    }
    memset(s + RING_N, 0, RING_PADDED - RING_N);
}

void sample_small(int8_t *s, const uint32_t *words) {
    take_digits(s, words, 0);
}

/* The digit becomes 0 or 2 in the first `weighty` words of a vector, and 1 in the others. Flipping
 * the sign makes the signed order of words their unsigned order. */
INLINE void set_digits(uint32_t *words, int weighty) {
    typedef int32_t by_word __attribute__((vector_size(VECTOR_BYTES)));
    const by_word others = (by_word){0, 1, 2, 3, 4, 5, 6, 7} >= weighty;
    const by_word kept = ~(1 | (others & 2)), flipped = INT32_MIN | (others & 1);
    lanes_store(words, (lanes_load(words) & (lanes)kept) ^ (lanes)flipped);
}

void sample_short(int8_t *s, uint32_t *words) {
    enum { BORDER = PRIME_WEIGHT / WORDS * WORDS };
#pragma GCC unroll 8
    for (int i = 0; i < BORDER; i += WORDS)
        set_digits(words + i, WORDS);
    set_digits(words + BORDER, PRIME_WEIGHT - BORDER);
#pragma GCC unroll 8
    for (int i = BORDER + WORDS; i < RING_N; i += WORDS)
        set_digits(words + i, 0);
    sort_int32((int32_t *)words, RING_N);
    take_digits(s, words, 1);
}

/* R times each word, less an offset, with the lower halves before the upper ones. */
INLINE lanes scaled_words(const uint32_t *words) {
    const __m128i order = _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
    const lanes factors = even_and_odd(each(FIELD_R), each(FIELD_R_SQUARED));
    return _mm256_shuffle_epi8(_mm256_madd_epi16(lanes_load(words) ^ each(INT16_MIN), factors),
                               _mm256_broadcastsi128_si256(order));
}

void sample_uniform(int16_t *a, const uint32_t *words) {
    const lanes q_inverse = settled(each(FIELD_Q_INVERSE));
#pragma GCC unroll 2
    for (int i = 0; i < SAMPLE_ROOM; i += LANE_COUNT) {
        const lanes first = scaled_words(words + i), second = scaled_words(words + i + WORDS);
        const lanes multiple = lanes_low_product(_mm256_unpacklo_epi64(first, second), q_inverse);
        /* This is at most q in size, and the offset at most q/2. */
        const lanes x = lanes_sub(_mm256_unpackhi_epi64(first, second),
                                  _mm256_mulhi_epi16(multiple, each(RING_Q)));
        lanes_store(a + i, _mm256_permute4x64_epi64(
                               lanes_centre(lanes_add(x, each(UNIFORM_OFFSET))), 0xd8));
    }
    memset(a + RING_N, 0, (RING_PADDED - RING_N) * sizeof *a);
}
