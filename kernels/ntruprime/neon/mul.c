/* Products modulo q, through the generated transform. */
#include "ntruprime/arithmetic.h"
#include "product.h"
#include <string.h>

#define transform product_transform
#define transform_small product_transform_small

/* c = a times the polynomial whose transform is `second`. */
static void multiply(int16_t *c, const int16_t *a, const int16_t *second) {
    RB_ALIGNED int16_t buffer[TRANSFORM_LENGTH], transformed[TRANSFORM_LENGTH];
    transform(buffer, a);
    product_rings(transformed, buffer, second);
    product_inverse(buffer, transformed);
    /* The fold adds coefficient n - 1 to coefficient 0, where it does not belong. */
    buffer[0] = (int16_t)(buffer[0] - buffer[RING_N - 1]);
    product_fold(c, buffer);
    memset(c + RING_N, 0, (RING_PADDED - RING_N) * sizeof *c);
}

#include "ntruprime/transform_products.h"
