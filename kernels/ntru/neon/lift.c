#include "ntru/poly.h"
#include <arm_neon.h>
#include <string.h>

/* Each lane plus all those before it. */
static inline uint8x16_t running_sums(uint8x16_t x) {
    const uint8x16_t zero = vdupq_n_u8(0);
    x += vextq_u8(zero, x, 15);
    x += vextq_u8(zero, x, 14);
    x += vextq_u8(zero, x, 12);
    return x + vextq_u8(zero, x, 8);
}

/* The quotient is the running sum of lambda - m_i, for lambda = m(1) / n = n m(1) modulo 3. */
void poly_divide_x_minus_1(int8_t *out, const int8_t *m) {
    const int8x16_t centred = {0, 1, -1, 0, 1, -1, 0, 1, -1, 0, 1, -1, 0, 1, -1, 0};
    int8x16_t lane_sums = vdupq_n_s8(0);
    for (int i = 0; i < RING_PADDED; i += 16)
        lane_sums += vld1q_s8(m + i);
    const int8_t lambda = centred_mod3((int16_t)(vaddlvq_s8(lane_sums) * (RING_N % 3)));

    /* With 33 added, sums lie in [0, 66]. Adding their base-4 digits keeps them modulo 3. */
    int8x16_t carried = vdupq_n_s8(0);
    for (int i = 0; i < RING_PADDED; i += 16) {
        const uint8x16_t terms = (uint8x16_t)(lambda - vld1q_s8(m + i));
        const uint8x16_t sums = running_sums(terms) + 33 + (uint8x16_t)carried;
        const uint8x16_t folded = (sums & 3) + (sums >> 2 & 3) + (sums >> 4);
        const int8x16_t digits = vqtbl1q_s8(centred, folded);
        vst1q_s8(out + i, digits);
        carried = vdupq_laneq_s8(digits, 15);
    }
    memset(out + NTRU_STORED, 0, RING_PADDED - NTRU_STORED);
}
