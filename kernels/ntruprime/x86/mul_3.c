/* Modulo x^n - x - 1, diagonal m is a[m] + a[m + n] + a[m + n - 1] in every row but the first. */
#define VECTOR_BYTES 32
#include "ntruprime/arithmetic.h"
#include "ntruprime/field.h"
#include "x86/trit_product.h"

void ring_mul_3(int8_t *c, const int8_t *a, const int8_t *b) {
    RB_ALIGNED int8_t room[2 * REACH], product[2 * REACH];
    int8_t *const diagonals = room + REACH, *const wrapped = diagonals - PAIRS + 1;
    int8_t *const starting = product;
    foreach (i, REACH / 32 - PAIR_VECTORS + 1)
        ((vec *)room)[i] = ((vec *)room)[REACH / 16 - 1 - i] = _mm256_setzero_si256();
    take_pairs(diagonals - PAIRS, diagonals, a);
    memcpy(starting, diagonals, 32 * PAIR_VECTORS);
    for (int i = 0; i < PAIRS; i += 32)
        store_bytes(wrapped + i, reduced_pairs(_mm256_add_epi8(load_bytes(wrapped + i),
                                                               load_bytes(starting + i))));
    trit_product(product, diagonals, b);
    /* Row n has what the first row gets from the wrap. */
    const int8_t first = centre_mod_3((int16_t)(a[0] * b[0] + (uint8_t)product[REACH + PAIRS - 1]));
    to_ternary(c, product, 0);
    c[0] = first;
}
