#include "bytes.h"
#include "ntruprime/encode.h"
#include <string.h>

_Static_assert(RING_N % 4 == 1, "the last byte holds one coefficient");

void encode_small(uint8_t *restrict bytes, const int8_t *restrict s) {
    for (int i = 0; i < RING_N / 4; i++, s += 4)
        bytes[i] = (uint8_t)((s[0] + 1) + 4 * (s[1] + 1) + 16 * (s[2] + 1) + 64 * (s[3] + 1));
    bytes[RING_N / 4] = (uint8_t)(s[0] + 1);
}

void decode_small(int8_t *restrict s, const uint8_t *restrict bytes) {
    for (int i = 0; i < RING_N / 4; i++) {
        uint32_t nibbles = bytes[i] | (uint32_t)bytes[i] << 12;
        uint32_t digits = (nibbles | nibbles << 6) & 0x03030303;
        /* Takes 1 from each byte, with no borrow between them. */
        store_le32((uint8_t *)s + 4 * i, (digits + 0x7f7f7f7f) ^ 0x80808080);
    }
    s[RING_N - 1] = (int8_t)((bytes[RING_N / 4] & 3) - 1);
    memset(s + RING_N, 0, RING_PADDED - RING_N);
}
