/* The bitonic network of sort/x86/columns.h on eight columns. */
#include "sort/x86/columns.h"

static void sort_bitonic_columns(vec *words, int height, int group) {
    if (height == FEW_GROUPS * group)
        split_each(words, height, group, FEW_GROUPS, 0);
    else
        split_each(words, height, group, MAX_GROUPS, 0);
    sort_groups(words, height, group, 1);
}

/* Lanes i and j of each half of a, and then the same of b. */
#define PICK(a, b, i, j) (vec) _mm256_shuffle_ps((__m256)(a), (__m256)(b), _MM_SHUFFLE(j, i, j, i))

/* Orders neighbouring lanes: the smaller of a's two pairs and then of b's go to a. */
INLINE void order_neighbours(vec *a, vec *b) {
    const vec even = PICK(*a, *b, 0, 2);
    *b = PICK(*a, *b, 1, 3);
    *a = even;
    order(a, b);
}

/* Turns every `run` columns, whose two halves are sorted, into bitonic columns in rising order, in
 * one row from the top and the same from the bottom. From a run of 4 on, the middle two of every
 * four columns have changed lanes, which saves putting them back. */
INLINE void split_lanes(vec *top, vec *bottom, int run) {
    vec low = *top, high;
    if (run == 2) {
        high = _mm256_shuffle_epi32(*bottom, _MM_SHUFFLE(2, 3, 0, 1));
        order(&low, &high);
        *top = _mm256_blend_epi32(low, high, 0xAA);
        *bottom =
            _mm256_shuffle_epi32(_mm256_blend_epi32(high, low, 0xAA), _MM_SHUFFLE(2, 3, 0, 1));
    } else if (run == 4) {
        high = _mm256_shuffle_epi32(*bottom, _MM_SHUFFLE(0, 1, 2, 3));
        order(&low, &high);
        order_neighbours(&low, &high);
        *top = PICK(low, high, 0, 3);
        *bottom = PICK(low, high, 1, 2);
    } else {
        high = _mm256_permutevar8x32_epi32(*bottom, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
        order(&low, &high);
        order_neighbours(&low, &high);
        order_neighbours(&low, &high);
        const vec lower = PICK(low, high, 0, 2), upper = PICK(low, high, 1, 3);
        *top = _mm256_blend_epi32(lower, upper, 0xF0);
        *bottom = _mm256_permute2x128_si256(lower, upper, 0x21);
    }
}

INLINE void split_columns(vec *words, int height, int run) {
    for (vec *top = words, *bottom = words + height - 1; top < bottom; top += 4, bottom -= 4)
        foreach (i, 4)
            split_lanes(top + i, bottom - i, run);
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
        vec quads[LANES];
        transpose_quads(quads, words + i);
        foreach (k, LANES / 2) {
            const int low = (k % 2 * 2 + k / 2) * height + i, high = low + LANES / 2 * height;
            if (low < count)
                *(vec *)(out + low) = _mm256_permute2x128_si256(quads[k], quads[k + 4], 0x20);
            if (high < count)
                *(vec *)(out + high) = _mm256_permute2x128_si256(quads[k], quads[k + 4], 0x31);
        }
    }
}

void sort_int32(int32_t *words, size_t count) {
    const int total = (int)count, group = group_for(total), height = groups_for(total) * group;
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
