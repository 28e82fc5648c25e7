/* One round of SHA-512, for compression functions that differ in their message schedule. */
#ifndef RB_SHA512_ROUND_H
#define RB_SHA512_ROUND_H

#include <stdint.h>

static inline uint64_t rotate_right(uint64_t x, unsigned bits) {
    return x >> bits | x << (64 - bits);
}

static inline uint64_t sha512_sum0(uint64_t a) {
    return rotate_right(a, 28) ^ rotate_right(a, 34) ^ rotate_right(a, 39);
}

static inline uint64_t sha512_sum1(uint64_t e) {
    return rotate_right(e, 14) ^ rotate_right(e, 18) ^ rotate_right(e, 41);
}

/* Keeps the compiler from regrouping a sum. */
static inline uint64_t in_order(uint64_t sum) {
    __asm__("" : "+r"(sum));
    return sum;
}

/* The eight variables stay in place and their names move, so `round` should be a constant modulo 8.
 * `input` is the message word plus the round constant. */
static inline __attribute__((always_inline)) void sha512_round(uint64_t v[8], unsigned round,
                                                               uint64_t input) {
    const uint64_t a = v[(0 - round) & 7], b = v[(1 - round) & 7], c = v[(2 - round) & 7];
    const uint64_t e = v[(4 - round) & 7], f = v[(5 - round) & 7], g = v[(6 - round) & 7];
    uint64_t *d = &v[(3 - round) & 7], *h = &v[(7 - round) & 7];
    const uint64_t choice = g ^ (e & (f ^ g));
#ifdef __x86_64__
    /* Two more operations shorten the chains from e to e and from a to a to four steps. */
    const uint64_t next_e = in_order(in_order(in_order(*h + input) + *d) + choice) + sha512_sum1(e);
    const uint64_t majority_less_d = in_order(in_order((b & c) - *d) + (a & (b ^ c)));
    *d = in_order(next_e);
    *h = in_order(majority_less_d + *d) + sha512_sum0(a);
#else
    *h += input + choice + sha512_sum1(e);
    *d += *h;
    *h += (b ^ ((a ^ b) & (b ^ c))) + sha512_sum0(a);
#endif
}

#endif
