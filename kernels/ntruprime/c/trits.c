#include "ntruprime/trits.h"
#include "constant_time.h"

void triple_mod_3(int8_t *restrict out, const int16_t *restrict a) {
    for (int i = 0; i < RING_PADDED; i++) {
        const int16_t room_above = (int16_t)(TRIPLE_LIMIT - a[i]);
        const int16_t room_below = (int16_t)(TRIPLE_LIMIT + a[i]);
        out[i] = (int8_t)((room_above >> 15) - (room_below >> 15));
    }
}

void force_weight(int8_t *r) {
    uint16_t weight = 0;
    for (int i = 0; i < RING_PADDED; i++)
        weight += r[i] & 1;
    int8_t wrong = (int8_t)ct_nonzero_mask(weight ^ PRIME_WEIGHT);
    for (int i = 0; i < RING_PADDED; i++)
        r[i] &= (int8_t)~wrong;
    for (int i = 0; i < PRIME_WEIGHT; i++)
        r[i] |= wrong & 1;
}
