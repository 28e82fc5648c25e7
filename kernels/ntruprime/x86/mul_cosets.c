/* Ring products by the transform of generator/backends/lanes/cosets.py, which checks every bound.
 */
#include "block_product.h"
#include "coset_transform.h"
#include "ntruprime/arithmetic.h"
#include "ntruprime/fold.h"

_Static_assert(RING_PADDED <= COSET_OPERAND, "the fold reads a padded polynomial");
_Static_assert(COSET_PRODUCT % (BLOCKS_AT_ONCE * BLOCK) == 0, "no block is left over");

#define TRANSFORM_LENGTH (2 * COSET_PRODUCT)

/* `a` itself, or a copy in `room` if the transform reads past its end. */
static inline const int16_t *whole_pieces(int16_t *room, const int16_t *a) {
    if (RING_PADDED == COSET_OPERAND)
        return a;
    for (int i = 0; i < COSET_OPERAND; i += LANE_COUNT)
        lanes_store(room + i, i < RING_PADDED ? lanes_load(a + i) : lanes_zero());
    return room;
}

static void transform(int16_t *windows, const int16_t *a) {
    to_windows(windows, whole_pieces(windows, a));
}

static void transform_small(int16_t *windows, const int8_t *s) {
    ring_widen(windows, s);
    memset(windows + RING_PADDED, 0, (COSET_OPERAND - RING_PADDED) * sizeof *windows);
    ternary_to_windows(windows, windows);
}

static void multiply(int16_t *c, const int16_t *a, const int16_t *windows) {
    RB_ALIGNED int16_t blocks[COSET_PRODUCT];
    to_pairs(blocks, whole_pieces(blocks, a));
    for (int i = 0; i < COSET_PRODUCT; i += BLOCKS_AT_ONCE * BLOCK)
        multiply_blocks(blocks + i, windows + 2 * i);
    from_products(blocks, blocks);
    fold_product(c, blocks);
}

#include "ntruprime/transform_products.h"
