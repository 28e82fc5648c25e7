#include "constant_time.h"
#include "ring.h"
#include <string.h>

#define TRIT_DEGREE RING_N
#include "x86/trit_steps.h"

int ring_invert_3(int8_t *restrict out, const int8_t *restrict g) {
    int8_t modulus[TRIT_ROOM] = {1, [RING_N - 1] = -1, [RING_N] = -1};
    memset(out + RING_N, 0, RING_PADDED - RING_N);
    return (int)ct_nonzero_mask(invert_trits(out, g, modulus));
}
