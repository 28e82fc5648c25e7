/* Products of ternary polynomials modulo 3, as a Toeplitz matrix of trits times a vector, four
 * coefficients a word. */
#include "params.h"
#include "ternary_sizes.h"
#include <arm_acle.h>
#include <string.h>

#ifdef RING_CYCLIC
#include "ntru/poly.h"
#else
#include "ntruprime/arithmetic.h"
#endif

#define EACH_BYTE 0x01010101u

enum {
    VECTOR_WORDS = CHUNKS * CHUNK_WORDS,
    RESULT_WORDS = (RING_N + 3) / 4,
    /* A word's low bytes also come from the word before, so the sums start a turn early. */
    LEAD = OUTPUT_WORDS,
    MAIN_DIAGONAL = VECTOR_WORDS + LEAD,
    MATRIX_WORDS = MAIN_DIAGONAL + RESULT_WORDS + OUTPUT_WORDS,
};

/* Adds to each byte of sums[k] something congruent to that of the sum of matrix[k - j] * vector[j]
 * over one chunk, up to OUTPUT_WORDS - 1 words past `end`. After all chunks a byte is at most 250.
 */
#define ternary_chunk RB_NAME(ternary_chunk)
void ternary_chunk(uint32_t *sums, const uint32_t *matrix, const uint32_t *vector,
                   const uint32_t *end);

/* Four signed bytes become the value of their polynomial at 256. */
static void substitute(uint32_t *words, int count) {
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        words[i] -= (words[i] & 0x80 * EACH_BYTE) << 1;
}

/* Bytes from 0 to 4, centred modulo 3. */
static inline uint32_t centre_small(uint32_t x) {
    const uint32_t above_one = (x + 6 * EACH_BYTE) >> 3 & EACH_BYTE;
    return __usub8(x, 3 * above_one);
}

/* 16 and 4 are 1 modulo 3. A byte shrinks to at most 30, 9 and then 4. */
static inline uint32_t centre_bytes(uint32_t x) {
    x = (x & 15 * EACH_BYTE) + (x >> 4 & 15 * EACH_BYTE);
    x = (x & 3 * EACH_BYTE) + (x >> 2 & 7 * EACH_BYTE);
    return centre_small((x & 3 * EACH_BYTE) + (x >> 2 & 3 * EACH_BYTE));
}

/* Diagonal d is a[d]. Above the main one it wraps around: x^n is 1, or x + 1. */
static void lay_out(uint32_t matrix[MATRIX_WORDS], const int8_t *a) {
    int8_t *diagonals = (int8_t *)(matrix + MAIN_DIAGONAL);
    memcpy(diagonals - RING_N, a, RING_N);
    memcpy(diagonals, a, RING_N);
#ifndef RING_CYCLIC
    for (int d = -3; d + 3 > -RING_N; d -= 4) {
        uint32_t own, before;
        memcpy(&own, diagonals + d, sizeof own);
        memcpy(&before, diagonals + d - 1, sizeof before);
        own = centre_bytes(__uadd8(__uadd8(own, before), 3 * EACH_BYTE));
        memcpy(diagonals + d, &own, sizeof own);
    }
#endif
    substitute(matrix, MATRIX_WORDS);
}

#ifdef RING_CYCLIC
void poly_mul_3(int8_t *c, const int8_t *a, const int8_t *b) {
#else
void ring_mul_3(int8_t *c, const int8_t *a, const int8_t *b) {
#endif
    uint32_t matrix[MATRIX_WORDS] = {0}, vector[VECTOR_WORDS] = {0};
    uint32_t padded_sums[LEAD + RESULT_WORDS + OUTPUT_WORDS] = {0}, *sums = padded_sums + LEAD;
    lay_out(matrix, a);
    memcpy(vector, b, RING_N);
    substitute(vector, VECTOR_WORDS);
    for (int j = 0; j < VECTOR_WORDS; j += CHUNK_WORDS)
        ternary_chunk(padded_sums, matrix + VECTOR_WORDS - j, vector + j, sums + RESULT_WORDS);

    const int last = (int8_t)centre_bytes(((const uint8_t *)sums)[RING_N - 1]);
#ifdef RING_CYCLIC
    const uint32_t correction = (uint32_t)(3 - last) * EACH_BYTE; /* reduces modulo Phi */
#else
    /* Row 0 is the one that is not Toeplitz: it has gained coefficient n - 1 of the whole product.
     */
    const uint32_t correction = 0;
    sums[0] += (uint32_t)(3 - last + a[RING_N - 1] * b[RING_N - 1]);
#endif
    for (int i = 0; i < RESULT_WORDS; i++) {
        const uint32_t word = centre_bytes(sums[i] + correction);
        memcpy(c + 4 * i, &word, sizeof word);
    }
    memset(c + RING_N, 0, RING_PADDED - RING_N);
}
