/* Sixteen bytes at a time, which hold 80 digits. */
#include "ntru/pack.h"
#include <arm_neon.h>
#include <string.h>

enum { DIGITS = 5, BYTE_ROOM = (NTRU_TERNARY_BYTES + 15) / 16 * 16 };

/* The terms of two bytes, one in each half of the vector. */
static inline uint8x16_t weighted(const int8_t *t) {
    const uint8x16_t spread = {0, 1, 2, 3, 4, 0, 0, 0, 5, 6, 7, 8, 9, 0, 0, 0};
    const uint8x16_t weights = {1, 3, 9, 27, 81, 0, 0, 0, 1, 3, 9, 27, 81, 0, 0, 0};
    return vminq_u8(vqtbl1q_u8((uint8x16_t)vld1q_s8(t), spread), vdupq_n_u8(2)) * weights;
}

static inline uint8x16_t eight_half_sums(const int8_t *t) {
    return vpaddq_u8(vpaddq_u8(weighted(t), weighted(t + 2 * DIGITS)),
                     vpaddq_u8(weighted(t + 4 * DIGITS), weighted(t + 6 * DIGITS)));
}

void pack_ternary(uint8_t out[NTRU_TERNARY_BYTES], const int8_t *t) {
    int8_t padded[DIGITS * BYTE_ROOM + 16];
    uint8_t bytes[BYTE_ROOM];
    memcpy(padded, t, NTRU_STORED);
    memset(padded + NTRU_STORED, 0, sizeof padded - NTRU_STORED);
    for (int i = 0; i < BYTE_ROOM; i += 16)
        vst1q_u8(bytes + i, vpaddq_u8(eight_half_sums(padded + DIGITS * i),
                                      eight_half_sums(padded + DIGITS * (i + 8))));
    memcpy(out, bytes, NTRU_TERNARY_BYTES);
}

/* Digit k of a byte is the first ternary place of byte / 3^(k+1) modulo 1. With the reciprocal
 * rounded up to 16 bits, the fraction is less than 256 / 2^16 < 1 / 3^5 too large. */
#define RECIPROCAL(power) (65536 / (power) + 1)
#define FIVE_RECIPROCALS                                                                           \
    RECIPROCAL(3), RECIPROCAL(9), RECIPROCAL(27), RECIPROCAL(81), RECIPROCAL(243)

/* Digits first ... first + 7 of the vector's 80. */
static inline uint8x16_t eight_digits(uint8x16_t bytes, uint16_t first) {
    static const uint16_t RECIPROCALS[] = {FIVE_RECIPROCALS, FIVE_RECIPROCALS, FIVE_RECIPROCALS};
    const uint16x8_t place = (uint16x8_t){0, 1, 2, 3, 4, 5, 6, 7} + first;
    const uint16x8_t source = (uint16x8_t)vqtbl1q_u8(bytes, (uint8x16_t)(place / DIGITS + 0xff00));
    const uint16x8_t fraction = source * vld1q_u16(RECIPROCALS + first % DIGITS);
    return (uint8x16_t)vqdmulhq_n_s16((int16x8_t)vrshrq_n_u16(fraction, 1), 3);
}

void unpack_ternary(int8_t *t, const uint8_t in[NTRU_TERNARY_BYTES]) {
    uint8_t bytes[BYTE_ROOM] = {0};
    int8_t padded[DIGITS * BYTE_ROOM];
    memcpy(bytes, in, NTRU_TERNARY_BYTES);
    for (int i = 0; i < BYTE_ROOM; i += 16) {
        const uint8x16_t group = vld1q_u8(bytes + i);
#pragma GCC unroll 5
        for (uint16_t first = 0; first < 16 * DIGITS; first += 16) {
            const uint8x16_t digits =
                vuzp1q_u8(eight_digits(group, first), eight_digits(group, first + 8));
            vst1q_s8(padded + DIGITS * i + first, vqtbl1q_s8((int8x16_t){0, 1, -1}, digits));
        }
    }
    memcpy(t, padded, NTRU_STORED);
    memset(t + NTRU_STORED, 0, RING_PADDED - NTRU_STORED);
}
