#include "ntru/poly.h"
#include <string.h>

#define PLANES 1
#define bit_step RB_NAME(bit_step_2)
#include "m4/bit_inverse.h"

void poly_invert_2(int16_t *out, const int16_t *a) {
    struct division state = {0};
    for (int i = 0; i < NTRU_STORED; i++)
        division_set(&state, i, 1, (a[NTRU_STORED - 1 - i] ^ a[RING_N - 1]) & 1);
    division_set(&state, NTRU_STORED, 1, 0);
    division_run(&state, NTRU_STORED);
    for (int i = 0; i < NTRU_STORED; i++)
        out[i] = (int16_t)division_result(&state, NTRU_STORED, i);
    memset(out + NTRU_STORED, 0, (RING_PADDED - NTRU_STORED) * sizeof *out);
}
