#include "bytes.h"
#include "saber/codec.h"

/* Packs the top `bits` bits of each (a + offset) mod q. Eight values fill `bits` bytes, which two
 * overlapping words cover. */
static inline void pack(uint8_t *restrict out, const int16_t *restrict a, int offset, int bits) {
    for (int group = 0; group < RING_N / 8; group++, a += 8, out += bits) {
        uint64_t half[2] = {0, 0};
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) {
            const uint64_t value = ((a[i] + offset) & (RING_Q - 1)) >> (SABER_LOG_Q - bits);
            half[i / 4] |= value << i % 4 * bits;
        }
        store_le64(out, half[0] | half[1] << 4 * bits);
        store_le64(out + bits - 8, half[0] >> 8 * (bits - 8) | half[1] << (64 - 4 * bits));
    }
}

void saber_pack_q(uint8_t *out, const int16_t *a) {
    pack(out, a, 0, SABER_LOG_Q);
}

void saber_pack_rounded(uint8_t *out, const int16_t *a) {
    pack(out, a, SABER_H1, SABER_LOG_P);
}
