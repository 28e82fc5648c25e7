#define VECTOR_BYTES 32
#include "ntru/poly.h"
#include "x86/trit_product.h"

void poly_mul_3(int8_t *out, const int8_t *a, const int8_t *b) {
    RB_ALIGNED int8_t room[2 * REACH], product[2 * REACH];
    int8_t *const diagonals = room + REACH;
    foreach (i, REACH / 32 - PAIR_VECTORS + 1)
        ((vec *)room)[i] = ((vec *)room)[REACH / 16 - 1 - i] = _mm256_setzero_si256();
    /* As n is odd, the wrapped diagonals pair up the other way. */
    take_pairs(diagonals - PAIRS, diagonals, a);
    trit_product(product, diagonals, b);
    to_ternary(out, product, mod3((uint16_t)(240 - (uint8_t)product[PAIRS - 1])));
}
