/* Division steps modulo 3, a machine word of coefficients at a time. */
#include "ntru/c/bit_slices.h"

/* The sign of a zero coefficient is arbitrary. */
typedef struct {
    word nonzero, negative;
} trits;

static inline trits trits_select(trits a, trits b, word take_b) {
    return (trits){a.nonzero ^ ((a.nonzero ^ b.nonzero) & take_b),
                   a.negative ^ ((a.negative ^ b.negative) & take_b)};
}

/* a + b * c. Where the product is not zero, the sum has its sign if a is zero and the opposite of
 * a's otherwise; it vanishes where the two have different signs. */
static inline trits trits_add_product(trits a, trits b, trits c) {
    const word nonzero = b.nonzero & c.nonzero;
    const word differ = a.negative ^ b.negative ^ c.negative;
    const word flip = nonzero & (a.nonzero | differ);
    return (trits){(a.nonzero | nonzero) ^ (a.nonzero & nonzero & differ), a.negative ^ flip};
}

/* Each step sets g to (g - f g_0 / f_0) / x, with f and g as they were before they changed places.
 * That differs from the textbook step by a sign at most, which v shares and so cancels. */
void ring_invert_3(int8_t *out, const int8_t *a) {
    trits f[WORDS], g[WORDS] = {{0, 0}}, u[WORDS] = {{0, 0}}, v[WORDS] = {{1, 0}};
    for (unsigned i = 0; i < WORDS; i++)
        f[i] = (trits){phi_word(i), 0};
    for (unsigned i = 0; i < NTRU_STORED; i++) {
        const word value = (word)a[NTRU_STORED - 1 - i];
        g[i / WORD_BITS].nonzero |= (value & 1) << i % WORD_BITS;
        g[i / WORD_BITS].negative |= (value >> 1 & 1) << i % WORD_BITS;
    }

    word minus_delta = (word)-1;
    for (unsigned step = 0; step < DIVISION_STEPS; step++) {
        const trits factor = {low_bit_mask(g[0].nonzero),
                              low_bit_mask(~(f[0].negative ^ g[0].negative))};
        const word exchange = next_exchange(&minus_delta, factor.nonzero);
        trits above = {0, 0}, below = {0, 0};
        for (unsigned i = words_for(DIVISION_STEPS - step); i-- > 0;) {
            const trits sum = trits_add_product(g[i], f[i], factor);
            f[i] = trits_select(f[i], g[i], exchange);
            g[i] = (trits){sum.nonzero >> 1 | above.nonzero << (WORD_BITS - 1),
                           sum.negative >> 1 | above.negative << (WORD_BITS - 1)};
            above = sum;
        }
        for (unsigned i = 0, end = words_for(step); i < end; i++) {
            const trits shifted = {u[i].nonzero << 1 | below.nonzero >> (WORD_BITS - 1),
                                   u[i].negative << 1 | below.negative >> (WORD_BITS - 1)};
            below = u[i];
            u[i] = trits_select(shifted, v[i], exchange);
            v[i] = trits_add_product(v[i], shifted, factor);
        }
    }

    const word divisor_sign = low_bit_mask(f[0].negative);
    for (unsigned i = 0; i < RING_PADDED; i++)
        out[i] = 0;
    for (unsigned i = 0; i < NTRU_STORED; i++) {
        const trits place = u[i / WORD_BITS];
        const word nonzero = place.nonzero >> i % WORD_BITS & 1;
        const word negative = (place.negative ^ divisor_sign) >> i % WORD_BITS & nonzero;
        out[NTRU_STORED - 1 - i] = (int8_t)(nonzero - 2 * negative);
    }
}
