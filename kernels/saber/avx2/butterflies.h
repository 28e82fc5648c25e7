/* The six layers of a 256-point negacyclic NTT on 16-bit lanes, in two passes of three. The outer
 * pass works on every other vector, the inner one on a pair of neighbours. */
#ifndef RB_SABER_AVX2_BUTTERFLIES_H
#define RB_SABER_AVX2_BUTTERFLIES_H

#include "saber_prepared.h"
#include <stdint.h>

#define NTT_INLINE static inline __attribute__((always_inline))

typedef int16_t lanes __attribute__((vector_size(32)));

/* value = constant * 2^16 modulo the prime; companion = value / prime modulo 2^16. */
typedef struct {
    lanes value, companion;
} factor;

typedef struct {
    factor outer[PAIRS]; /* entry m + k is for block k of m */
    factor inner[PAIRS][3];
} roots;

typedef struct {
    lanes prime, inverse, reciprocal; /* p, 1 / p modulo 2^16, and 2^15 / p rounded */
    factor scale;
    roots forward, backward;
    factor modulus[PAIRS];
} prime_tables;

typedef struct {
    __m256i x, y;
} pair;

/* At most |x| * |value| / 2^16 + prime / 2 in size. */
NTT_INLINE __m256i multiply(__m256i x, const factor *by, __m256i prime) {
    const __m256i multiple = _mm256_mullo_epi16(x, (__m256i)by->companion);
    return _mm256_sub_epi16(_mm256_mulhi_epi16(x, (__m256i)by->value),
                            _mm256_mulhi_epi16(multiple, prime));
}

/* At most prime / 2 + |x| * |1 - reciprocal * prime / 2^15| in size. */
NTT_INLINE __m256i reduce(__m256i x, const prime_tables *tables) {
    const __m256i quotient = _mm256_mulhrs_epi16(x, (__m256i)tables->reciprocal);
    return _mm256_sub_epi16(x, _mm256_mullo_epi16(quotient, (__m256i)tables->prime));
}

/* The barrier stops GCC from spending a fourth addition on regrouping the three. */
NTT_INLINE void split(__m256i *low, __m256i *high, const factor *root, __m256i prime) {
    __m256i turned = multiply(*high, root, prime);
    __asm__("" : "+x"(turned));
    *high = _mm256_sub_epi16(*low, turned);
    *low = _mm256_add_epi16(*low, turned);
}

NTT_INLINE void merge(__m256i *low, __m256i *high, const factor *inverse_root, __m256i prime) {
    const __m256i difference = _mm256_sub_epi16(*low, *high);
    *low = _mm256_add_epi16(*low, *high);
    *high = multiply(difference, inverse_root, prime);
}

NTT_INLINE pair exchange_128(pair v) {
    return (pair){_mm256_permute2x128_si256(v.x, v.y, 0x20),
                  _mm256_permute2x128_si256(v.x, v.y, 0x31)};
}

NTT_INLINE pair exchange_64(pair v) {
    return (pair){_mm256_unpacklo_epi64(v.x, v.y), _mm256_unpackhi_epi64(v.x, v.y)};
}

NTT_INLINE pair zip_32(pair v) {
    return (pair){_mm256_unpacklo_epi32(v.x, v.y), _mm256_unpackhi_epi32(v.x, v.y)};
}

NTT_INLINE pair unzip_32(pair v) {
    return (pair){(__m256i)_mm256_shuffle_ps((__m256)v.x, (__m256)v.y, 0x88),
                  (__m256i)_mm256_shuffle_ps((__m256)v.x, (__m256)v.y, 0xdd)};
}

NTT_INLINE void split_outer(__m256i v[PAIRS], const prime_tables *tables) {
#pragma GCC unroll 3
    for (int layer = 0; layer < 3; layer++) {
        const int half = 4 >> layer;
#pragma GCC unroll 8
        for (int i = 0; i < PAIRS; i++)
            if (!(i & half))
                split(&v[i], &v[i + half], &tables->forward.outer[(PAIRS + i) >> (3 - layer)],
                      (__m256i)tables->prime);
    }
}

NTT_INLINE void merge_outer(__m256i v[PAIRS], const prime_tables *tables) {
#pragma GCC unroll 3
    for (int layer = 2; layer >= 0; layer--) {
        const int half = 4 >> layer;
#pragma GCC unroll 8
        for (int i = 0; i < PAIRS; i++)
            if (!(i & half))
                merge(&v[i], &v[i + half], &tables->backward.outer[(PAIRS + i) >> (3 - layer)],
                      (__m256i)tables->prime);
    }
}

/* Turns each of `count` pairs into eight blocks of four, with coefficients 0 and 1 in x and 2 and
 * 3 in y. Going through the pairs in step hides the latency of the multiplications. */
NTT_INLINE void split_inner(pair *v, int count, const factor root[3], __m256i prime) {
#pragma GCC unroll 3
    for (int layer = 0; layer < 3; layer++) {
#pragma GCC unroll 4
        for (int j = 0; j < count; j++) {
            split(&v[j].x, &v[j].y, &root[layer], prime);
            v[j] = layer == 0 ? exchange_128(v[j]) : layer == 1 ? zip_32(v[j]) : exchange_64(v[j]);
        }
    }
}

/* Undoes split_inner on the pairs from `first` on. */
NTT_INLINE void merge_inner(pair *v, int first, int count, const prime_tables *tables) {
#pragma GCC unroll 3
    for (int layer = 2; layer >= 0; layer--) {
#pragma GCC unroll 4
        for (int i = 0; i < count; i++) {
            v[i] = layer == 0   ? exchange_128(v[i])
                   : layer == 1 ? unzip_32(v[i])
                                : exchange_64(v[i]);
            merge(&v[i].x, &v[i].y, &tables->backward.inner[first + i][layer],
                  (__m256i)tables->prime);
        }
    }
}

#endif
