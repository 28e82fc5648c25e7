/* Division steps modulo 3, bit-sliced over machine words. */
#include "ntruprime/division_step.h"
#include "ring.h"
#include <string.h>

typedef unsigned long word;
#define WORD_BITS (8 * (unsigned)sizeof(word))
#define WORDS_FOR(length) (((unsigned)(length) + WORD_BITS - 1) / WORD_BITS)
#define WORDS WORDS_FOR(RING_N + 1)

/* Where a coefficient is zero, its `negative` bit means nothing. */
struct trits {
    word nonzero, negative;
};

static word low_bit_mask(word bits) {
    return (word)(int32_t)ct_opaque(0u - (uint32_t)(bits & 1));
}

static void set_coefficient(struct trits *poly, unsigned index, int8_t value) {
    poly[index / WORD_BITS].nonzero |= (word)(value & 1) << index % WORD_BITS;
    poly[index / WORD_BITS].negative |= (word)(value >> 1 & 1) << index % WORD_BITS;
}

/* Returns g + factor * f, and puts the old g in f under the mask. */
static inline struct trits eliminate(struct trits *f, struct trits g, struct trits factor,
                                     word exchange) {
    word nonzero = f->nonzero & factor.nonzero, negative = f->negative ^ factor.negative;
    word flip = (negative ^ g.negative ^ g.nonzero) & nonzero;
    f->nonzero ^= exchange & (f->nonzero ^ g.nonzero);
    f->negative ^= exchange & (f->negative ^ g.negative);
    return (struct trits){(g.nonzero ^ nonzero) | flip, g.negative ^ flip};
}

static inline struct trits join(struct trits low, struct trits high, unsigned shift) {
    return (struct trits){low.nonzero >> shift | high.nonzero << (WORD_BITS - shift),
                          low.negative >> shift | high.negative << (WORD_BITS - shift)};
}

static void step_remainders(struct trits *f, struct trits *g, unsigned words, struct trits factor,
                            word exchange) {
    struct trits above = {0, 0};
    while (words-- > 0) {
        struct trits sum = eliminate(&f[words], g[words], factor, exchange);
        g[words] = join(sum, above, 1);
        above = sum;
    }
}

static void step_cofactors(struct trits *u, struct trits *v, unsigned words, struct trits factor,
                           word exchange) {
    struct trits below = {0, 0};
    for (unsigned i = 0; i < words; i++) {
        struct trits shifted = join(below, u[i], WORD_BITS - 1);
        below = u[i];
        v[i] = eliminate(&shifted, v[i], factor, exchange);
        u[i] = shifted;
    }
}

int ring_invert_3(int8_t *out, const int8_t *operand) {
    struct trits f[WORDS] = {{0, 0}}, g[WORDS] = {{0, 0}}, u[WORDS] = {{0, 0}}, v[WORDS] = {{1, 0}};
    int32_t delta = 1;
    set_coefficient(f, 0, 1);
    set_coefficient(f, RING_N - 1, -1);
    set_coefficient(f, RING_N, -1);
    for (unsigned i = 0; i < RING_N; i++)
        set_coefficient(g, i, operand[RING_N - 1 - i]);
    for (int step = 0; step < DIVISION_STEPS; step++) {
        /* -g(0) / f(0), in every bit. */
        struct trits factor = {low_bit_mask(g[0].nonzero),
                               ~low_bit_mask(f[0].negative ^ g[0].negative)};
        word exchange = (word)division_step_decide(&delta, (uint32_t)factor.nonzero);
        step_remainders(f, g, WORDS_FOR(live_remainder_length(step)), factor, exchange);
        step_cofactors(u, v, WORDS_FOR(live_cofactor_length(step)), factor, exchange);
    }
    word flip = low_bit_mask(f[0].negative);
    for (unsigned i = 0; i < RING_N; i++) {
        struct trits from = u[i / WORD_BITS];
        int nonzero = from.nonzero >> i % WORD_BITS & 1;
        int negative = (from.nonzero & (from.negative ^ flip)) >> i % WORD_BITS & 1;
        out[RING_N - 1 - i] = (int8_t)(nonzero - 2 * negative);
    }
    memset(out + RING_N, 0, RING_PADDED - RING_N);
    return (int)ct_nonzero_mask((uint32_t)delta);
}
