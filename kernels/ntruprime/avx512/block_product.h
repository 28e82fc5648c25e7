/* The products of ntruprime/x86/blocks.h. A window is one vector, and a permutation of it gives two
 * columns of the matrix for all sixteen rows. */
#ifndef RB_PRIME_BLOCK_PRODUCT_H
#define RB_PRIME_BLOCK_PRODUCT_H

#include "ntruprime/x86/blocks.h"

typedef uint16_t window_lanes __attribute__((vector_size(64)));

/* The index for a permutation of bytes that takes these 16-bit lanes. */
INLINE __m512i taking(window_lanes sources) {
    return (__m512i)(sources * 0x0202 + 0x0100);
}

/* Columns j and j + 1: 32-bit lane k has window[16 + k - j] above its lower neighbour. */
INLINE __m512i window_columns(__m512i window, int j) {
    const window_lanes first = {15, 16, 16, 17, 17, 18, 18, 19, 19, 20, 20, 21, 21, 22, 22, 23,
                                23, 24, 24, 25, 25, 26, 26, 27, 27, 28, 28, 29, 29, 30, 30, 31};
    return _mm512_permutexvar_epi8(taking(first - (uint16_t)j), window);
}

INLINE __m512i accumulate(__m512i sum, int is_first, __m512i columns, const int16_t *pair) {
    if (is_first)
        return _mm512_madd_epi16(columns, _mm512_broadcastd_epi32(_mm_loadu_si32(pair)));
    __asm__("vpdpwssd %2%{1to16%}, %1, %0"
            : "+v"(sum)
            : "v"(columns), "m"(*(const int16_t (*)[2])pair));
    return sum;
}

/* Two blocks of sums over R, side by side. They are reduced in alternate lanes and parted last,
 * since Intel's permutations of two vectors take three steps. */
INLINE __m512i divide_by_r(const __m512i sums[2]) {
    const window_lanes parted = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30,
                                 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31};
    const __m512i swap = _mm512_set4_epi32(0x0d0c0f0e, 0x09080b0a, 0x05040706, 0x01000302);
    const __m512i low = _mm512_mask_shuffle_epi8(sums[0], 0xcccccccccccccccc, sums[1], swap);
    const __m512i high = _mm512_mask_shuffle_epi8(sums[1], 0x3333333333333333, sums[0], swap);
    const __m512i multiple = _mm512_mullo_epi16(low, _mm512_set1_epi16(FIELD_Q_INVERSE));
    const __m512i both =
        _mm512_sub_epi16(high, _mm512_mulhi_epi16(multiple, _mm512_set1_epi16(RING_Q)));
    return _mm512_permutexvar_epi8(taking(parted), both);
}

/* With two sums only, the multiplications would wait in line. */
#define BLOCKS_AT_ONCE 4

INLINE void multiply_blocks(int16_t *pairs, const int16_t *windows) {
    __m512i sums[BLOCKS_AT_ONCE] = {0};
    foreach (j, BLOCK / 2)
        foreach (i, BLOCKS_AT_ONCE) {
            const __m512i columns =
                window_columns(_mm512_loadu_si512(windows + 2 * BLOCK * i), 2 * j);
            sums[i] = accumulate(sums[i], j == 0, columns, pairs + BLOCK * i + 2 * j);
        }
    foreach (i, BLOCKS_AT_ONCE / 2)
        _mm512_storeu_si512(pairs + 2 * BLOCK * i, divide_by_r(sums + 2 * i));
}

INLINE void multiply_rows(lanes rows[2], const int16_t *windows[2][2], const int16_t *pairs[2][2],
                          enum pair_kind kind) {
    /* A sum for each entry of the matrix: with two, the multiplications would wait in line. */
    __m512i sums[2][2] = {0};
    foreach (j, BLOCK / 2)
        foreach (column, 2)
            foreach (row, 2) {
                const __m512i window = _mm512_loadu_si512(windows[row][column]);
                const __m512i columns = window_columns(window, 2 * j + extra_x(kind, row, column));
                sums[column][row] =
                    accumulate(sums[column][row], j == 0, columns, pairs[row][column] + 2 * j);
            }
    foreach (row, 2)
        sums[0][row] = _mm512_add_epi32(sums[0][row], sums[1][row]);
    const __m512i both = divide_by_r(sums[0]);
    rows[0] = _mm512_castsi512_si256(both);
    rows[1] = _mm512_extracti64x4_epi64(both, 1);
}

#endif
