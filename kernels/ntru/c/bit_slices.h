/* What the bit-sliced division steps modulo 2 and 3 share (Bernstein and Yang, "Fast constant-time
 * gcd computation and modular inversion"). Coefficient i is bit i of an array of machine words. */
#ifndef RB_NTRU_BIT_SLICES_H
#define RB_NTRU_BIT_SLICES_H

#include "ntru/poly.h"

typedef uintptr_t word;

#define WORD_BITS (8 * (unsigned)sizeof(word))
#define WORDS ((RING_N + WORD_BITS - 1) / WORD_BITS)
#define DIVISION_STEPS (2 * NTRU_STORED - 1)

/* All ones if the lowest bit is set, in a way that the optimiser cannot turn into a branch. */
static inline word low_bit_mask(word x) {
    word mask = 0 - (x & 1);
    __asm__("" : "+r"(mask));
    return mask;
}

/* The words that hold coefficients 0 to `degree`. After s steps u and v have degree s at most, and
 * with s steps to go only s coefficients of f and g can still reach the lowest place. */
static inline unsigned words_for(unsigned degree) {
    return degree < RING_N ? degree / WORD_BITS + 1 : WORDS;
}

/* Word i of Phi, which is its own reversal. */
static inline word phi_word(unsigned i) {
    return i + 1 < WORDS ? ~(word)0 : ((word)1 << RING_N % WORD_BITS) - 1;
}

/* Advances -delta by one step, and returns the mask that says whether f and g change places. */
static inline word next_exchange(word *minus_delta, word g_nonzero) {
    const word exchange = low_bit_mask(*minus_delta >> (WORD_BITS - 1)) & g_nonzero;
    *minus_delta = (*minus_delta ^ exchange) - exchange - 1;
    return exchange;
}

#endif
