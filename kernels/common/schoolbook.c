/* The n^2 product in any of the three rings: the `ref` multiplier. */
#include "constant_time.h"
#include "ring.h"

#ifdef RING_TRINOMIAL
/* The centred residue of |x| < 2^31 - q. The estimate of x / q is at most 1/2 off before it is
 * floored, so the remainder lies in (-q/2, 3q/2). */
static int32_t reduce(int32_t x) {
    const int64_t reciprocal = ((INT64_C(1) << 32) + RING_Q / 2) / RING_Q;
    x -= (int32_t)((x * reciprocal) >> 32) * RING_Q;
    return x - (int32_t)(ct_negative_mask(RING_Q / 2 - x) & RING_Q);
}
#else
static int32_t reduce(int32_t x) {
    return x & (RING_Q - 1);
}
#endif

/* A term is below q^2 <= 2^26, so 16 rows add up to less than 2^30 between reductions. */
#define ROWS_PER_REDUCTION 16

void ring_mul(int16_t *c, const int16_t *a, const int16_t *b) {
    int32_t full[2 * RING_N] = {0};
    for (int first = 0; first < RING_N; first += ROWS_PER_REDUCTION) {
        int end = first + ROWS_PER_REDUCTION < RING_N ? first + ROWS_PER_REDUCTION : RING_N;
        for (int i = first; i < end; i++)
            for (int j = 0; j < RING_N; j++)
                full[i + j] += a[i] * b[j];
        for (int k = first; k < end + RING_N; k++)
            full[k] = reduce(full[k]);
    }
    for (int i = 0; i < RING_N; i++) {
#if defined(RING_CYCLIC)
        int32_t wrapped = full[RING_N + i];
#elif defined(RING_NEGACYCLIC)
        int32_t wrapped = -full[RING_N + i];
#else
        int32_t wrapped = full[RING_N + i] + (i > 0 ? full[RING_N + i - 1] : 0);
#endif
        c[i] = (int16_t)reduce(full[i] + wrapped);
    }
    for (int i = RING_N; i < RING_PADDED; i++)
        c[i] = 0;
}
