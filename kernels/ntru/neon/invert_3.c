#include "sliced_steps_3.h"

#include "common/neon/sliced_inverse.h"

void ring_invert_3(int8_t *out, const int8_t *a) {
    int8_t phi[SLICED_LENGTH] = {0};
    memset(phi, 1, RING_N);
    sliced_inverse(out, a, phi, sliced_steps_3);
}
