/* The bitonic network of sort/x86/columns.h on eight columns. AVX-512 uses it too: on Zen 4
 * sixteen columns take a seventh longer. */
#include "sort/x86/columns.h"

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

/* That, and the split of each column into bitonic groups. Stores limit the speed, so both are one
 * pass where the registers nearly allow it. */
INLINE void merge_columns(vec *words, int run) {
    if (GROUPS == 8)
#pragma GCC unroll 1
        for (vec *top = words, *bottom = words + GROUP - 1; top < bottom; top++, bottom--) {
            enum { HALF = GROUPS / 2 };
            vec x[GROUPS], y[GROUPS];
            foreach (k, HALF) {
                const int mirror = HALF - 1 - k;
                x[k] = top[k * GROUP], y[mirror + HALF] = bottom[(mirror + HALF) * GROUP];
                split_lanes(x + k, y + mirror + HALF, run);
                x[k + HALF] = top[(k + HALF) * GROUP], y[mirror] = bottom[mirror * GROUP];
                split_lanes(x + k + HALF, y + mirror, run);
                order(x + k, x + k + HALF);
                order(y + mirror, y + mirror + HALF);
            }
            foreach (part, 4) {
                vec *const quarter = (part < 2 ? x : y) + part % 2 * HALF;
                sort_bitonic(quarter, HALF);
                foreach (k, HALF)
                    (part < 2 ? top : bottom)[(part % 2 * HALF + k) * GROUP] = quarter[k];
            }
        }
    else {
        for (vec *top = words, *bottom = words + HEIGHT - 1; top < bottom; top += 4, bottom -= 4)
            foreach (i, 4)
                split_lanes(top + i, bottom - i, run);
        split_each(words, GROUPS, 0);
    }
    sort_bitonic_groups(words);
}

/* Transposes the 4 x 4 matrices in each 128 bits of the first four rows, and of the next four. */
INLINE void transpose_quads(vec quads[8], const vec rows[8]) {
    vec pairs[8];
    for (int k = 0; k < 8; k += 2) {
        pairs[k] = V(unpacklo_epi32)(rows[k], rows[k + 1]);
        pairs[k + 1] = V(unpackhi_epi32)(rows[k], rows[k + 1]);
    }
    for (int k = 0; k < 8; k += 2) {
        const vec *from = pairs + (k & 4) + (k >> 1 & 1);
        quads[k] = V(unpacklo_epi64)(from[0], from[2]);
        quads[k + 1] = V(unpackhi_epi64)(from[0], from[2]);
    }
}

/* Writes the columns one after the other, in whole vectors, as far as `count`. */
static void store_columns(int32_t *out, int count, const vec *words) {
    for (int i = 0; i < HEIGHT; i += LANES) {
        vec quads[LANES];
        transpose_quads(quads, words + i);
        foreach (k, LANES / 2) {
            const int low = (k % 2 * 2 + k / 2) * HEIGHT + i, high = low + LANES / 2 * HEIGHT;
            if (low < count)
                *(vec *)(out + low) = _mm256_permute2x128_si256(quads[k], quads[k + 4], 0x20);
            if (high < count)
                *(vec *)(out + high) = _mm256_permute2x128_si256(quads[k], quads[k + 4], 0x31);
        }
    }
}

void sort_int32(int32_t *words, size_t count) {
    vec columns[HEIGHT];
    sort_columns(columns, words, (int)count);
    merge_columns(columns, 2);
    merge_columns(columns, 4);
    merge_columns(columns, 8);
    store_columns(words, (int)count, columns);
}
