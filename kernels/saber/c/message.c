/* Eight coefficients at a time: one byte of the message and t bytes of the ciphertext. */
#include "saber/codec.h"

enum { DROPPED_BITS = SABER_LOG_P - SABER_LOG_T, TOP_BIT = SABER_LOG_P - 1 };

void saber_hide_message(uint8_t *c, const int16_t *v, const uint8_t *message) {
    for (int group = 0; group < RING_N / 8; group++, v += 8, c += SABER_LOG_T) {
        uint64_t packed = 0;
        for (int i = 0; i < 8; i++) {
            const int hidden = v[i] + SABER_H1 - (message[group] >> i << TOP_BIT);
            packed |= (uint64_t)((hidden & (SABER_P - 1)) >> DROPPED_BITS) << i * SABER_LOG_T;
        }
        __builtin_memcpy(c, &packed, SABER_LOG_T);
    }
}

void saber_reveal_message(uint8_t *message, const int16_t *v, const uint8_t *c) {
    for (int group = 0; group < RING_N / 8; group++, v += 8, c += SABER_LOG_T) {
        uint64_t packed = 0;
        __builtin_memcpy(&packed, c, SABER_LOG_T);
        uint32_t byte = 0;
        for (int i = 0; i < 8; i++, packed >>= SABER_LOG_T)
            byte |= ((v[i] + SABER_H2 - ((uint32_t)packed << DROPPED_BITS)) >> TOP_BIT & 1) << i;
        message[group] = (uint8_t)byte;
    }
}
