/* The slot `products` for an impl that has only ring_mul_small. */
#include "saber/products.h"
#include "ring.h"
#include <string.h>

void saber_prepare(saber_prepared *prepared, const int8_t *s) {
    memcpy(prepared->secret, s, sizeof prepared->secret);
}

void saber_dot(int16_t *c, const int16_t *a, const saber_prepared *prepared) {
    RB_ALIGNED int16_t term[RING_N];
    ring_mul_small(c, a, prepared->secret);
    for (int j = 1; j < SABER_RANK; j++) {
        ring_mul_small(term, a + j * RING_N, prepared->secret + j * RING_N);
        for (int i = 0; i < RING_N; i++)
            c[i] = (c[i] + term[i]) & (RING_Q - 1);
    }
}
