#include "ntru/poly.h"
#include <string.h>

/* (x - 1) t = m - lambda Phi, so t is the running sum of lambda - m_i. Evaluating at 1 gives
 * lambda = m(1) / n, and n is its own inverse modulo 3. */
void poly_divide_x_minus_1(int8_t *restrict out, const int8_t *restrict m) {
    int16_t sums[NTRU_STORED], sum = 0;
    for (int i = 0; i < NTRU_STORED; i++)
        sums[i] = sum += m[i];
    const int16_t lambda = centred_mod3((int16_t)(sum * (RING_N % 3)));
    for (int16_t i = 0; i < NTRU_STORED; i++)
        out[i] = centred_mod3((int16_t)(lambda * (i + 1) - sums[i]));
    memset(out + NTRU_STORED, 0, RING_PADDED - NTRU_STORED);
}
