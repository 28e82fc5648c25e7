/* Products with secrets by NTTs modulo two 13-bit primes. The transforms stop at blocks of four
 * coefficients, whose products a row adds up in 32 bits. generator/saber_avx2.py proves that
 * nothing overflows and that the two residues settle each coefficient. */
#include "ring.h"
#include "saber/avx2/butterflies.h"
#include "saber/products.h"

#include "ntt_tables.h"

enum { VECTORS = 2 * PAIRS, MERGED_TOGETHER = 4 };

/* Vector 2i + h of a polynomial is half[h][i]. */
typedef struct {
    __m256i half[2][PAIRS];
} polynomial;

static __attribute__((noinline)) void forward_outer(polynomial *out, const polynomial *in,
                                                    int count, const prime_tables *tables) {
    for (int pass = 0; pass < 2 * count; pass++) {
        __m256i v[PAIRS];
        __asm__("" : "+r"(tables)); /* or every root is hoisted out of the loop onto the stack */
#pragma GCC unroll 8
        for (int i = 0; i < PAIRS; i++)
            v[i] = in[pass >> 1].half[pass & 1][i];
        split_outer(v, tables);
#pragma GCC unroll 8
        for (int i = 0; i < PAIRS; i++)
            out[pass >> 1].half[pass & 1][i] = v[i];
    }
}

NTT_INLINE void forward_inner(pair *v, const polynomial *in, int count, int i,
                              const prime_tables *tables) {
#pragma GCC unroll 4
    for (int j = 0; j < count; j++)
        v[j] = (pair){in[j].half[0][i], in[j].half[1][i]};
    split_inner(v, count, tables->forward.inner[i], (__m256i)tables->prime);
}

NTT_INLINE __m256i swap_16(__m256i x) {
    const __m128i order = _mm_setr_epi8(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13);
    return _mm256_shuffle_epi8(x, _mm256_broadcastsi128_si256(order));
}

NTT_INLINE __m256i even_and_odd(__m256i even, __m256i odd) {
    return _mm256_blend_epi16(even, odd, 0xaa);
}

NTT_INLINE void lay_out(diagonals *out, pair blocks, int i, const prime_tables *tables) {
    const __m256i prime = (__m256i)tables->prime;
    const __m256i low = multiply(blocks.x, &tables->scale, prime);
    const __m256i high = multiply(blocks.y, &tables->scale, prime);
    const __m256i wrapped_low = multiply(low, &tables->modulus[i], prime);
    const __m256i wrapped_high = multiply(high, &tables->modulus[i], prime);
    out->entry[0] = even_and_odd(wrapped_high, wrapped_low);
    out->entry[1] = swap_16(wrapped_high);
    out->entry[2] = even_and_odd(low, wrapped_high);
    out->entry[3] = swap_16(low);
    out->entry[4] = even_and_odd(high, low);
    out->entry[5] = swap_16(high);
}

NTT_INLINE void prepare(saber_prepared *prepared, const int8_t *s, int count) {
    polynomial wide[SABER_RANK], partial[SABER_RANK];
    for (int j = 0; j < count; j++)
        for (int i = 0; i < VECTORS; i++)
            wide[j].half[i & 1][i >> 1] =
                _mm256_cvtepi8_epi16(_mm_load_si128((const __m128i *)s + j * VECTORS + i));
    for (int p = 0; p < PRIMES; p++) {
        forward_outer(partial, wide, count, &TABLES[p]);
#pragma GCC unroll 1
        for (int i = 0; i < PAIRS; i++) {
            pair v[SABER_RANK];
            forward_inner(v, partial, count, i, &TABLES[p]);
#pragma GCC unroll 4
            for (int j = 0; j < count; j++)
                lay_out(&prepared->secret[p][i][j], v[j], i, &TABLES[p]);
        }
    }
}

/* Two vectors of 32-bit sums, over 2^16, in the even and the odd 16-bit lanes. */
NTT_INLINE __m256i narrow(__m256i even, __m256i odd, const prime_tables *tables) {
    const __m256i low = even_and_odd(even, _mm256_slli_epi32(odd, 16));
    const __m256i high = even_and_odd(_mm256_srli_epi32(even, 16), odd);
    const __m256i multiple = _mm256_mullo_epi16(low, (__m256i)tables->inverse);
    return _mm256_sub_epi16(high, _mm256_mulhi_epi16(multiple, (__m256i)tables->prime));
}

