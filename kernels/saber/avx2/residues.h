/* Signed 16-bit residues: modulo the first prime in a vector's lower half, and modulo the second in
 * its upper half. */
#ifndef RB_SABER_AVX2_RESIDUES_H
#define RB_SABER_AVX2_RESIDUES_H

#include <immintrin.h>
#include <stdint.h>

typedef int16_t lanes __attribute__((vector_size(32)));

/* value = constant * 2^16 modulo the prime; companion = value / prime modulo 2^16. */
typedef struct {
    lanes value, companion;
} factor;

#include "ntt_tables.h"

#define NTT_INLINE static inline __attribute__((always_inline))

/* Keeps the compiler from regrouping sums, which costs additions or registers. */
NTT_INLINE __m256i settled(__m256i x) {
    __asm__("" : "+x"(x));
    return x;
}

/* At most |x| * |value| / 2^16 + prime / 2 in size. */
NTT_INLINE __m256i multiply_modulo(__m256i x, const factor *by, lanes prime) {
    const __m256i multiple = _mm256_mullo_epi16(x, (__m256i)by->companion);
    return settled(_mm256_sub_epi16(_mm256_mulhi_epi16(x, (__m256i)by->value),
                                    _mm256_mulhi_epi16(multiple, (__m256i)prime)));
}

NTT_INLINE __m256i multiply(__m256i x, const factor *by) {
    return multiply_modulo(x, by, PRIME);
}

/* At most prime / 2 + |x| * |1 - reciprocal * prime / 2^15| in size. */
NTT_INLINE __m256i reduce(__m256i x) {
    const __m256i quotient = _mm256_mulhrs_epi16(x, (__m256i)RECIPROCAL);
    return settled(_mm256_sub_epi16(x, _mm256_mullo_epi16(quotient, (__m256i)PRIME)));
}

NTT_INLINE void add_and_subtract(__m256i *sum, __m256i *difference, __m256i x, __m256i y) {
    *difference = _mm256_sub_epi16(x, y);
    *sum = _mm256_add_epi16(x, y);
}

NTT_INLINE void split(__m256i *low, __m256i *high, const factor *root) {
    add_and_subtract(low, high, *low, multiply(*high, root));
}

NTT_INLINE void merge(__m256i *low, __m256i *high, const factor *inverse_root) {
    add_and_subtract(low, high, *low, *high);
    *high = multiply(*high, inverse_root);
}

#endif
