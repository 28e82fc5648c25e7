/* What all the inversions share of Bernstein and Yang's "Fast constant-time gcd computation and
 * modular inversion".
 *
 * f starts as the modulus reversed, 1 - x^(n-1) - x^n, and g as the operand reversed; u = 0 and
 * v = 1. A step multiplies u by x and cancels the constant term of g against f, and likewise v
 * against u. If delta was positive and that term non-zero, the old g and v become f and u. Then g
 * is divided by x. In the end the inverse is u reversed over f(0), if delta is 0. */
#ifndef RB_PRIME_DIVISION_STEP_H
#define RB_PRIME_DIVISION_STEP_H

#include "constant_time.h"
#include "params.h"

#define DIVISION_STEPS (2 * RING_N - 1)

static inline int lesser(int a, int b) {
    return a < b ? a : b;
}

/* Advances delta, and returns the mask for the exchange. */
static inline int32_t division_step_decide(int32_t *delta, uint32_t g_nonzero_mask) {
    int32_t exchange = (int32_t)(ct_negative_mask(-*delta) & g_nonzero_mask);
    *delta = (*delta ^ exchange) - exchange + 1;
    return exchange;
}

/* How many coefficients of f and g can still matter at this step, counted from 0. */
static inline int live_remainder_length(int step) {
    return lesser(RING_N + 1, DIVISION_STEPS - step);
}

/* The same for u and v. */
static inline int live_cofactor_length(int step) {
    return lesser(RING_N, step + 1);
}

#endif
