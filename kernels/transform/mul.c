/* The products of ring.h, over any transform. */
#include "ring.h"
#include "transform/transform.h"

enum { BASE = 1 << TRANSFORM_DIGIT_BITS };

_Static_assert(BASE *BASE >= RING_Q, "two digits must cover a coefficient");

static void multiply(int16_t *c, const spectrum *operand, const int8_t *s) {
    spectrum multiplier, product;
    transform_multiplier(&multiplier, s);
    spectrum_multiply(&product, operand, &multiplier, false);
    transform_back(c, &product);
    for (int i = RING_N; i < RING_PADDED; i++)
        c[i] = 0;
}

void ring_mul_small(int16_t *c, const int16_t *a, const int8_t *s) {
    spectrum operand;
    transform_operand(&operand, a);
    multiply(c, &operand, s);
}

static int signed_digit(int value) {
    return ((value + BASE / 2) & (BASE - 1)) - BASE / 2;
}

/* b = low + BASE * high modulo q. */
void ring_mul(int16_t *c, const int16_t *a, const int16_t *b) {
    spectrum operand;
    int8_t low[RING_N], high[RING_N];
    int16_t upper[RING_PADDED];
    for (int i = 0; i < RING_N; i++) {
        low[i] = (int8_t)signed_digit(b[i]);
        high[i] = (int8_t)signed_digit((b[i] - low[i]) >> TRANSFORM_DIGIT_BITS);
    }
    transform_operand(&operand, a);
    multiply(c, &operand, low);
    multiply(upper, &operand, high);
    for (int i = 0; i < RING_N; i++)
        c[i] = (int16_t)((c[i] + BASE * upper[i]) & (RING_Q - 1));
}
