#include "saber/codec.h"

enum { FIELD_BITS = SABER_MU / 2, FIELD_MASK = (1 << FIELD_BITS) - 1 };

/* Four coefficients at a time: their eight fields fill FIELD_BITS bytes, and all are counted at
 * once. */
void saber_sample(int8_t *s, const uint8_t *coins) {
    const uint64_t lowest_bits = ((UINT64_C(1) << 8 * FIELD_BITS) - 1) / FIELD_MASK;
    for (int group = 0; group < RING_N / 4; group++, s += 4, coins += FIELD_BITS) {
        uint64_t fields = 0, counts = 0;
        for (int i = 0; i < FIELD_BITS; i++)
            fields |= (uint64_t)coins[i] << 8 * i;
        for (int bit = 0; bit < FIELD_BITS; bit++)
            counts += fields >> bit & lowest_bits;
        for (int i = 0; i < 4; i++, counts >>= SABER_MU)
            s[i] = (int8_t)((int)(counts & FIELD_MASK) - (int)(counts >> FIELD_BITS & FIELD_MASK));
    }
}
