#include "ntru/poly.h"
#include <string.h>

#define PLANES 2
#define bit_step RB_NAME(bit_step_3)
#include "m4/bit_inverse.h"

void ring_invert_3(int8_t *out, const int8_t *a) {
    struct division state = {0};
    for (int i = 0; i < NTRU_STORED; i++)
        division_set(&state, i, 1, a[NTRU_STORED - 1 - i]);
    division_set(&state, NTRU_STORED, 1, 0);
    division_run(&state, NTRU_STORED);
    for (int i = 0; i < NTRU_STORED; i++)
        out[i] = (int8_t)division_result(&state, NTRU_STORED, i);
    memset(out + NTRU_STORED, 0, RING_PADDED - NTRU_STORED);
}
