/* The fixed-rate timer that every processor has. Fences keep the timed work between two readings.
 */
#ifndef RINGBENCH_TICKS_H
#define RINGBENCH_TICKS_H

#include <stdint.h>

#ifdef __x86_64__
#define TICKS_NAME "ticks:tsc"

static inline uint64_t ringbench_ticks(void) {
    uint32_t low, high;
    __asm__ volatile("lfence\n\trdtsc\n\tlfence" : "=a"(low), "=d"(high) : : "memory");
    return (uint64_t)high << 32 | low;
}
#else
#define TICKS_NAME "ticks:cntvct"

static inline uint64_t ringbench_ticks(void) {
    uint64_t value;
    __asm__ volatile("isb\n\tmrs %0, cntvct_el0\n\tisb" : "=r"(value) : : "memory");
    return value;
}
#endif

#endif
