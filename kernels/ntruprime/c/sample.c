#include "ntruprime/sample.h"
#include "ntruprime/field.h"
#include "sort/sort.h"
#include <string.h>

/* Flipping it makes the signed order of words their unsigned order. */
#define SIGN_BIT 0x80000000u

void sample_small(int8_t *restrict s, const uint32_t *restrict words) {
    for (int i = 0; i < RING_N; i++)
        s[i] = (int8_t)((int32_t)((words[i] & 0x3fffffff) * 3 >> 30) - 1);
    memset(s + RING_N, 0, RING_PADDED - RING_N);
}

void sample_short(int8_t *restrict s, uint32_t *restrict words) {
    for (int i = 0; i < PRIME_WEIGHT; i++)
        words[i] = (words[i] & ~1u) ^ SIGN_BIT;
    for (int i = PRIME_WEIGHT; i < RING_N; i++)
        words[i] = ((words[i] & ~3u) | 1) ^ SIGN_BIT;
    sort_int32((int32_t *)words, RING_N);
    for (int i = 0; i < RING_N; i++)
        s[i] = (int8_t)((int32_t)(words[i] & 3) - 1);
    memset(s + RING_N, 0, RING_PADDED - RING_N);
}

void sample_uniform(int16_t *restrict a, const uint32_t *restrict words) {
    for (int i = 0; i < RING_N; i++) {
        /* Each product is at most 3q/4, and the offset at most q/2. */
        int16_t high = field_montgomery((int16_t)(words[i] >> 16 ^ 0x8000), FIELD_R_SQUARED);
        int16_t low = field_montgomery((int16_t)(words[i] ^ 0x8000), FIELD_R);
        a[i] = field_centre((int16_t)(high + low + UNIFORM_OFFSET));
    }
    memset(a + RING_N, 0, (RING_PADDED - RING_N) * sizeof *a);
}
