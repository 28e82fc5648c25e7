#include "sliced_steps_3.h"

#include "common/neon/sliced_inverse.h"

int ring_invert_3(int8_t *out, const int8_t *g) {
    int8_t modulus[SLICED_LENGTH] = {1, [RING_N - 1] = -1, [RING_N] = -1};
    return sliced_inverse(out, g, modulus, sliced_steps_3);
}
