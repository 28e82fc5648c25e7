#include "ntruprime/encode.h"
#include <string.h>

_Static_assert(RING_N % 4 == 1, "the last byte holds one coefficient");

void encode_small(uint8_t *restrict bytes, const int8_t *restrict s) {
    for (int i = 0; i < RING_N / 4; i++, s += 4)
        bytes[i] = (uint8_t)((s[0] + 1) + 4 * (s[1] + 1) + 16 * (s[2] + 1) + 64 * (s[3] + 1));
    bytes[RING_N / 4] = (uint8_t)(s[0] + 1);
}

void decode_small(int8_t *restrict s, const uint8_t *restrict bytes) {
    for (int i = 0; i < RING_N / 4; i++)
        for (int j = 0; j < 4; j++)
            s[4 * i + j] = (int8_t)((bytes[i] >> 2 * j & 3) - 1);
    s[RING_N - 1] = (int8_t)((bytes[RING_N / 4] & 3) - 1);
    memset(s + RING_N, 0, RING_PADDED - RING_N);
}
