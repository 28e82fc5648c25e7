/* The six layers of a 256-point negacyclic NTT, in two passes over eight registers. An outer pass
 * takes every fourth vector of a polynomial, an inner one eight neighbours. */
#ifndef RB_SABER_AVX2_LAYERS_H
#define RB_SABER_AVX2_LAYERS_H

#include "saber/avx2/residues.h"

#define UNROLLED _Pragma("GCC unroll 8")

enum { REGISTERS = 8 };

/* The butterflies between registers that are `half` apart, with a root for each block. */
NTT_INLINE void split_layer(__m256i v[REGISTERS], int half, const factor *roots) {
    UNROLLED
    for (int i = 0; i < REGISTERS; i++)
        if (!(i & half))
            split(&v[i], &v[i + half], &roots[i >> __builtin_ctz(2 * half)]);
}

NTT_INLINE void merge_layer(__m256i v[REGISTERS], int half, const factor *roots) {
    UNROLLED
    for (int i = 0; i < REGISTERS; i++)
        if (!(i & half))
            merge(&v[i], &v[i + half], &roots[i >> __builtin_ctz(2 * half)]);
}

enum shuffle { ZIP_32, UNZIP_32, EXCHANGE_64 };

NTT_INLINE void shuffle_pairs(__m256i v[REGISTERS], enum shuffle how) {
    UNROLLED
    for (int i = 0; i < REGISTERS; i += 2) {
        const __m256i x = v[i], y = v[i + 1];
        if (how == ZIP_32) {
            v[i] = _mm256_unpacklo_epi32(x, y);
            v[i + 1] = _mm256_unpackhi_epi32(x, y);
        } else if (how == UNZIP_32) {
            v[i] = (__m256i)_mm256_shuffle_ps((__m256)x, (__m256)y, 0x88);
            v[i + 1] = (__m256i)_mm256_shuffle_ps((__m256)x, (__m256)y, 0xdd);
        } else {
            v[i] = _mm256_unpacklo_epi64(x, y);
            v[i + 1] = _mm256_unpackhi_epi64(x, y);
        }
    }
}

NTT_INLINE void split_outer(__m256i v[REGISTERS], const factor *roots) {
    split_layer(v, 4, roots + 1);
    split_layer(v, 2, roots + 2);
    split_layer(v, 1, roots + 4);
}

NTT_INLINE __m256i times_power(__m256i x, int power) {
    return _mm256_mullo_epi16(x, (__m256i)SMALL_POWERS[power]);
}

/* A secret's first two layers need no reduction: they multiply by k w^i, where w is the eighth root
 * of unity and k makes all four small. The result is k times too large. */
NTT_INLINE void split_secret_outer(__m256i v[REGISTERS], const factor *roots) {
    UNROLLED
    for (__m256i *s = v; s < v + 2; s++) {
        const __m256i odd_low = _mm256_add_epi16(times_power(s[2], 1), times_power(s[6], 3));
        const __m256i odd_high = _mm256_add_epi16(times_power(s[2], 3), times_power(s[6], 1));
        add_and_subtract(&s[0], &s[4], times_power(s[0], 0), times_power(s[4], 2));
        add_and_subtract(&s[0], &s[2], settled(s[0]), settled(odd_low));
        add_and_subtract(&s[4], &s[6], settled(s[4]), settled(odd_high));
    }
    split_layer(v, 1, roots + 4);
}

/* Leaves four blocks of four in each pair of registers: coefficients 0 and 1 in the first, 2 and 3
 * in the second. */
NTT_INLINE void split_inner(__m256i v[REGISTERS], const factor *roots, int pass) {
    split_layer(v, 2, roots + 8 + 2 * pass);
    split_layer(v, 1, roots + 16 + 4 * pass);
    shuffle_pairs(v, ZIP_32);
    split_layer(v, 1, roots + 32 + 4 * pass);
    shuffle_pairs(v, EXCHANGE_64);
}

/* Sums double at each layer. Reducing the registers with the most sums behind them is enough. */
NTT_INLINE void merge_inner(__m256i v[REGISTERS], const factor *roots, int pass) {
    shuffle_pairs(v, EXCHANGE_64);
    merge_layer(v, 1, roots + 32 + 4 * pass);
    shuffle_pairs(v, UNZIP_32);
    merge_layer(v, 1, roots + 16 + 4 * pass);
    merge_layer(v, 2, roots + 8 + 2 * pass);
    UNROLLED
    for (int i = 0; i < REGISTERS; i++)
        v[i] = (i & 3) < INNER_REDUCTIONS ? reduce(v[i]) : v[i];
}

NTT_INLINE void merge_outer(__m256i v[REGISTERS], const factor *roots) {
    merge_layer(v, 1, roots + 4);
    merge_layer(v, 2, roots + 2);
    merge_layer(v, 4, roots + 1);
    UNROLLED
    for (int i = 0; i < OUTER_REDUCTIONS; i++)
        v[i] = reduce(v[i]);
}

#endif
