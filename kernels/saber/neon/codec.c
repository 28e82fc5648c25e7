/* The slots `unpack`, `pack`, `message` and `sample`. */
#include "saber/codec.h"
#include "common/neon/bit_fields.h"

#define BYTES(bits) (RING_N / 8 * (bits))

enum { DROPPED_BITS = SABER_LOG_P - SABER_LOG_T, TOP_BIT = SABER_LOG_P - 1 };

static const uint8x16_t BIT_IN_BYTE = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};

void saber_unpack_q(int16_t *a, const uint8_t *in) {
    unpack_fields(a, in, BYTES(SABER_LOG_Q), SABER_LOG_Q);
}

void saber_unpack_p(int16_t *b, const uint8_t *in) {
    unpack_fields(b, in, BYTES(SABER_LOG_P), SABER_LOG_P);
}

void saber_pack_q(uint8_t *out, const int16_t *a) {
    pack_fields(out, BYTES(SABER_LOG_Q), a, SABER_LOG_Q);
}

void saber_pack_rounded(uint8_t *out, const int16_t *a) {
    int16_t rounded[RING_N];
    for (int i = 0; i < RING_N; i++)
        rounded[i] = (int16_t)(a[i] + SABER_H1) >> (SABER_LOG_Q - SABER_LOG_P);
    pack_fields(out, BYTES(SABER_LOG_P), rounded, SABER_LOG_P);
}

void saber_hide_message(uint8_t *c, const int16_t *v, const uint8_t *message) {
    const int16x8_t to_top = TOP_BIT - (int16x8_t){0, 1, 2, 3, 4, 5, 6, 7};
    int16_t hidden[RING_N];
    for (int i = 0; i < RING_N; i += 8) {
        const uint16x8_t bits = vshlq_u16(vdupq_n_u16(message[i / 8]), to_top) & (1 << TOP_BIT);
        const uint16x8_t sum = (uint16x8_t)vld1q_s16(v + i) + SABER_H1 - bits;
        vst1q_s16(hidden + i, (int16x8_t)(sum >> DROPPED_BITS));
    }
    pack_fields(c, BYTES(SABER_LOG_T), hidden, SABER_LOG_T);
}

void saber_reveal_message(uint8_t *message, const int16_t *v, const uint8_t *c) {
    int16_t hidden[RING_N];
    uint8_t bits[RING_N];
    unpack_fields(hidden, c, BYTES(SABER_LOG_T), SABER_LOG_T);
    for (int i = 0; i < RING_N; i++)
        bits[i] = (uint8_t)((uint16_t)(v[i] + SABER_H2 - (hidden[i] << DROPPED_BITS)) >> 8);
    for (int i = 0; i < RING_N; i += 128) {
        uint8x16_t sums[8];
        for (int k = 0; k < 8; k++)
            sums[k] =
                vtstq_u8(vld1q_u8(bits + i + 16 * k), vdupq_n_u8(1 << (TOP_BIT - 8))) & BIT_IN_BYTE;
        for (int count = 4; count > 0; count /= 2)
            for (int k = 0; k < count; k++)
                sums[k] = vpaddq_u8(sums[2 * k], sums[2 * k + 1]);
        vst1q_u8(message + i / 8, sums[0]);
    }
}

/* Inverting a coefficient's second half turns the difference of two bit counts into one count. */
void saber_sample(int8_t *s, const uint8_t *coins) {
    const int16_t second_half = ((1 << SABER_MU / 2) - 1) << SABER_MU / 2;
    int16_t fields[RING_N];
    unpack_fields(fields, coins, BYTES(SABER_MU), SABER_MU);
    for (int i = 0; i < RING_N; i += 16) {
        const int8x16_t low = vcntq_s8((int8x16_t)(vld1q_s16(fields + i) ^ second_half));
        const int8x16_t high = vcntq_s8((int8x16_t)(vld1q_s16(fields + i + 8) ^ second_half));
        vst1q_s8(s + i, vpaddq_s8(low, high) - SABER_MU / 2);
    }
}
