/* Bit-sliced division steps modulo 3, after Bernstein and Yang's "Fast constant-time gcd
 * computation and modular inversion". The includer defines TRIT_DEGREE, the modulus's degree d.
 *
 * One string holds f and its cofactor u, and another g and v. Instead of multiplying u by x, a step
 * divides v by x as it does g, so the whole string does the same. v starts at position 2d - 1, from
 * where it cannot reach a constant term in the 2d - 1 steps. By their end f is a constant, and u
 * lies just above it.
 *
 * Position i lies in vector i mod TRIT_VECTORS, and the rest of it goes round the 32-bit lanes
 * before it moves down a bit from the sign. Dividing by x then renames the vectors, and touches
 * only one. */
#ifndef RB_X86_TRIT_STEPS_H
#define RB_X86_TRIT_STEPS_H

#include "x86/vector.h"

enum {
    TRIT_STEPS = 2 * TRIT_DEGREE - 1,
    TRIT_LANES = VECTOR_BYTES / 4,
    TRIT_VECTORS = TRIT_STEPS / (8 * VECTOR_BYTES) + 1,
    TRIT_WORDS = TRIT_LANES * TRIT_VECTORS,
    TRIT_ROWS = TRIT_DEGREE / TRIT_WORDS + 1,
    TRIT_ROOM = TRIT_ROWS * TRIT_WORDS, /* for d + 1 coefficients */
};

_Static_assert(TRIT_VECTORS > 1, "two steps read their constant terms from two vectors");

typedef int32_t trit_words __attribute__((vector_size(VECTOR_BYTES)));

/* Where a coefficient is zero, its `negative` bit means nothing. */
typedef struct {
    vec nonzero, negative;
} trits;

/* Word w has the positions w, w + TRIT_WORDS, and so on. */
typedef union {
    trit_words vectors[TRIT_VECTORS];
    int32_t words[TRIT_WORDS];
} trit_plane;

#if VECTOR_BYTES == 64
INLINE trit_words load_trits(const int8_t *from) {
    return (trit_words)_mm512_cvtepi8_epi32(_mm_loadu_si128((const __m128i_u *)from));
}

INLINE void store_trits(int8_t *to, trit_words x) {
    _mm_storeu_si128((__m128i_u *)to, _mm512_cvtepi32_epi8((vec)x));
}

/* All ones if position 0 is set. */
INLINE vec first_bit(vec x) {
    return _mm512_srai_epi32(_mm512_broadcastd_epi32(_mm512_castsi512_si128(x)), 31);
}

INLINE vec over_x(vec x) {
    return _mm512_sllv_epi32(_mm512_alignr_epi32(x, x, 1), _mm512_maskz_set1_epi32(1 << 15, 1));
}
#else
INLINE trit_words load_trits(const int8_t *from) {
    return (trit_words)_mm256_cvtepi8_epi32(_mm_loadu_si64(from));
}

INLINE void store_trits(int8_t *to, trit_words x) {
    const __m128i halves =
        _mm_packs_epi32(_mm256_castsi256_si128((vec)x), _mm256_extracti128_si256((vec)x, 1));
    _mm_storeu_si64(to, _mm_packs_epi16(halves, halves));
}

INLINE vec first_bit(vec x) {
    return in_both_halves(_mm_srai_epi32(_mm_shuffle_epi32(_mm256_castsi256_si128(x), 0), 31));
}

INLINE vec over_x(vec x) {
    const vec turned = _mm256_alignr_epi8(_mm256_permute2x128_si256(x, x, 1), x, 4);
    return _mm256_sllv_epi32(turned, _mm256_setr_epi32(0, 0, 0, 0, 0, 0, 0, 1));
}
#endif

static inline void slice(trits out[TRIT_VECTORS], const int8_t coefficients[TRIT_ROOM], int top) {
    trit_plane nonzero, negative;
    for (int i = 0; i < TRIT_VECTORS; i++) {
        trit_words odd = {0}, below_zero = {0};
        for (int row = 0; row < TRIT_ROWS; row++) {
            const trit_words x = load_trits(coefficients + TRIT_WORDS * row + TRIT_LANES * i);
            odd += odd + (x & 1);
            below_zero += below_zero - (x >> 1);
        }
        nonzero.vectors[i] = (trit_words)V(slli_epi32)((vec)odd, 32 - TRIT_ROWS);
        negative.vectors[i] = (trit_words)V(slli_epi32)((vec)below_zero, 32 - TRIT_ROWS);
    }
    nonzero.words[TRIT_STEPS % TRIT_WORDS] |= top << (31 - TRIT_STEPS / TRIT_WORDS);
    foreach (i, TRIT_VECTORS) {
        trit_words first = {0}, second = {0};
        foreach (lane, TRIT_LANES) {
            first[lane] = nonzero.words[lane * TRIT_VECTORS + i];
            second[lane] = negative.words[lane * TRIT_VECTORS + i];
        }
        out[i] = (trits){(vec)first, (vec)second};
    }
}

