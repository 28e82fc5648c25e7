#include "common/neon/bit_fields.h"
#include "ntru/pack.h"

void pack_big(uint8_t out[NTRU_BIG_BYTES], const int16_t *a) {
    pack_fields(out, NTRU_BIG_BYTES, a, NTRU_LOG_Q);
    out[NTRU_BIG_BYTES - 1] &= 0xff >> NTRU_PADDING_BITS;
}

void unpack_big(int16_t *a, const uint8_t in[NTRU_BIG_BYTES]) {
    unpack_fields(a, in, NTRU_BIG_BYTES, NTRU_LOG_Q);
    memset(a + NTRU_STORED, 0, (RING_PADDED - NTRU_STORED) * sizeof *a);
}
