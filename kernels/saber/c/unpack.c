#include "bytes.h"
#include "saber/codec.h"

/* Eight values fill `bits` bytes; the last words start early so as to stay inside them. */
static inline void unpack(int16_t *restrict a, const uint8_t *restrict in, unsigned bits) {
    for (int group = 0; group < RING_N / 8; group++, a += 8, in += bits) {
#pragma GCC unroll 8
        for (unsigned i = 0; i < 8; i++) {
            const unsigned byte = i * bits / 8 < bits - 4 ? i * bits / 8 : bits - 4;
            a[i] = (int16_t)(load_le32(in + byte) >> (i * bits - 8 * byte) & ((1u << bits) - 1));
        }
    }
}

void saber_unpack_q(int16_t *a, const uint8_t *in) {
    unpack(a, in, SABER_LOG_Q);
}

void saber_unpack_p(int16_t *b, const uint8_t *in) {
    unpack(b, in, SABER_LOG_P);
}