/* Negates under the mask. */
static inline void unslice(int8_t coefficients[TRIT_ROOM], const trits in[TRIT_VECTORS],
                           vec negate) {
    trit_plane nonzero, negative;
    foreach (i, TRIT_VECTORS)
        foreach (lane, TRIT_LANES) {
            nonzero.words[lane * TRIT_VECTORS + i] = ((trit_words)in[i].nonzero)[lane];
            negative.words[lane * TRIT_VECTORS + i] = ((trit_words)in[i].negative)[lane];
        }
    for (int i = 0; i < TRIT_VECTORS; i++) {
        trit_words odd = nonzero.vectors[i],
                   below_zero = (negative.vectors[i] ^ (trit_words)negate) & odd;
        odd >>= 32 - TRIT_ROWS, below_zero >>= 32 - TRIT_ROWS;
        for (int row = TRIT_ROWS - 1; row >= 0; row--, odd >>= 1, below_zero >>= 1)
            store_trits(coefficients + TRIT_WORDS * row + TRIT_LANES * i,
                        (odd & 1) | -(below_zero & 1));
    }
}

/* What a step does: g becomes g - ratio * f, and under `exchange` f becomes the old g. */
typedef struct {
    trits ratio;
    vec exchange;
} trit_step;

INLINE trit_step decide(trit_words *minus_delta, trits f, trits g) {
    const vec nonzero = first_bit(g.nonzero);
    const trit_words exchange = *minus_delta >> 31 & (trit_words)nonzero;
    *minus_delta = (*minus_delta ^ exchange) + ~exchange;
    return (trit_step){{nonzero, first_bit(f.negative ^ g.negative)}, (vec)exchange};
}

#ifdef __AVX512VL__
#define LOGIC(a, b, c, formula) V(ternarylogic_epi32)(a, b, c, TABLE(formula))

INLINE trits eliminate(trits *f, trits g, trit_step step) {
    const vec term = f->nonzero & step.ratio.nonzero;
    const vec sign = LOGIC(g.nonzero, f->negative, step.ratio.negative, FIRST ^ SECOND ^ THIRD);
    const vec flip = LOGIC(sign, g.negative, term, ~(FIRST ^ SECOND) & THIRD);
    f->nonzero = LOGIC(f->nonzero, g.nonzero, step.exchange, (FIRST & ~THIRD) | (SECOND & THIRD));
    f->negative =
        LOGIC(f->negative, g.negative, step.exchange, (FIRST & ~THIRD) | (SECOND & THIRD));
    return (trits){LOGIC(term, g.nonzero, flip, (FIRST ^ SECOND) | THIRD), g.negative ^ flip};
}
#else
INLINE trits eliminate(trits *f, trits g, trit_step step) {
    const vec term = f->nonzero & step.ratio.nonzero;
    const vec flip = ~(settled(f->negative ^ g.negative ^ g.nonzero) ^ step.ratio.negative) & term;
    f->nonzero = blend(f->nonzero, g.nonzero, step.exchange);
    f->negative = blend(f->negative, g.negative, step.exchange);
    return (trits){(g.nonzero ^ term) | flip, g.negative ^ flip};
}
#endif

INLINE trits wrapped(trits x) {
    return (trits){over_x(x.nonzero), over_x(x.negative)};
}

INLINE void one_step(trits f[TRIT_VECTORS], trits g[TRIT_VECTORS], trit_words *minus_delta) {
    const trit_step step = decide(minus_delta, f[0], g[0]);
    const trits lowest = eliminate(f, g[0], step);
    foreach (i, TRIT_VECTORS - 1)
        g[i] = eliminate(f + i + 1, g[i + 1], step);
    g[TRIT_VECTORS - 1] = wrapped(lowest);
}

/* The second step follows the first at one vector's distance, which halves the traffic where the
 * strings do not fit the registers. */
INLINE void two_steps(trits f[TRIT_VECTORS], trits g[TRIT_VECTORS], trit_words *minus_delta) {
    const trit_step first = decide(minus_delta, f[0], g[0]);
    const trits lowest = eliminate(f, g[0], first), next = eliminate(f + 1, g[1], first);
    const trit_step second = decide(minus_delta, f[0], next);
    const trits top[2] = {wrapped(lowest), wrapped(eliminate(f, next, second))};
    foreach (i, TRIT_VECTORS - 1)
        g[i] = eliminate(f + i + 1,
                         i + 2 < TRIT_VECTORS ? eliminate(f + i + 2, g[i + 2], first) : top[0],
                         second);
    g[TRIT_VECTORS - 1] = top[1];
}

/* out = 1 / a modulo 3 and the monic polynomial whose reversal is `modulus`, which is zero past its
 * degree d and is overwritten. Both a and out have d ternary coefficients. Returns zero exactly if
 * there is an inverse. */
INLINE uint32_t invert_trits(int8_t *restrict out, const int8_t *restrict a,
                             int8_t modulus[restrict TRIT_ROOM]) {
    trits f[TRIT_VECTORS], g[TRIT_VECTORS];
    int8_t *const bytes = modulus;
    slice(f, modulus, 0);
    for (int i = 0; i < TRIT_DEGREE; i++)
        bytes[i] = a[TRIT_DEGREE - 1 - i];
    bytes[TRIT_DEGREE] = 0;
    slice(g, bytes, 1);

    trit_words minus_delta = ~(trit_words){0};
    one_step(f, g, &minus_delta);
#pragma GCC unroll 1
    for (int step = 1; step < TRIT_STEPS; step += 2)
        two_steps(f, g, &minus_delta);

    /* The inverse is u reversed, over f. */
    unslice(bytes, f, first_bit(f[0].negative));
    for (int i = 0; i < TRIT_DEGREE; i++)
        out[i] = bytes[TRIT_DEGREE - i];
    return (uint32_t)minus_delta[0];
}

#endif
