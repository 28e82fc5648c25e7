/* The NTTs of saber/avx2/ntt.c with a whole polynomial in sixteen registers, each of which is two
 * neighbouring vectors of that file. It reduces wherever that file does, so the same proof holds.
 */
#include "saber/products.h"
#include "saber/x86/blocks.h"

/* The butterflies between registers that are `half` apart, with a root for each block. */
INLINE void split_layer(vec v[VECTORS], int half) {
    const factor *roots = afresh(ROOTS) + VECTORS / (2 * half);
    foreach (i, VECTORS)
        if (!(i & half))
            split(&v[i], &v[i + half], &roots[i / (2 * half)]);
}

INLINE void merge_layer(vec v[VECTORS], int half) {
    const factor *roots = afresh(INVERSE_ROOTS) + VECTORS / (2 * half);
    foreach (i, VECTORS)
        if (!(i & half))
            merge(&v[i], &v[i + half], &roots[i / (2 * half)]);
}

/* The lower halves of two registers to the first, and the upper halves to the second. */
INLINE void exchange_halves(vec v[2]) {
    const vec lower = _mm512_shuffle_i64x2(v[0], v[1], 0x44);
    v[1] = _mm512_shuffle_i64x2(v[0], v[1], 0xee);
    v[0] = lower;
}

/* Sixteen coefficients, with each eight repeated for the second prime. */
INLINE vec spread(__m256i coefficients) {
    const vec x = _mm512_castsi256_si512(coefficients);
    return _mm512_shuffle_i64x2(x, x, 0x50);
}

/* From the third layer on. The tables' entries from VECTORS on have a root for each half. */
INLINE void finish_forward(polynomial *out, vec v[VECTORS]) {
    split_layer(v, 2);
    split_layer(v, 1);
    const factor *roots = afresh(ROOTS) + VECTORS;
    foreach (i, PAIRS)
        exchange_halves(v + 2 * i);
    foreach (i, PAIRS) {
        split(v + 2 * i, v + 2 * i + 1, roots + i);
        shuffle_pair(v + 2 * i, ZIP_32);
    }
    foreach (i, PAIRS) {
        split(v + 2 * i, v + 2 * i + 1, roots + PAIRS + i);
        shuffle_pair(v + 2 * i, EXCHANGE_64);
    }
    foreach (i, VECTORS)
        out->vector[i] = v[i];
}

void saber_prepare(saber_prepared *prepared, const int8_t *s) {
    polynomial values[SABER_RANK];
#pragma GCC unroll 1
    for (int j = 0; j < SABER_RANK; j++) {
        vec v[VECTORS];
        foreach (i, VECTORS)
            v[i] = spread(_mm256_cvtepi8_epi16(((const __m128i *)s)[j * VECTORS + i]));
        foreach (i, VECTORS / 4)
            split_secret_twice(v + i, VECTORS / 4);
        finish_forward(values + j, v);
    }
    lay_out(prepared, values);
}

INLINE void backward(vec v[VECTORS]) {
    const factor *roots = afresh(INVERSE_ROOTS) + VECTORS;
    foreach (i, PAIRS) {
        shuffle_pair(v + 2 * i, EXCHANGE_64);
        merge(v + 2 * i, v + 2 * i + 1, roots + PAIRS + i);
    }
    foreach (i, PAIRS) {
        shuffle_pair(v + 2 * i, UNZIP_32);
        merge(v + 2 * i, v + 2 * i + 1, roots + i);
    }
    foreach (i, PAIRS)
        exchange_halves(v + 2 * i);
    merge_layer(v, 1);
    foreach (i, VECTORS)
        v[i] = 2 * (i % 2) < INNER_REDUCTIONS ? reduce(v[i]) : v[i];
    merge_layer(v, 2);
    merge_layer(v, 4);
    merge_layer(v, 8);
    foreach (i, 2 * OUTER_REDUCTIONS)
        v[i] = reduce(v[i]);
}

void saber_dot(int16_t *c, const int16_t *a, const saber_prepared *prepared) {
    const vec half = _mm512_set1_epi16(RING_Q / 2);
    polynomial values[SABER_RANK];
    vec v[VECTORS];
#pragma GCC unroll 1
    for (int j = 0; j < SABER_RANK; j++, a += RING_N) {
        foreach (i, PAIRS) {
            const vec centred = _mm512_sub_epi16(_mm512_loadu_si512(a + 32 * i) ^ half, half);
            v[2 * i] = _mm512_shuffle_i64x2(centred, centred, 0x50);
            v[2 * i + 1] = _mm512_shuffle_i64x2(centred, centred, 0xfa);
        }
        split_layer(v, 8);
        split_layer(v, 4);
        finish_forward(values + j, v);
    }
    multiply_blocks(values, values, prepared);
    foreach (i, VECTORS)
        v[i] = values->vector[i];
    backward(v);
    foreach (i, PAIRS) {
        const vec first = _mm512_shuffle_i64x2(v[2 * i], v[2 * i + 1], 0x88);
        const vec second = _mm512_shuffle_i64x2(v[2 * i], v[2 * i + 1], 0xdd);
        _mm512_storeu_si512(c + 32 * i, recombine(first, second));
    }
}
