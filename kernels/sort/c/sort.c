/* Batcher's merge exchange (Knuth, The Art of Computer Programming, Algorithm 5.2.2M). */
#include "sort/sort.h"

/* Leaves the smaller word in *low. The sign of b - a is corrected where it overflowed. */
static inline void order(int32_t *low, int32_t *high) {
    uint32_t a = (uint32_t)*low, b = (uint32_t)*high;
    uint32_t differing = a ^ b, difference = b - a;
    uint32_t below = difference ^ (differing & (difference ^ b));
    uint32_t exchange = differing & (uint32_t)((int32_t)below >> 31);
    *low = (int32_t)(a ^ exchange);
    *high = (int32_t)(b ^ exchange);
}

/* Orders low[i] with high[i] for every i < count whose bit `run` is clear. The two sets of words
 * interleave but never meet. */
static inline void order_runs(int32_t *restrict low, int32_t *restrict high, size_t count,
                              size_t run) {
    size_t start = 0;
    for (; start + run <= count; start += 2 * run)
        for (size_t i = 0; i < run; i++)
            order(low + start + i, high + start + i);
    for (; start < count; start++)
        order(low + start, high + start);
}

/* Short runs are most of the work, and a constant length lets the compiler unroll them. */
static void pass(int32_t *low, int32_t *high, size_t count, size_t run) {
    if (run == 1)
        order_runs(low, high, count, 1);
    else if (run == 2)
        order_runs(low, high, count, 2);
    else if (run == 4)
        order_runs(low, high, count, 4);
    else
        order_runs(low, high, count, run);
}

void sort_int32(int32_t *words, size_t count) {
    if (count < 2)
        return;
    size_t top = 1;
    while (2 * top < count)
        top *= 2;
    for (size_t run = top; run > 0; run /= 2) {
        pass(words, words + run, count - run, run);
        for (size_t reach = top; reach > run; reach /= 2)
            pass(words + run, words + reach, count - reach, run);
    }
}
