/* Ring products by the transform of generator/ntruprime/cosets.py, which checks every bound. */
#include "coset_transform.h"
#include "ntruprime/arithmetic.h"
#include "ntruprime/avx2/block_product.h"
#include "ntruprime/fold.h"

_Static_assert(RING_PADDED <= COSET_OPERAND, "the fold reads a padded polynomial");

struct windows {
    WINDOW_ALIGNED int16_t entries[2 * COSET_PRODUCT];
};

/* `a` itself, or a copy in `room` if the transform reads past its end. */
static inline const int16_t *whole_pieces(int16_t *room, const int16_t *a) {
    if (RING_PADDED == COSET_OPERAND)
        return a;
    for (int i = 0; i < COSET_OPERAND; i += LANE_COUNT)
        lanes_store(room + i, i < RING_PADDED ? lanes_load(a + i) : lanes_zero());
    return room;
}

static void transform_ternary(struct windows *windows, const int8_t *s) {
    RB_ALIGNED int16_t widened[COSET_OPERAND];
    ring_widen(widened, s);
    memset(widened + RING_PADDED, 0, (COSET_OPERAND - RING_PADDED) * sizeof *widened);
    ternary_to_windows(windows->entries, widened);
}

static void multiply(int16_t *c, const int16_t *a, const struct windows *windows) {
    RB_ALIGNED int16_t blocks[COSET_PRODUCT];
    to_pairs(blocks, whole_pieces(blocks, a));
    for (int i = 0; i < COSET_PRODUCT; i += BLOCK) {
        wide_lanes sum = block_product(windows->entries + 2 * i, blocks + i);
        lanes_store(blocks + i, block_divide_by_r(sum));
    }
    from_products(blocks, blocks);
    fold_product(c, blocks);
}

void ring_mul(int16_t *c, const int16_t *a, const int16_t *b) {
    struct windows windows;
    to_windows(windows.entries, whole_pieces(windows.entries, b));
    multiply(c, a, &windows);
}

void ring_mul_small(int16_t *c, const int16_t *a, const int8_t *s) {
    struct windows windows;
    transform_ternary(&windows, s);
    multiply(c, a, &windows);
}

#if PRIME_LPR
void ring_mul_small_pair(int16_t *c, const int16_t *a, int16_t *d, const int16_t *b,
                         const int8_t *s) {
    struct windows windows;
    transform_ternary(&windows, s);
    multiply(c, a, &windows);
    multiply(d, b, &windows);
}
#endif
