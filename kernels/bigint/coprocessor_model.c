/* A model of a co-processor: it computes in software, between hooks that let a harness count each
 * operation by width and leave its instructions out. A driver for a real chip replaces this file.
 */
#include "bigint/limbs.h"
#include "hooks.h"

void bigint_add(limb *out, const limb *a, const limb *b, size_t count) {
    coprocessor_begin(COPROCESSOR_ADD, (unsigned)count * LIMB_BITS);
    limbs_add(out, a, b, count, 0);
    coprocessor_end();
}

void bigint_subtract(limb *out, const limb *a, const limb *b, size_t count) {
    coprocessor_begin(COPROCESSOR_ADD, (unsigned)count * LIMB_BITS);
    limbs_add(out, a, b, count, (limb)-1);
    coprocessor_end();
}

void bigint_multiply(limb *out, const limb *a, const limb *b, size_t count) {
    coprocessor_begin(COPROCESSOR_MULTIPLY, (unsigned)count * LIMB_BITS);
    limbs_multiply(out, a, b, count);
    coprocessor_end();
}
