/* The vector operations of ring.h, over the slot `products`. */
#include "ring.h"
#include "saber/products.h"

void ring_matvec(int16_t *c, const int16_t *a, const int8_t *s) {
    RB_ALIGNED saber_prepared prepared;
    saber_prepare(&prepared, s);
    for (int row = 0; row < SABER_RANK; row++)
        saber_dot(c + row * RING_N, a + row * SABER_VECTOR_N, &prepared);
}

void ring_innerprod(int16_t *c, const int16_t *b, const int8_t *s) {
    RB_ALIGNED saber_prepared prepared;
    saber_prepare(&prepared, s);
    saber_dot(c, b, &prepared);
    for (int i = 0; i < RING_N; i++)
        c[i] &= SABER_P - 1;
}
