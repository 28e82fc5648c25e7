/* Ring products by the transform modulo q that the generator wrote, with every bound checked.
 * transform_forward works in place on centred coefficients; transform_product multiplies two of
 * its results and leaves the plain product in the first. */
#include "ntruprime/arithmetic.h"
#include "ntruprime/fold.h"
#include "transform.h"

static void transform_padded(int16_t *spectrum) {
    memset(spectrum + RING_PADDED, 0, (TRANSFORM_LENGTH - RING_PADDED) * sizeof *spectrum);
    transform_forward(spectrum);
}

static void transform(int16_t *spectrum, const int16_t *a) {
    memcpy(spectrum, a, RING_PADDED * sizeof *a);
    transform_padded(spectrum);
}

static void transform_small(int16_t *spectrum, const int8_t *s) {
    ring_widen(spectrum, s);
    transform_padded(spectrum);
}

static void multiply(int16_t *c, const int16_t *a, const int16_t *other_spectrum) {
    RB_ALIGNED int16_t spectrum[TRANSFORM_LENGTH];
    transform(spectrum, a);
    transform_product(spectrum, other_spectrum);
    fold_product(c, spectrum);
}

#include "ntruprime/transform_products.h"
