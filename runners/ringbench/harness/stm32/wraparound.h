/* Narrow hardware counters as 64-bit ones. */
#ifndef RINGBENCH_WRAPAROUND_H
#define RINGBENCH_WRAPAROUND_H

#include <stdint.h>

#define SYSTICK_BITS 24
#define SYSTICK_MASK ((1u << SYSTICK_BITS) - 1)

/* DWT: right if fewer than 2^32 cycles, 179 s, passed since `last`. The runner waits less. */
static inline uint64_t ringbench_widen(uint64_t last, uint32_t now) {
    return last + (uint32_t)(now - (uint32_t)last);
}

/* SysTick counts down and raises its interrupt on reaching 0. With interrupts off, read the value,
 * then the pending flag, then the value again. If the flag was set, `wraps` is one behind and only
 * the second value is surely from after the wrap; if not, only the first is surely from before. */
static inline uint64_t ringbench_systick_total(uint32_t wraps, uint32_t first, int pending,
                                               uint32_t second) {
    uint32_t elapsed = (0u - (pending ? second : first)) & SYSTICK_MASK;
    return ((uint64_t)wraps + (pending != 0)) << SYSTICK_BITS | elapsed;
}

#endif
