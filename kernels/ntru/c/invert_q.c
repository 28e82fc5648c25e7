/* Newton lifting of an inverse modulo 2, in three steps instead of the usual four.
 *
 * If a y = 1 - 2^k e, then y (1 + 2^k e + 2^(2k) e^2) is correct to at least 2k + 1 bits. Only the
 * lowest bit of e^2 matters there, and modulo 2 squaring merely moves coefficient i to 2i. So two
 * products take 1 bit to 3, 3 to 7 and 7 to 15, and five of the six need at most 7 bits.
 * Eleven bits are reached by way of 2 and 5 as well, and then one product is only modulo 2. */
#include "ntru/poly.h"
#include <string.h>

#define HALF ((RING_N + 1) / 2)

_Static_assert(NTRU_LOW_BITS == 7 && NTRU_LOG_Q <= 2 * NTRU_LOW_BITS, "the steps are 1, 3, 7");

#if defined(NTRU_HAS_MUL_2) && NTRU_LOG_Q <= 11
#define SECOND_BITS 2
#define first_correction poly_mul_2
#else
#define SECOND_BITS 3
#define first_correction poly_mul_low
#endif

/* Takes y from `bits` correct bits to 2 * bits + 1, or from 1 to SECOND_BITS. On entry `product`
 * holds a y, of which that many bits count; it is used as scratch. */
static inline void refine(int16_t *restrict y, int16_t *restrict product, int bits) {
    RB_ALIGNED int16_t error[RING_PADDED];
    /* Reducing modulo Phi makes the low bits of the error zero, not just a multiple of Phi. */
    const int16_t last = product[RING_N - 1];
    product[0]--;
    for (int i = 0; i < RING_PADDED; i++)
        product[i] = (int16_t)((uint16_t)((last - product[i]) & (RING_Q - 1)) >> bits);
    /* As n is odd, the lower half of e lands on the even places and the upper on the odd. */
    for (int i = 0; i < HALF; i++) {
        error[2 * i] = (int16_t)(product[2 * i] ^ (product[i] & 1) << bits);
        error[2 * i + 1] = (int16_t)(product[2 * i + 1] ^ (product[HALF + i] & 1) << bits);
    }
    memset(error + RING_N, 0, (RING_PADDED - RING_N) * sizeof *error);
    if (bits == 1)
        first_correction(product, y, error);
    else
        poly_mul_low(product, y, error);
    for (int i = 0; i < RING_PADDED; i++)
        y[i] = (y[i] + (product[i] << bits)) & (RING_Q - 1);
}

void ring_invert_q(int16_t *out, const int16_t *a) {
    RB_ALIGNED int16_t product[RING_PADDED];
    poly_invert_2(out, a);
    poly_mul_low(product, a, out);
    refine(out, product, 1);
    poly_mul_low(product, a, out);
    refine(out, product, SECOND_BITS);
    ring_mul(product, a, out);
    refine(out, product, 2 * SECOND_BITS + 1);
    poly_reduce_phi(out);
}
