/* Products of blocks of 16 coefficients as Toeplitz matrices times vectors. One operand is a
 * window, 32 coefficients side by side. The other is in pairs, with neighbours exchanged, so that
 * one multiplication takes two columns. Lane k of a product is the sum over j of
 * window[16 + k - j] times coefficient j, over R; the generator checks that the sums fit.
 *
 * An instruction set's block_product.h defines:
 *
 *   multiply_blocks(pairs, windows)            BLOCKS_AT_ONCE products, which replace the pairs
 *   multiply_rows(rows, windows, pairs, kind)  for each row, the sum over columns of the products
 */
#ifndef RB_PRIME_BLOCKS_H
#define RB_PRIME_BLOCKS_H

#include "ntruprime/field.h"
#include "ntruprime/x86/lanes.h"

#define BLOCK 16

/* A window that lies within one cache line is loaded from at full speed. */
#define WINDOW_ALIGNED __attribute__((aligned(64)))

/* Where a matrix product has its extra factor x: in the first row, or in the first column. */
enum pair_kind { REMAINDERS, COFACTORS };

static inline int extra_x(enum pair_kind kind, int row, int column) {
    return kind == REMAINDERS ? row == 0 : column == 0;
}

#endif
