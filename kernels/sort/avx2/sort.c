/* A bitonic sorting network on eight columns, one per lane.
 *
 * Word i of column k has rank k * height + i, so nearly every comparison is between whole vectors.
 * A column is 8 or 16 groups of 8, 10, 12 or 14 words. A group fits the registers, and its choice
 * of sizes avoids padding to a power of two: halving a bitonic sequence needs only an even length,
 * and an odd remainder is sorted outright. */
#include "sort/sort.h"
#include <immintrin.h>

#define LANES 8
#define MAX_GROUP 14
#define MAX_GROUPS 16

/* Sizes are constants wherever these are used, so that arrays become registers. */
#define INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif
#define foreach(i, count) UNROLL for (int i = 0; i < (count); i++)

typedef __m256i vec;

INLINE void order(vec *low, vec *high) {
    const vec smaller = _mm256_min_epi32(*low, *high);
    *high = _mm256_max_epi32(*low, *high);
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

INLINE void sort_each_group(vec *words, int height, int group, int bitonic) {
    for (; height > 0; height -= group, words += group) {
        vec x[MAX_GROUP];
        foreach (i, group)
            x[i] = words[i];
        if (bitonic)
            sort_bitonic(x, group);
        else
            sort_vectors(x, group);
        foreach (i, group)
            words[i] = x[i];
    }
}

static void sort_groups(vec *words, int height, int group, int bitonic) {
    if (group == 8)
        sort_each_group(words, height, 8, bitonic);
    else if (group == 10)
        sort_each_group(words, height, 10, bitonic);
    else if (group == 12)
        sort_each_group(words, height, 12, bitonic);
    else
        sort_each_group(words, height, 14, bitonic);
}

/* Splits every `count` groups into bitonic groups in rising order. They hold one bitonic sequence,
 * or with `two_runs` two sorted ones, of which the second is read backwards. */
INLINE void split_each(vec *words, int height, int group, int count, int two_runs) {
    for (; height > 0; height -= count * group, words += count * group)
        for (int i = 0; i < group; i++) {
            vec *upper = words + (two_runs ? group - 1 - i : i), x[MAX_GROUPS];
            foreach (k, count)
                x[k] = (k < count / 2 ? words + i : upper)[k * group];
            foreach (k, count / 2)
                order(x + k, two_runs ? x + count - 1 - k : x + count / 2 + k);
            sort_bitonic(x, count / 2);
            sort_bitonic(x + count / 2, count / 2);
            foreach (k, count)
                (k < count / 2 ? words + i : upper)[k * group] = x[k];
        }
}

static void sort_columns(vec *words, int height, int group) {
    sort_groups(words, height, group, 0);
    for (int count = 2; count * group <= height; count *= 2) {
        if (count == 2)
            split_each(words, height, group, 2, 1);
        else if (count == 4)
            split_each(words, height, group, 4, 1);
        else if (count == 8)
            split_each(words, height, group, 8, 1);
        else
            split_each(words, height, group, 16, 1);
        sort_groups(words, height, group, 1);
    }
}

static void sort_bitonic_columns(vec *words, int height, int group) {
    if (height == 8 * group)
        split_each(words, height, group, 8, 0);
    else
        split_each(words, height, group, 16, 0);
    sort_groups(words, height, group, 1);
}

/* Reverses every run of 2, 4 or 8 lanes. */
INLINE vec reverse_lanes(vec x, int run) {
    if (run == 8)
        return _mm256_permutevar8x32_epi32(x, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
    return run == 4 ? _mm256_shuffle_epi32(x, _MM_SHUFFLE(0, 1, 2, 3))
                    : _mm256_shuffle_epi32(x, _MM_SHUFFLE(2, 3, 0, 1));
}

/* The lower half of every run of lanes from `low`, and the upper half from `high`. */
INLINE vec join_lanes(vec low, vec high, int run) {
    if (run == 8)
        return _mm256_blend_epi32(low, high, 0xF0);
    return run == 4 ? _mm256_blend_epi32(low, high, 0xCC) : _mm256_blend_epi32(low, high, 0xAA);
}

/* Orders the two halves of every run of 2 or 4 lanes. */
INLINE vec split_lanes(vec x, int run) {
    vec other = run == 4 ? _mm256_shuffle_epi32(x, _MM_SHUFFLE(1, 0, 3, 2)) : reverse_lanes(x, 2);
    order(&x, &other);
    return join_lanes(x, other, run);
}

/* Turns every `run` columns, whose two halves are sorted, into bitonic columns in rising order. */
INLINE void split_columns(vec *words, int height, int run) {
    for (vec *top = words, *bottom = words + height - 1; top < bottom; top++, bottom--) {
        vec low = *top, high = reverse_lanes(*bottom, run);
        order(&low, &high);
        vec x = join_lanes(low, high, run), y = reverse_lanes(join_lanes(high, low, run), run);
        if (run > 4)
            x = split_lanes(x, 4), y = split_lanes(y, 4);
        if (run > 2)
            x = split_lanes(x, 2), y = split_lanes(y, 2);
        *top = x;
        *bottom = y;
    }
}

/* Unsorted words may go anywhere. The largest word fills the rest, and sorts to the end. */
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

/* Writes the columns one after the other, in whole vectors, as far as `count`. */
static void store_columns(int32_t *out, int count, const vec *words, int height) {
    for (int i = 0; i < height; i += LANES) {
        vec pairs[LANES], quads[LANES];
        for (int k = 0; k < LANES; k += 2) {
            pairs[k] = _mm256_unpacklo_epi32(words[i + k], words[i + k + 1]);
            pairs[k + 1] = _mm256_unpackhi_epi32(words[i + k], words[i + k + 1]);
        }
        for (int k = 0; k < LANES; k += 2) {
            const vec *from = pairs + (k & 4) + (k >> 1 & 1);
            quads[k] = _mm256_unpacklo_epi64(from[0], from[2]);
            quads[k + 1] = _mm256_unpackhi_epi64(from[0], from[2]);
        }
        foreach (k, LANES / 2) {
            const int low = k * height + i, high = low + LANES / 2 * height;
            if (low < count)
                *(vec *)(out + low) = _mm256_permute2x128_si256(quads[k], quads[k + 4], 0x20);
            if (high < count)
                *(vec *)(out + high) = _mm256_permute2x128_si256(quads[k], quads[k + 4], 0x31);
        }
    }
}

void sort_int32(int32_t *words, size_t count) {
    const int total = (int)count, groups = total <= LANES * 8 * MAX_GROUP ? 8 : MAX_GROUPS;
    int group = 8;
    while (LANES * groups * group < total)
        group += 2;
    const int height = groups * group;

    vec columns[SORT_MAX_COUNT / LANES];
    load_columns(columns, height, words, total);
    sort_columns(columns, height, group);
    split_columns(columns, height, 2);
    sort_bitonic_columns(columns, height, group);
    split_columns(columns, height, 4);
    sort_bitonic_columns(columns, height, group);
    split_columns(columns, height, 8);
    sort_bitonic_columns(columns, height, group);
    store_columns(words, total, columns, height);
}
