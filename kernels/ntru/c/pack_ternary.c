#include "ntru/pack.h"
#include <string.h>

#define DIGITS 5

_Static_assert(RING_PADDED >= DIGITS * NTRU_TERNARY_BYTES, "the last byte's digits are in range");

void pack_ternary(uint8_t out[NTRU_TERNARY_BYTES], const int8_t *t) {
    for (int i = 0; i < NTRU_TERNARY_BYTES; i++) {
        int byte = 0;
        for (int k = DIGITS - 1; k >= 0; k--) {
            const int value = t[DIGITS * i + k];
            byte = 3 * byte + (value & 1) + (value >> 1 & 1);
        }
        out[i] = (uint8_t)byte;
    }
}

void unpack_ternary(int8_t *t, const uint8_t in[NTRU_TERNARY_BYTES]) {
    for (int i = 0; i < NTRU_TERNARY_BYTES; i++) {
        uint32_t rest = in[i];
        for (int k = 0; k < DIGITS; k++) {
            /* (2^9 + 1) / 3 divides by 3 exactly below 2^9. */
            const uint32_t quotient = rest * (((1 << 9) + 1) / 3) >> 9;
            const uint32_t digit = rest - 3 * quotient;
            t[DIGITS * i + k] = (int8_t)((digit & 1) - (digit >> 1));
            rest = quotient;
        }
    }
    memset(t + NTRU_STORED, 0, RING_PADDED - NTRU_STORED);
}
