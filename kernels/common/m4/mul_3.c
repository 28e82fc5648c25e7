/* Products of ternary polynomials modulo 3, as a Toeplitz matrix of trits times a vector, four
 * coefficients a word. */
#include "bytes.h"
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
    VECTOR_WORDS = PIECES * PIECE_WORDS,
    RESULT_WORDS = (RING_N + 3) / 4,
    /* A word's low bytes also come from the word before, so the sums start a word early. */
    MAIN_DIAGONAL = VECTOR_WORDS + 1,
};

_Static_assert(RING_N % 4 == 1, "the diagonals that wrap are whole words");

/* Each byte of sums[k] is at most 250, and counts modulo 3 that of the sum of vector[j] *
 * matrix[VECTOR_WORDS + k - j], as polynomials of four signed bytes. What piece i of the sums
 * carries into the next is left apart, in sums[VECTOR_WORDS + i]. */
#define ternary_product RB_NAME(ternary_product)
void ternary_product(uint32_t sums[VECTOR_WORDS + PIECES], const uint32_t matrix[2 * VECTOR_WORDS],
                     const uint32_t vector[VECTOR_WORDS]);

/* 16 is 1 modulo 3. A byte shrinks to at most 30, and a second time to 15. */
static inline uint32_t add_nibbles(uint32_t x) {
    return x - 15 * (x >> 4 & 15 * EACH_BYTE);
}

/* Up to 15, (x + 1) * 11 / 32 rounds x / 3. */
static inline uint32_t centre_bytes(uint32_t x) {
    x = add_nibbles(add_nibbles(x));
    return __usub8(x, 3 * ((x + EACH_BYTE) * 11 >> 5 & 7 * EACH_BYTE));
}

/* Diagonal d is a[d]. Above the main one it wraps around: x^n is 1, or x + 1. */
static void lay_out(uint32_t *matrix, const int8_t *a) {
    uint32_t *wrapped = matrix + MAIN_DIAGONAL - RING_N / 4;
    memset(matrix, 0, (size_t)(wrapped - matrix) * sizeof *matrix);
    for (int i = 0; i < RING_N / 4; i++) {
        wrapped[i] = load_le32((const uint8_t *)a + 4 * i + 1);
#ifndef RING_CYCLIC
        wrapped[i] = __uadd8(wrapped[i], load_le32((const uint8_t *)a + 4 * i));
#endif
    }
    int8_t *diagonals = (int8_t *)(matrix + MAIN_DIAGONAL);
    memcpy(diagonals, a, RING_N);
    memset(diagonals + RING_N, 0, 4 * (2 * VECTOR_WORDS - MAIN_DIAGONAL) - RING_N);
#ifndef RING_CYCLIC
    diagonals[0] += a[RING_N - 1];
#endif
}

#ifdef RING_CYCLIC
void poly_mul_3(int8_t *c, const int8_t *a, const int8_t *b) {
#else
void ring_mul_3(int8_t *c, const int8_t *a, const int8_t *b) {
#endif
    uint32_t matrix[2 * VECTOR_WORDS], vector[VECTOR_WORDS];
    uint32_t early[VECTOR_WORDS + PIECES], *sums = early + 1;
    lay_out(matrix, a);
    memcpy(vector, b, RING_N);
    memset((uint8_t *)vector + RING_N, 0, sizeof vector - RING_N);
    ternary_product(early, matrix, vector);
    for (int i = 1; i < PIECES; i++) {
        uint32_t *first = early + i * PIECE_WORDS;
        *first = add_nibbles(*first) + add_nibbles(early[VECTOR_WORDS + i - 1]);
    }

    const int last = (int8_t)centre_bytes(sums[RING_N / 4]);
#ifdef RING_CYCLIC
    const uint32_t correction = (uint32_t)(3 - last) * EACH_BYTE; /* reduces modulo Phi */
#else
    /* Row 0 is the one that is not Toeplitz: it has gained coefficient n - 1 of the whole product.
     */
    const uint32_t correction = 0;
    sums[0] += (uint32_t)(3 - last + a[RING_N - 1] * b[RING_N - 1]);
#endif
    for (int i = 0; i < RESULT_WORDS; i++)
        store_le32((uint8_t *)c + 4 * i, centre_bytes(sums[i] + correction));
    memset(c + RING_N, 0, RING_PADDED - RING_N);
}
