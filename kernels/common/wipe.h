#ifndef RB_WIPE_H
#define RB_WIPE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The compiler must assume that this memory is read here. */
static inline void keep(const void *memory) {
    __asm__ volatile("" : : "r"(memory) : "memory");
}

#define WIPE_STEP 256

/* Zeroes a positive multiple of WIPE_STEP bytes at an address that is aligned to a word. With AVX2
 * any length from WIPE_STEP on will do. */
static inline __attribute__((always_inline)) void wipe(void *memory, size_t length) {
#if defined(__thumb2__)
    register uint32_t a __asm__("r2") = 0, b __asm__("r3") = 0, c __asm__("r4") = 0,
                        d __asm__("r5") = 0;
    register uint32_t e __asm__("r6") = 0, f __asm__("r8") = 0, g __asm__("r10") = 0,
                        h __asm__("r12") = 0;
    char *at = memory, *const end = at + length;
#pragma GCC unroll 1
    do
        __asm__ volatile(".rept %c1\n stmia %0!, {r2-r6, r8, r10, r12}\n .endr"
                         : "+r"(at)
                         : "i"(WIPE_STEP / 32), "r"(a), "r"(b), "r"(c), "r"(d), "r"(e), "r"(f),
                           "r"(g), "r"(h)
                         : "memory");
    while (at != end);
#elif __SIZEOF_POINTER__ == 4
    /* A microcontroller's C library may set one byte at a time. */
    volatile uint32_t *word = memory, *const end = word + length / sizeof *word;
    do {
#pragma GCC unroll 64
        for (size_t i = 0; i < WIPE_STEP / sizeof *word; i++)
            word[i] = 0;
        word += WIPE_STEP / sizeof *word;
    } while (word != end);
#elif defined(__aarch64__)
    /* One instruction zeroes a cache line, where the system allows it and lines have this size. */
    enum { LINE = 64, LINES_OF_64_ALLOWED = 4 };
    uint64_t block_id;
    __asm__("mrs %0, dczid_el0" : "=r"(block_id));
    if (block_id == LINES_OF_64_ALLOWED) {
        char *const last = (char *)memory + length - WIPE_STEP;
        memset(memory, 0, LINE);
        for (char *at = memory; at < last;)
#pragma GCC unroll 4
            for (int i = 0; i < WIPE_STEP / LINE; i++)
                __asm__ volatile("dc zva, %0" : : "r"(at += LINE) : "memory");
        memset(last, 0, WIPE_STEP);
    } else
        memset(memory, 0, length);
#elif defined(__AVX2__)
    /* Aligned stores are a tenth faster than the C library's string instruction on Zen 4. */
    typedef char block __attribute__((vector_size(32), may_alias, aligned(1)));
    char *const last = (char *)memory + length - WIPE_STEP;
    *(volatile block *)memory = (block){0};
    for (char *at = (char *)memory + -(uintptr_t)memory % sizeof(block);; at += WIPE_STEP) {
        volatile block *const step = (block *)(at < last ? at : last);
#pragma GCC unroll 8
        for (size_t i = 0; i < WIPE_STEP / sizeof(block); i++)
            step[i] = (block){0};
        if (at >= last)
            break;
    }
#else
    memset(memory, 0, length);
#endif
    keep(memory);
}

#endif
