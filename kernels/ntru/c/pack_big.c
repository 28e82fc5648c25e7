/* Eight coefficients fill NTRU_LOG_Q bytes, so within such a group every shift is a constant. */
#include "ntru/pack.h"
#include <string.h>

#define GROUP 8
#define GROUPS (NTRU_STORED / GROUP)
#define LEFT_OVER (NTRU_STORED % GROUP)

static inline void pack_group(uint8_t *restrict out, const int16_t *restrict a, int count) {
    uint32_t pending = 0;
    int bits = 0;
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) {
        pending |= (uint32_t)a[i] << bits;
        for (bits += NTRU_LOG_Q; bits >= 8; bits -= 8, pending >>= 8)
            *out++ = (uint8_t)pending;
    }
    if (bits)
        *out = (uint8_t)pending;
}

static inline void unpack_group(int16_t *restrict a, const uint8_t *restrict in, int count) {
    uint32_t pending = 0;
    int bits = 0;
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) {
        for (; bits < NTRU_LOG_Q; bits += 8)
            pending |= (uint32_t)*in++ << bits;
        a[i] = pending & (RING_Q - 1);
        pending >>= NTRU_LOG_Q;
        bits -= NTRU_LOG_Q;
    }
}

void pack_big(uint8_t out[NTRU_BIG_BYTES], const int16_t *a) {
    for (int i = 0; i < GROUPS; i++)
        pack_group(out + NTRU_LOG_Q * i, a + GROUP * i, GROUP);
    pack_group(out + NTRU_LOG_Q * GROUPS, a + GROUP * GROUPS, LEFT_OVER);
}

void unpack_big(int16_t *a, const uint8_t in[NTRU_BIG_BYTES]) {
    for (int i = 0; i < GROUPS; i++)
        unpack_group(a + GROUP * i, in + NTRU_LOG_Q * i, GROUP);
    unpack_group(a + GROUP * GROUPS, in + NTRU_LOG_Q * GROUPS, LEFT_OVER);
    memset(a + NTRU_STORED, 0, (RING_PADDED - NTRU_STORED) * sizeof *a);
}
