/* The generated network has one size, the least that holds RING_N words; `count` is at most that.
 */
#include "sort/sort.h"
#include "sort_network.h"
#include <arm_neon.h>
#include <string.h>

enum { QUARTER = SORT_CAPACITY / 4 };

void sort_int32(int32_t *words, size_t count) {
    RB_ALIGNED int32_t columns[SORT_CAPACITY], quarters[SORT_CAPACITY];
    memcpy(columns, words, count * sizeof *words);
    for (size_t i = count; i < SORT_CAPACITY; i++)
        columns[i] = INT32_MAX;
    sort_columns(columns, quarters);
#pragma GCC unroll 4
    for (size_t i = 0; i < QUARTER; i += 4) {
        const int32x4x4_t lanes = vld4q_s32(columns + 4 * i);
        for (size_t lane = 0; lane < 4; lane++)
            vst1q_s32(quarters + lane * QUARTER + i, lanes.val[lane]);
    }
    sort_merge_quarters(quarters, columns);
    memcpy(words, quarters, count * sizeof *words);
}
