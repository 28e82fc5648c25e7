/* Division steps modulo q, one at a time. */
#include "ntruprime/arithmetic.h"
#include "ntruprime/division_step.h"
#include "ntruprime/field.h"
#include <string.h>

/* g = (f0 g - g0 f) / R, and f = the old g under the mask. Sizes stay within q, since
 * 2q^2 / R + q/2 does. */
static void eliminate(int16_t *restrict f, int16_t *restrict g, int length, int16_t f0, int16_t g0,
                      int16_t exchange) {
    for (int i = 0; i < length; i++) {
        int16_t old_f = f[i], old_g = g[i];
        f[i] = old_f ^ (exchange & (old_f ^ old_g));
        g[i] = field_divide_by_r(f0 * old_g - g0 * old_f);
    }
}

void ring_invert_triple(int16_t *out, const int16_t *a) {
    /* g and u slide along their tracks in place of being shifted. */
    int16_t f[RING_N + 1] = {0}, g_track[2 * RING_N] = {0};
    int16_t v[RING_N] = {0}, u_track[2 * RING_N] = {0};
    int16_t *g = g_track, *u = u_track + DIVISION_STEPS;
    int32_t delta = 1;
    f[0] = v[0] = 1;
    f[RING_N - 1] = f[RING_N] = -1;
    for (int i = 0; i < RING_N; i++)
        g[i] = a[RING_N - 1 - i];
    for (int step = 0; step < DIVISION_STEPS; step++) {
        int16_t f0 = f[0], g0 = field_centre(g[0]);
        int16_t exchange = (int16_t)division_step_decide(&delta, ct_nonzero_mask((uint32_t)g0));
        eliminate(f, g++, live_remainder_length(step), f0, g0, exchange);
        eliminate(--u, v, live_cofactor_length(step), f0, g0, exchange);
    }
    int16_t scale = field_montgomery(field_invert((int16_t)(3 * f[0])), FIELD_R_SQUARED);
    for (int i = 0; i < RING_N; i++)
        out[i] = field_centre(field_montgomery(u[RING_N - 1 - i], scale));
    memset(out + RING_N, 0, (RING_PADDED - RING_N) * sizeof *out);
}
