#include "ntruprime/message.h"
#include "ntruprime/field.h"

void hide_message(uint8_t *restrict tops, const int16_t *shared, const uint8_t *message) {
    uint8_t bits[PRIME_MESSAGE_BITS], top[PRIME_MESSAGE_BITS];
    for (int i = 0; i < MESSAGE_BYTES; i++)
        for (int j = 0; j < 8; j++)
            bits[8 * i + j] = message[i] >> j & 1;
    for (int i = 0; i < PRIME_MESSAGE_BITS; i++) {
        int16_t marked = field_centre((int16_t)(shared[i] + bits[i] * FIELD_HALF));
        top[i] = (uint8_t)((PRIME_TAU1 * (int16_t)(marked + PRIME_TAU0) + (1 << 14)) >> 15);
    }
    for (int i = 0; i < PRIME_MESSAGE_BITS / 2; i++)
        tops[i] = (uint8_t)(top[2 * i] | top[2 * i + 1] << 4);
}

void recover_message(uint8_t *restrict message, const int16_t *shared, const uint8_t *tops) {
    uint8_t bits[PRIME_MESSAGE_BITS], top[PRIME_MESSAGE_BITS];
    for (int i = 0; i < PRIME_MESSAGE_BITS / 2; i++) {
        top[2 * i] = tops[i] & 15;
        top[2 * i + 1] = tops[i] >> 4;
    }
    for (int i = 0; i < PRIME_MESSAGE_BITS; i++) {
        int16_t marked = (int16_t)(PRIME_TAU3 * top[i] - PRIME_TAU2 + 4 * PRIME_WEIGHT + 1);
        bits[i] = (uint16_t)field_centre((int16_t)(marked - shared[i])) >> 15;
    }
    for (int i = 0; i < MESSAGE_BYTES; i++) {
        uint8_t byte = 0;
        for (int j = 0; j < 8; j++)
            byte |= (uint8_t)(bits[8 * i + j] << j);
        message[i] = byte;
    }
}
