/* Jumping division steps modulo q (see division_step.h). The matrix of 2k steps is the product of
 * two matrices of k steps, each of which depends on only k coefficients of f and g.
 *
 * A matrix is four polynomials, row by row; its upper row is stored divided by x, so that no entry
 * has more coefficients than there were steps. Coefficients are at most 3q/2 in size. */
#include "jumps.h"
#include "ntruprime/arithmetic.h"
#include "ntruprime/field.h"
#include <arm_neon.h>
#include <string.h>

typedef void forward_transform(int16_t *out, const int16_t *in);
typedef void ring_products(int16_t *out, const int16_t *first, const int16_t *second);
typedef void inverse_transform(int16_t *out, int16_t *in);

/* How two jumps of `half_steps` become one. */
struct level {
    int half_steps, size, entry_size;
    forward_transform *transform_entry, *transform_remainder;
    ring_products *apply, *compose;
    inverse_transform *restore_remainder, *restore_entry;
};

static const struct level LEVELS[] = {JUMP_LEVELS};

struct progress {
    int16_t control[2][8]; /* delta - 1 in every lane, and what jump_first takes for 1/x */
    int16_t f_lead;
};

/* Polynomials that start `stride` coefficients apart. */
struct polynomials {
    int16_t *first;
    int stride;
};

static int16_t *nth(struct polynomials list, int n) {
    return list.first + n * list.stride;
}

static void clear_from(int start, struct polynomials list, int n) {
    if (start < list.stride)
        memset(nth(list, n) + start, 0, (size_t)(list.stride - start) * sizeof *list.first);
}

static void jump_directly(struct progress *progress, struct polynomials matrix,
                          struct polynomials remainders) {
    int16_t pairs[3][JUMP_FIRST_STEPS / 8][2][8] = {[2][0][1][0] = 1};
    for (int i = 0; i < JUMP_FIRST_STEPS / 8; i++)
        for (int row = 0; row < 2; row++)
            vst1q_s16(pairs[0][i][row], vld1q_s16(nth(remainders, row) + 8 * i));
    progress->control[1][7] = 1;
    jump_first((int16_t *)pairs, (int16_t *)progress->control);
    progress->f_lead = pairs[0][0][0][0];
    for (int entry = 0; entry < 4; entry++) {
        for (int i = 0; i < JUMP_FIRST_STEPS / 8; i++)
            vst1q_s16(nth(matrix, entry) + 8 * i, vld1q_s16(pairs[1 + (entry & 1)][i][entry >> 1]));
        clear_from(JUMP_FIRST_STEPS, matrix, entry);
    }
}

/* Writes at least `rows` rows of the matrix of `steps` steps. */
static void jump(struct progress *progress, int steps, int rows, struct polynomials matrix,
                 struct polynomials remainders, int16_t *workspace) {
    if (steps == JUMP_FIRST_STEPS) {
        jump_directly(progress, matrix, remainders);
        return;
    }
    const struct level *level = LEVELS;
    while (2 * level->half_steps < steps)
        level++;
    const struct polynomials earlier = {workspace, level->size};
    const struct polynomials half = {nth(earlier, 4), level->entry_size};
    const struct polynomials pair = {nth(half, 4), level->size};
    const struct polynomials spare = {nth(pair, 2), level->size};

    jump(progress, level->half_steps, 2, half, remainders, spare.first);
    for (int entry = 0; entry < 4; entry++)
        level->transform_entry(nth(earlier, entry), nth(half, entry));
    for (int i = 0; i < 2; i++)
        level->transform_remainder(nth(pair, i), nth(remainders, i));
    level->apply(spare.first, pair.first, earlier.first);
    for (int i = 0; i < 2; i++)
        level->restore_remainder(nth(pair, i), nth(spare, i));

    jump(progress, steps - level->half_steps, rows, half, pair, spare.first);
    for (int row = 0; row < rows; row++) {
        for (int i = 0; i < 2; i++)
            level->transform_entry(nth(pair, i), nth(half, 2 * row + i));
        level->compose(spare.first, pair.first, earlier.first);
        for (int i = 0; i < 2; i++) {
            int16_t *entry = nth(matrix, 2 * row + i);
            const int fits = level->size <= matrix.stride;
            level->restore_entry(fits ? entry : pair.first, nth(spare, i));
            if (!fits)
                memcpy(entry, pair.first, (size_t)matrix.stride * sizeof *entry);
            clear_from(level->size, matrix, 2 * row + i);
        }
    }
}

void ring_invert_triple(int16_t *out, const int16_t *a) {
    RB_ALIGNED int16_t workspace[JUMP_WORKSPACE];
    RB_ALIGNED int16_t both[2 * JUMP_TOP_SIZE] = {1, [RING_N - 1] = -1, [RING_N] = -1};
    struct progress progress = {{{0}}, 0};
    for (int i = 0; i < RING_N; i++)
        both[JUMP_TOP_SIZE + i] = a[RING_N - 1 - i];

    /* The upper row is written only after the remainders have been read. */
    const struct polynomials list = {both, JUMP_TOP_SIZE};
    jump(&progress, JUMP_TOTAL_STEPS, 1, list, list, workspace);

    const int16_t *reversed = nth(list, 1) + JUMP_INVERSE_OFFSET;
    const int16_t lead = field_centre((int16_t)(3 * field_centre(progress.f_lead)));
    const int16_t scale = field_montgomery(field_invert(lead), FIELD_R_SQUARED);
    for (int i = 0; i < RING_N; i++)
        out[i] = field_centre(field_montgomery(reversed[RING_N - 1 - i], scale));
    memset(out + RING_N, 0, (RING_PADDED - RING_N) * sizeof *out);
}
