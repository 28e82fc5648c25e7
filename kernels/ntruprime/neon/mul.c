/* Products modulo q, through the generated transform. */
#include "ntruprime/arithmetic.h"
#include "product.h"
#include <string.h>

/* c = a times the polynomial whose transform is `second`. */
static void multiply(int16_t *c, const int16_t *a, const int16_t *second) {
    RB_ALIGNED int16_t buffer[PRODUCT_SIZE], transformed[PRODUCT_SIZE];
    product_transform(buffer, a);
    product_rings(transformed, buffer, second);
    product_inverse(buffer, transformed);
    /* The fold adds coefficient n - 1 to coefficient 0, where it does not belong. */
    buffer[0] = (int16_t)(buffer[0] - buffer[RING_N - 1]);
    product_fold(c, buffer);
    memset(c + RING_N, 0, (RING_PADDED - RING_N) * sizeof *c);
}

void ring_mul(int16_t *c, const int16_t *a, const int16_t *b) {
    RB_ALIGNED int16_t second[PRODUCT_SIZE];
    product_transform(second, b);
    multiply(c, a, second);
}

void ring_mul_small(int16_t *c, const int16_t *a, const int8_t *s) {
    RB_ALIGNED int16_t second[PRODUCT_SIZE];
    product_transform_small(second, s);
    multiply(c, a, second);
}

#if PRIME_LPR
void ring_mul_small_pair(int16_t *c, const int16_t *a, int16_t *d, const int16_t *b,
                         const int8_t *s) {
    RB_ALIGNED int16_t second[PRODUCT_SIZE];
    product_transform_small(second, s);
    multiply(c, a, second);
    multiply(d, b, second);
}
#endif
