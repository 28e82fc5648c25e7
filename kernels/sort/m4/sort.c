#include "sort/sort.h"
#include "params.h"

/* Sorts RING_N words. */
#define sort_network RB_NAME(sort_network)
void sort_network(int32_t *words);

void sort_int32(int32_t *words, size_t count) {
#pragma GCC unroll 1
    for (; count < RING_N; count++)
        words[count] = INT32_MAX;
    sort_network(words);
}
