#include "sliced_steps_2.h"

#include "common/neon/sliced_inverse.h"
#include "ntru/poly.h"

void poly_invert_2(int16_t *out, const int16_t *a) {
    int8_t phi[SLICED_LENGTH] = {0}, bits[RING_PADDED];
    memset(phi, 1, RING_N);
    for (int i = 0; i < RING_PADDED; i++)
        bits[i] = (a[i] ^ a[RING_N - 1]) & 1;
    sliced_inverse(bits, bits, phi, sliced_steps_2);
    for (int i = 0; i < RING_PADDED; i++)
        out[i] = bits[i];
}
