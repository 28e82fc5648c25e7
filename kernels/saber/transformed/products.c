/* The slot `products` over any transform: a row's terms are added before the one way back. */
#include "saber/products.h"
#include "transform/transform.h"

void saber_prepare(saber_prepared *prepared, const int8_t *s) {
    for (int j = 0; j < SABER_RANK; j++)
        transform_multiplier(&prepared->secret[j], s + j * RING_N);
}

void saber_dot(int16_t *c, const int16_t *a, const saber_prepared *prepared) {
    spectrum operand, sum;
    for (int j = 0; j < SABER_RANK; j++) {
        transform_operand(&operand, a + j * RING_N);
        spectrum_multiply(&sum, &operand, &prepared->secret[j], j > 0);
    }
    transform_back(c, &sum);
}