NTT_INLINE pair multiply_blocks(const pair *a, const diagonals *s, int count,
                                const prime_tables *tables) {
    __m256i sums[4] = {0};
#pragma GCC unroll 4
    for (int j = 0; j < count; j++)
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            sums[k] = _mm256_add_epi32(
                sums[k], _mm256_add_epi32(_mm256_madd_epi16(a[j].x, s[j].entry[k + 2]),
                                          _mm256_madd_epi16(a[j].y, s[j].entry[k])));
    return (pair){narrow(sums[0], sums[1], tables), narrow(sums[2], sums[3], tables)};
}

/* Each pass reduces its inputs and then grows them eightfold at most. */
static __attribute__((noinline)) void backward(polynomial *values, const prime_tables *tables) {
#pragma GCC unroll 1
    for (int first = 0; first < PAIRS; first += MERGED_TOGETHER) {
        __m256i *x = values->half[0] + first, *y = values->half[1] + first;
        pair v[MERGED_TOGETHER];
        for (int i = 0; i < MERGED_TOGETHER; i++)
            v[i] = (pair){reduce(x[i], tables), reduce(y[i], tables)};
        merge_inner(v, first, MERGED_TOGETHER, tables);
        for (int i = 0; i < MERGED_TOGETHER; i++) {
            x[i] = v[i].x;
            y[i] = v[i].y;
        }
    }
    for (int h = 0; h < 2; h++) {
        __m256i v[PAIRS];
        for (int i = 0; i < PAIRS; i++)
            v[i] = reduce(values->half[h][i], tables);
        merge_outer(v, tables);
#pragma GCC unroll 8
        for (int i = 0; i < PAIRS; i++)
            values->half[h][i] = v[i];
    }
}

NTT_INLINE __m256i recombine(__m256i first, __m256i second) {
    const __m256i remainder = reduce(first, &TABLES[0]);
    const __m256i quotient = multiply(_mm256_sub_epi16(second, remainder), &FIRST_PRIME_INVERSE,
                                      (__m256i)TABLES[1].prime);
    const __m256i multiple =
        _mm256_mullo_epi16(reduce(quotient, &TABLES[1]), (__m256i)TABLES[0].prime);
    return _mm256_add_epi16(remainder, multiple) & _mm256_set1_epi16(RING_Q - 1);
}

NTT_INLINE __m256i centre(__m256i x) {
    return _mm256_srai_epi16(_mm256_slli_epi16(x, 16 - SABER_LOG_Q), 16 - SABER_LOG_Q);
}

NTT_INLINE void dot(int16_t *c, const int16_t *a, const saber_prepared *prepared, int count) {
    polynomial centred[SABER_RANK], partial[SABER_RANK], sum[PRIMES];
    for (int j = 0; j < count; j++)
        for (int i = 0; i < VECTORS; i++)
            centred[j].half[i & 1][i >> 1] = centre(((const __m256i *)a)[j * VECTORS + i]);
    for (int p = 0; p < PRIMES; p++) {
        forward_outer(partial, centred, count, &TABLES[p]);
#pragma GCC unroll 1
        for (int i = 0; i < PAIRS; i++) {
            pair v[SABER_RANK];
            forward_inner(v, partial, count, i, &TABLES[p]);
            const pair blocks = multiply_blocks(v, prepared->secret[p][i], count, &TABLES[p]);
            sum[p].half[0][i] = blocks.x;
            sum[p].half[1][i] = blocks.y;
        }
    }
    for (int p = 0; p < PRIMES; p++)
        backward(&sum[p], &TABLES[p]);
    for (int i = 0; i < PAIRS; i++)
        for (int h = 0; h < 2; h++)
            ((__m256i *)c)[2 * i + h] = recombine(sum[0].half[h][i], sum[1].half[h][i]);
}

void saber_prepare(saber_prepared *prepared, const int8_t *s) {
    prepare(prepared, s, SABER_RANK);
}

void saber_dot(int16_t *c, const int16_t *a, const saber_prepared *prepared) {
    dot(c, a, prepared, SABER_RANK);
}
