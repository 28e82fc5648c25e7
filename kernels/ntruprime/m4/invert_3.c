#include "ring.h"
#include <string.h>

#define PLANES 2
#define bit_step RB_NAME(bit_step_3)
#include "m4/bit_inverse.h"

int ring_invert_3(int8_t *out, const int8_t *g) {
    struct division state = {0};
    for (int i = 0; i < RING_N; i++)
        division_set(&state, i, 0, g[RING_N - 1 - i]);
    division_set(&state, 0, 1, 0);
    division_set(&state, RING_N - 1, -1, 0);
    division_set(&state, RING_N, -1, 0);
    const int32_t delta = division_run(&state, RING_N);
    for (int i = 0; i < RING_N; i++)
        out[i] = (int8_t)division_result(&state, RING_N, i);
    memset(out + RING_N, 0, RING_PADDED - RING_N);
    return (int)ct_nonzero_mask((uint32_t)delta);
}
