/* Bitonic merges, three layers at a time on eight words in registers.
 *
 * Each merge starts by comparing mirrored places, so every comparison ascends and the words past
 * the end can be left out as if they were infinite. */
#include "sort/sort.h"
#include <stdbool.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 12")

enum { GROUP = 8, PADDING = 32, LOG_MAX_SIZE = 11 };

_Static_assert(SORT_MAX_COUNT <= 1 << LOG_MAX_SIZE, "the last merge covers every word");

/* UMAAL makes a(2^32 - 1) + a + b, whose words are b and a: an exchange in one instruction. It
 * takes its cycle when IT skips it too, and the IT is free after a 16-bit CMP. */
INLINE void order(int32_t *low, int32_t *high) {
    __asm__("cmp %0, %1\n\t"
            "it gt\n\t"
            "umaalgt %0, %1, %0, %2"
            : "+r"(*low), "+r"(*high)
            : "r"(UINT32_MAX)
            : "cc");
}

/* The first layers of a merge of `size` words; word i meets word i ^ partner(...). */
INLINE size_t partner(size_t size, int layer, bool mirrored) {
    return mirrored && layer == 0 ? size - 1 : size >> (layer + 1);
}

INLINE void merge_group(int32_t v[GROUP], size_t size, bool mirrored) {
    UNROLLED for (int layer = 0; layer < 3; layer++) {
        UNROLLED for (size_t i = 0; i < GROUP; i++) {
            const size_t j = i ^ partner(size, layer, mirrored);
            if (i < j)
                order(&v[i], &v[j]);
        }
    }
}

/* For each run of eight neighbours: the last layers of a merge, or else a whole sort. */
INLINE void neighbours(int32_t *words, const int32_t *end, size_t size, bool whole) {
    for (; words < end; words += GROUP) {
        int32_t v[GROUP];
        UNROLLED for (int i = 0; i < GROUP; i++) v[i] = words[i];
        if (whole) {
            merge_group(v, 2, true);
            merge_group(v, 4, true);
        }
        merge_group(v, size, whole);
        UNROLLED for (int i = 0; i < GROUP; i++) words[i] = v[i];
    }
}

/* The same three layers on a last block that has only `count` of its `size` words. */
static __attribute__((noinline)) void short_block(int32_t *words, size_t count, size_t size,
                                                  bool mirrored) {
    for (int layer = 0; layer < 3; layer++) {
        const size_t half = size >> (layer + 1), flip = partner(size, layer, mirrored);
        const int direction = flip == half ? 1 : -1;
        for (size_t start = half; start < count; start += 2 * half) {
            int32_t *low = words + (start ^ flip), *high = words + start;
            const int32_t *end = words + (start + half < count ? start + half : count);
            for (; high < end; high += 4, low += 4 * direction) {
                UNROLLED for (int i = 0; i < 4; i++) order(low + i * direction, high + i);
            }
        }
    }
}

INLINE void three_layers(int32_t *words, const int32_t *end, size_t size, bool mirrored) {
    const size_t gap = size / GROUP;
    for (; (size_t)(end - words) >= size; words += size)
        for (int32_t *low = words, *high = words + gap - 1; low < words + gap; low++, high--) {
            int32_t v[GROUP], *upper = mirrored ? high : low;
            UNROLLED for (size_t i = 0; i < GROUP; i++) v[i] = (i < 4 ? low : upper)[i * gap];
            merge_group(v, GROUP, mirrored);
            UNROLLED for (size_t i = 0; i < GROUP; i++)(i < 4 ? low : upper)[i * gap] = v[i];
        }
    if (size > PADDING)
        short_block(words, (size_t)(end - words), size, mirrored);
}

void sort_int32(int32_t *words, size_t count) {
    for (; count % PADDING; count++)
        words[count] = INT32_MAX;
    const int32_t *end = words + count;
    neighbours(words, end, GROUP, true);
    UNROLLED for (int log = 4; log <= LOG_MAX_SIZE; log++) {
        if (count <= (size_t)1 << (log - 1))
            break;
        UNROLLED for (int left = log; left > 0; left -= 3) {
            if (left > 3)
                three_layers(words, end, (size_t)1 << left, left == log);
            else
                neighbours(words, end, (size_t)1 << left, false);
        }
    }
}
