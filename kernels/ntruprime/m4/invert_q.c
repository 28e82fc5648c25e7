/* Division steps modulo q at three scales: single steps make a jump, jumps make a leap, and leaps
 * are applied to the whole polynomials by NTT. */
#include "leap_sizes.h"
#include "ntruprime/arithmetic.h"
#include "ntruprime/m4/jumps.h"
#include <string.h>

enum { LEAP_OUTPUTS = LEAP_SIZE - LEAP };

/* The transform of diag(x, 1) M. */
struct leap {
    uint32_t windows[LEAP_BLOCKS][2][2][LEAP_WINDOW_WORDS];
};

/* Fills one entry's windows in every block, from LEAP_SIZE coefficients within q. */
#define leap_prepare RB_NAME(leap_prepare)
void leap_prepare(uint32_t *windows, const int16_t *entry);

/* Coefficients LEAP to LEAP_SIZE - 1 of the matrix times a pair, whose members lie LEAP_ROOM apart,
 * as those of `out` do. The two may overlap. All sizes are within q. */
#define leap_stretch RB_NAME(leap_stretch)
void leap_stretch(int16_t *out, const int16_t *pair, const struct leap *leap);

/* Takes `steps` steps, at most LEAP, on the pair at f. Returns the constant term that f then has.
 */
static int16_t find_leap(struct leap *leap, const int16_t *f, int32_t *delta, int steps) {
    struct short_pair remainders[2] = {0}, columns[2][2] = {0};
    for (int i = 0; i < 2; i++) {
        memcpy(member(remainders, i), f + i * LEAP_ROOM, LEAP * sizeof *f);
        member(&columns[0][i], i)[0] = 1;
    }
    int now = 0;
    for (int done = 0; done < steps; now ^= 1) {
        const int count = lesser(JUMP, steps - done);
        struct jump jump;
        find_jump(&jump, &remainders[now], delta, count);
        done += count;
        apply_jump(&remainders[!now], &remainders[now], &jump, count, steps - done);
        for (int i = 0; i < 2; i++)
            apply_jump(&columns[!now][i], &columns[now][i], &jump, 0, done);
        member(&columns[0][0], 0)[0] = 0; /* no jump writes here, where the identity had a 1 */
    }
    _Alignas(4) int16_t entry[LEAP_SIZE] = {0};
    for (int row = 0; row < 2; row++)
        for (int i = 0; i < 2; i++) {
            memcpy(entry, member(&columns[now][i], row), (LEAP + 2) * sizeof *entry);
            leap_prepare(leap->windows[0][row][i], entry);
        }
    return member(&remainders[now], 0)[0];
}

void ring_invert_triple(int16_t *out, const int16_t *a) {
    /* The cofactors start after LEAP zeros. */
    _Alignas(4) int16_t remainders[2][LEAP_ROOM] = {0}, cofactors[2][LEAP_ROOM] = {0};
    int16_t *f = remainders[0];
    f[0] = cofactors[1][LEAP] = 1;
    f[RING_N - 1] = f[RING_N] = -1;
    for (int i = 0; i < RING_N; i++)
        remainders[1][i] = a[RING_N - 1 - i];
    int32_t delta = 1;
    int16_t constant = 1;
    for (int done = 0; done < DIVISION_STEPS;) {
        const int steps = lesser(LEAP, DIVISION_STEPS - done);
        struct leap leap;
        constant = find_leap(&leap, f, &delta, steps);
        done += steps;
        /* In place: a remainder's coefficient needs those above it, and a cofactor's those below.
         * Only the last leap is short, and it leaves no live remainder. */
        for (int at = 0; at < live_remainder_length(done); at += LEAP_OUTPUTS)
            leap_stretch(f + at, f + at, &leap);
        int at = 0;
        while (at + LEAP_OUTPUTS <= live_cofactor_length(done - 1))
            at += LEAP_OUTPUTS;
        for (; at >= 0; at -= LEAP_OUTPUTS)
            leap_stretch(cofactors[0] + at + LEAP, cofactors[0] + at, &leap);
    }
    const int16_t *u = cofactors[0] + LEAP + 1;
    const int16_t inverse = field_invert((int16_t)(3 * constant));
    const int16_t scale = field_montgomery(inverse, FIELD_R_SQUARED);
    for (int i = 0; i < RING_N; i++)
        out[i] = field_centre(field_montgomery(u[RING_N - 1 - i], scale));
    memset(out + RING_N, 0, (RING_PADDED - RING_N) * sizeof *out);
}
