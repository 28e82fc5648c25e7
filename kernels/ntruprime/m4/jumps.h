/* The matrix of up to LEAP division steps modulo q, found a jump at a time.
 *
 * k steps depend only on the first k coefficients of f and g, and amount to a 2 x 2 matrix M of
 * polynomials of k coefficients: (f, g) becomes diag(x, 1) M (f, g) / x^k, and (xu, v) becomes
 * diag(x, 1) M (xu, v). Applying M needs one reduction per coefficient, where its steps need k. */
#ifndef RB_PRIME_M4_JUMPS_H
#define RB_PRIME_M4_JUMPS_H

#include "jump_sizes.h"
#include "ntruprime/division_step.h"
#include "ntruprime/field.h"
#include <arm_acle.h>

/* Two polynomials of up to LEAP + 1 coefficients, each with JUMP_MARGIN zeros on either side. */
struct short_pair {
    _Alignas(4) int16_t padded[2][JUMP_ROOM];
};

struct jump {
    _Alignas(4) int16_t entries[2][2][JUMP];
};

/* The coefficients up to `end`, and up to JUMP_OUTPUTS - 1 more, of row[0] * a + row[1] * b, where
 * b lies JUMP_ROOM after a. Reads the JUMP coefficients before them too. All sizes are within q. */
#define jump_row RB_NAME(jump_row)
void jump_row(int16_t *out, const int16_t *a, const int16_t *row, const int16_t *end);

static inline int16_t *member(struct short_pair *pair, int row) {
    return pair->padded[row] + JUMP_MARGIN;
}

/* One step on words that hold a coefficient of f below one of g: f becomes x times the old f or g,
 * as `turn` is 0 or 16, and g becomes (f0 g - g0 f) / R, within 2q^2 / R + q/2 < q. */
static inline void step(uint32_t *words, int length, uint32_t pivot, uint32_t turn) {
    uint32_t below = 0;
#pragma GCC unroll 2
    for (int i = 0; i < length; i++) {
        const uint32_t word = words[i];
        const int32_t cross = __smusdx((int32_t)pivot, (int32_t)word);
        const int32_t reduced =
            __smlabb((int32_t)((uint32_t)cross * -FIELD_Q_INVERSE), RING_Q, cross);
        words[i] = (uint32_t)reduced | (below & 0xffff); /* the low half of `reduced` is zero */
        below = word >> turn;
    }
}

static void find_jump(struct jump *jump, struct short_pair *remainders, int32_t *delta, int steps) {
    uint32_t heads[JUMP], columns[2][JUMP + 1] = {{1}, {1 << 16}};
    for (int i = 0; i < steps; i++)
        heads[i] = (uint16_t)member(remainders, 0)[i] | (uint32_t)member(remainders, 1)[i] << 16;
    for (int done = 0; done < steps; done++) {
        const uint32_t pivot = heads[done];
        const uint32_t nonzero = ct_nonzero_mask((uint32_t)field_centre((int16_t)(pivot >> 16)));
        const uint32_t turn = (uint32_t)division_step_decide(delta, nonzero) & 16;
        step(heads + done, steps - done, pivot, turn);
        step(columns[0], done + 2, pivot, turn);
        step(columns[1], done + 2, pivot, turn);
    }
    for (int column = 0; column < 2; column++)
        for (int i = 0; i < JUMP; i++) {
            jump->entries[0][column][i] = (int16_t)columns[column][i + 1];
            jump->entries[1][column][i] = (int16_t)(columns[column][i] >> 16);
        }
}

/* Writes `length` coefficients of diag(x, 1) M from / x^shift. The first row is moved up as it is
 * stored, so it starts a block early; what lands in the margin is zero modulo q. */
static void apply_jump(struct short_pair *to, struct short_pair *from, const struct jump *jump,
                       int shift, int length) {
    const int early = shift ? JUMP_OUTPUTS : 0;
    const int16_t *start = member(from, 0) + shift;
    int16_t *upper = member(to, 0) + 1, *lower = member(to, 1);
    jump_row(upper - early, start - early, jump->entries[0][0], upper + length);
    jump_row(lower, start, jump->entries[1][0], lower + length);
}

#endif
