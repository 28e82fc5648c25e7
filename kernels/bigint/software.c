/* Big integers on the processor itself. */
#include "bigint/limbs.h"

void bigint_add(limb *out, const limb *a, const limb *b, size_t count) {
    limbs_add(out, a, b, count, 0);
}

void bigint_subtract(limb *out, const limb *a, const limb *b, size_t count) {
    limbs_add(out, a, b, count, (limb)-1);
}

void bigint_multiply(limb *out, const limb *a, const limb *b, size_t count) {
    limbs_multiply(out, a, b, count);
}
