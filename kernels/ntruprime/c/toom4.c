/* Toom-4 modulo q, with Karatsuba below it. Every list of coefficients is kept centred. */
#include "ntruprime/fold.h"
#include "ring.h"
#include "toom4_matrices.h"

#define POINTS 7
#define PIECE (RING_PADDED / 4)
#define BASE (PIECE / 8)

_Static_assert(RING_PADDED % 32 == 0, "a piece halves three times");
_Static_assert(BASE < (1 << 30) / (FIELD_HALF * FIELD_HALF), "a schoolbook sum fits field_reduce");

static void schoolbook(int16_t *restrict c, const int16_t *a, const int16_t *b) {
    int32_t sum[2 * BASE] = {0};
    for (int i = 0; i < BASE; i++)
        for (int j = 0; j < BASE; j++)
            sum[i + j] += a[i] * b[j];
    for (int k = 0; k < 2 * BASE; k++)
        c[k] = field_reduce(sum[k]);
}

/* c gets 2 * length coefficients, and `scratch` has room for 4 * length. */
static void karatsuba(int16_t *restrict c, const int16_t *a, const int16_t *b, int length,
                      int16_t *restrict scratch) {
    if (length == BASE) {
        schoolbook(c, a, b);
        return;
    }
    const int half = length >> 1;
    int16_t *a_sum = scratch, *b_sum = a_sum + half, *middle = b_sum + half,
            *rest = middle + length;
    for (int i = 0; i < half; i++) {
        a_sum[i] = field_centre((int16_t)(a[i] + a[half + i]));
        b_sum[i] = field_centre((int16_t)(b[i] + b[half + i]));
    }
    karatsuba(c, a, b, half, rest);
    karatsuba(c + length, a + half, b + half, half, rest);
    karatsuba(middle, a_sum, b_sum, half, rest);
    for (int i = 0; i < length; i++)
        middle[i] = (int16_t)(middle[i] - c[i] - c[length + i]);
    for (int i = 0; i < length; i++)
        c[half + i] = field_centre((int16_t)(c[half + i] + middle[i]));
}

/* The sum of factors[j] * rows[j] / R. Seven terms of at most q^2 / 4 leave less than q. */
static inline void combine(int16_t *restrict out, const int16_t *rows, const int16_t *factors,
                           int count, int length) {
    for (int i = 0; i < length; i++) {
        int32_t sum = 0;
        for (int j = 0; j < count; j++)
            sum += factors[j] * rows[j * length + i];
        out[i] = field_centre(field_divide_by_r(sum));
    }
}

void ring_mul(int16_t *c, const int16_t *a, const int16_t *b) {
    int16_t products[POINTS * 2 * PIECE], scratch[4 * PIECE], full[2 * RING_PADDED] = {0};
    for (int point = 0; point < POINTS; point++) {
        int16_t a_value[PIECE], b_value[PIECE];
        combine(a_value, a, toom4_evaluation[point], 4, PIECE);
        combine(b_value, b, toom4_evaluation[point], 4, PIECE);
        karatsuba(products + point * 2 * PIECE, a_value, b_value, PIECE, scratch);
    }
    for (int piece = 0; piece < POINTS; piece++) {
        int16_t *to = full + piece * PIECE;
        combine(scratch, products, toom4_interpolation[piece], POINTS, 2 * PIECE);
        for (int i = 0; i < 2 * PIECE; i++)
            to[i] = field_centre((int16_t)(to[i] + scratch[i]));
    }
    fold_product(c, full);
}
