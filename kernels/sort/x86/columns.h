/* A bitonic sorting network with a column in each lane: the steps within columns.
 *
 * Word i of column k has rank k * HEIGHT + i, so nearly every comparison is between whole vectors.
 * The network is for the scheme's n. A column is 8 or 16 groups of 8 to 14 words. A group fits the
 * registers, and its choice of sizes avoids padding to a power of two: halving a bitonic sequence
 * needs only an even length, and an odd remainder is sorted outright. */
#ifndef RB_SORT_COLUMNS_H
#define RB_SORT_COLUMNS_H

#define VECTOR_BYTES 32
#include "params.h"
#include "sort/sort.h"
#include "x86/vector.h"

enum {
    LANES = VECTOR_BYTES / 4,
    GROUPS = RING_N <= LANES * 8 * 14 ? 8 : 16,
    GROUP = (RING_N + 2 * LANES * GROUPS - 1) / (2 * LANES * GROUPS) * 2,
    HEIGHT = GROUPS * GROUP,
};

_Static_assert(8 <= GROUP && GROUP <= 14, "a group fits the registers");

INLINE void order(vec *low, vec *high) {
    const vec smaller = V(min_epi32)(*low, *high);
    *high = V(max_epi32)(*low, *high);
    *low = smaller;
}

/* One round of Batcher's merge exchange: orders x[i] with x[i + distance] where bit `run` of i is
 * as in `side`. */
INLINE void order_runs(vec *x, int count, int run, int side, int distance) {
    foreach (i, count)
        if ((i & run) == side && i + distance < count)
            order(x + i, x + i + distance);
}

INLINE void merge_runs(vec *x, int count, int run) {
    order_runs(x, count, run, 0, run);
    if (run < 8)
        order_runs(x, count, run, run, 8 - run);
    if (run < 4)
        order_runs(x, count, run, run, 4 - run);
    if (run < 2)
        order_runs(x, count, run, run, 2 - run);
}

/* Sorts up to 16 vectors. */
INLINE void sort_vectors(vec *x, int count) {
    merge_runs(x, count, 8);
    merge_runs(x, count, 4);
    merge_runs(x, count, 2);
    merge_runs(x, count, 1);
}

/* Splits `pieces` bitonic sequences into twice as many, if their length is even. */
INLINE void halve(vec *x, int count, int pieces) {
    if (count % (2 * pieces))
        return;
    const int half = count / (2 * pieces);
    foreach (i, count)
        if (i % (2 * half) < half)
            order(x + i, x + i + half);
}

/* Sorts a bitonic sequence of up to 14 vectors. */
INLINE void sort_bitonic(vec *x, int count) {
    halve(x, count, 1);
    halve(x, count, 2);
    halve(x, count, 4);
    const int odd = count >> __builtin_ctz((unsigned)count);
    if (odd > 1) {
        sort_vectors(x, odd);
        sort_vectors(x + odd, odd);
    }
    if (odd > 1 && count == 4 * odd) {
        sort_vectors(x + 2 * odd, odd);
        sort_vectors(x + 3 * odd, odd);
    }
}

INLINE void sort_groups(vec *words, const void *in, int height, int bitonic) {
    typedef vec unaligned __attribute__((aligned(4)));
#pragma GCC unroll 1
    for (int at = 0; at < height; at += GROUP) {
        vec x[GROUP];
        foreach (i, GROUP)
            x[i] = ((const unaligned *)in)[at + i];
        if (bitonic)
            sort_bitonic(x, GROUP);
        else
            sort_vectors(x, GROUP);
        foreach (i, GROUP)
            words[at + i] = x[i];
    }
}

static __attribute__((noinline)) void sort_any_groups(vec *words, const void *in, int height) {
    sort_groups(words, in, height, 0);
}

static __attribute__((noinline)) void sort_bitonic_groups(vec *words) {
    sort_groups(words, words, HEIGHT, 1);
}

/* Splits every `count` groups into bitonic groups in rising order. They hold one bitonic sequence,
 * or with `two_runs` two sorted ones, of which the second is read backwards. */
INLINE void split_each(vec *words, int count, int two_runs) {
#pragma GCC unroll 1
    for (vec *const end = words + HEIGHT; words < end; words += count * GROUP)
#pragma GCC unroll 2
        for (int i = 0; i < GROUP; i++) {
            vec *upper = words + (two_runs ? GROUP - 1 - i : i), x[GROUPS];
            foreach (k, count)
                x[k] = (k < count / 2 ? words + i : upper)[k * GROUP];
            foreach (k, count / 2)
                order(x + k, two_runs ? x + count - 1 - k : x + count / 2 + k);
            sort_bitonic(x, count / 2);
            sort_bitonic(x + count / 2, count / 2);
            foreach (k, count)
                (k < count / 2 ? words + i : upper)[k * GROUP] = x[k];
        }
}

/* Copies `count` words, and fills the rest with the largest, which sorts last. */
static void load_columns(vec *words, int height, const int32_t *in, int count) {
    const vec largest = _mm256_set1_epi32(INT32_MAX), *from = (const vec *)in;
    const int whole = count / LANES;
    for (int i = 0; i < height; i++)
        words[i] = i < whole ? from[i] : largest;
    if (count % LANES) {
        const vec lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
        const vec real = _mm256_cmpgt_epi32(_mm256_set1_epi32(count % LANES), lanes);
        words[whole] = _mm256_blendv_epi8(largest, from[whole], real);
    }
}

/* Unsorted words may go anywhere. Groups that need no filling are read from where they are. */
static void sort_columns(vec *words, const int32_t *in, int count) {
    int whole = HEIGHT;
    while (LANES * whole > count)
        whole -= GROUP;
    load_columns(words + whole, HEIGHT - whole, in + LANES * whole, count - LANES * whole);
    sort_any_groups(words, in, whole);
    sort_any_groups(words + whole, words + whole, HEIGHT - whole);
    foreach (level, 4)
        if (2 << level <= GROUPS) {
            split_each(words, 2 << level, 1);
            sort_bitonic_groups(words);
        }
}

#endif
