/* Division steps modulo 3, bit-sliced. Coefficients are dealt round the vectors, and round the
 * words of each, so that a shift by one renames the vectors and moves only one of them. */
#include "ntruprime/division_step.h"
#include "ring.h"
#include <immintrin.h>
#include <string.h>

#define VECTORS (RING_N / 256 + 1)
#define WORDS (4 * VECTORS)

/* Where a coefficient is zero, its `negative` bit means nothing. */
struct trits {
    __m256i nonzero, negative;
};

/* Both have 64 * WORDS coefficients, of which number i is at `reversed[-i]`. */
static void slice(struct trits *poly, const int8_t *reversed) {
    for (int vector = 0; vector < VECTORS; vector++) {
        uint64_t nonzero[4] = {0}, negative[4] = {0};
        for (int bit = 63; bit >= 0; bit--)
            for (int word = 0; word < 4; word++) {
                uint8_t value = (uint8_t)reversed[-(bit * WORDS + word * VECTORS + vector)];
                nonzero[word] = 2 * nonzero[word] + (value & 1);
                negative[word] = 2 * negative[word] + (value >> 7);
            }
        memcpy(&poly[vector].nonzero, nonzero, sizeof nonzero);
        memcpy(&poly[vector].negative, negative, sizeof negative);
    }
}

static void unslice(int8_t *reversed, const struct trits *poly, __m256i negate) {
    for (int vector = 0; vector < VECTORS; vector++) {
        __m256i signs = (poly[vector].negative ^ negate) & poly[vector].nonzero;
        uint64_t nonzero[4], negative[4];
        memcpy(nonzero, &poly[vector].nonzero, sizeof nonzero);
        memcpy(negative, &signs, sizeof negative);
        for (int word = 0; word < 4; word++)
            for (int bit = 0; bit < 64; bit++)
                reversed[-(bit * WORDS + word * VECTORS + vector)] =
                    (int8_t)((nonzero[word] >> bit & 1) - 2 * (negative[word] >> bit & 1));
    }
}

static inline __m256i first_bit_mask(__m256i bits) {
    __m256i first = _mm256_broadcastq_epi64(_mm256_castsi256_si128(bits));
    return _mm256_sub_epi64(_mm256_setzero_si256(), first & _mm256_set1_epi64x(1));
}

static inline __m256i shift_down(__m256i bits) {
    return _mm256_srlv_epi64(_mm256_permute4x64_epi64(bits, 0x39), _mm256_setr_epi64x(0, 0, 0, 1));
}

static inline __m256i shift_up(__m256i bits) {
    return _mm256_sllv_epi64(_mm256_permute4x64_epi64(bits, 0x93), _mm256_setr_epi64x(1, 0, 0, 0));
}

/* Returns g - ratio * f, and puts the old g in f under the mask. */
static inline struct trits eliminate(struct trits *f, struct trits g, struct trits ratio,
                                     __m256i exchange) {
    __m256i nonzero = f->nonzero & ratio.nonzero;
    __m256i flip =
        _mm256_andnot_si256(f->negative ^ g.negative ^ g.nonzero ^ ratio.negative, nonzero);
    f->nonzero = _mm256_blendv_epi8(f->nonzero, g.nonzero, exchange);
    f->negative = _mm256_blendv_epi8(f->negative, g.negative, exchange);
    return (struct trits){(g.nonzero ^ nonzero) | flip, g.negative ^ flip};
}

static inline void step_remainders(struct trits *f, struct trits *g, struct trits ratio,
                                   __m256i exchange) {
    struct trits first = eliminate(&f[0], g[0], ratio, exchange);
    for (int i = 1; i < VECTORS; i++)
        g[i - 1] = eliminate(&f[i], g[i], ratio, exchange);
    g[VECTORS - 1] = (struct trits){shift_down(first.nonzero), shift_down(first.negative)};
}

static inline void step_cofactors(struct trits *u, struct trits *v, struct trits ratio,
                                  __m256i exchange) {
    struct trits below = {shift_up(u[VECTORS - 1].nonzero), shift_up(u[VECTORS - 1].negative)};
    for (int i = 0; i < VECTORS; i++) {
        struct trits shifted = below;
        below = u[i];
        v[i] = eliminate(&shifted, v[i], ratio, exchange);
        u[i] = shifted;
    }
}

int ring_invert_3(int8_t *out, const int8_t *operand) {
    struct trits f[VECTORS], g[VECTORS], u[VECTORS] = {0}, v[VECTORS] = {0};
    int8_t bytes[64 * WORDS] = {0}, *const end = bytes + sizeof bytes - 1;
    end[0] = 1;
    end[1 - RING_N] = end[-RING_N] = -1;
    slice(f, end);
    end[-RING_N] = 0;
    memcpy(end + 1 - RING_N, operand, RING_N);
    slice(g, end);
    v[0].nonzero = _mm256_setr_epi64x(1, 0, 0, 0);

    __m256i delta = _mm256_set1_epi32(1);
    for (int step = 0; step < DIVISION_STEPS; step++) {
        struct trits ratio = {first_bit_mask(g[0].nonzero),
                              first_bit_mask(f[0].negative ^ g[0].negative)};
        __m256i exchange = ratio.nonzero & _mm256_cmpgt_epi32(delta, _mm256_setzero_si256());
        delta =
            _mm256_add_epi32(delta ^ exchange, _mm256_sub_epi32(_mm256_set1_epi32(1), exchange));
        step_remainders(f, g, ratio, exchange);
        step_cofactors(u, v, ratio, exchange);
    }

    unslice(end, u, first_bit_mask(f[0].negative));
    memcpy(out, end + 1 - RING_N, RING_N);
    memset(out + RING_N, 0, RING_PADDED - RING_N);
    return (int)ct_nonzero_mask((uint32_t)_mm256_cvtsi256_si32(delta));
}
