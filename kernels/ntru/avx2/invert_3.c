/* Division steps modulo 3 (see ntru/c/invert_3.c), bit-sliced across whole vectors.
 *
 * Coefficient i lies in vector i mod VECTORS, and the rest of its index goes round the four 64-bit
 * lanes before it moves up a bit. Multiplying or dividing by x then renames the vectors, and
 * touches only the one that wraps round. */
#include "ntru/poly.h"
#include <immintrin.h>

#define VECTORS ((RING_N + 255) / 256)
#define WORDS (4 * VECTORS)
#define DIVISION_STEPS (2 * NTRU_STORED - 1)

typedef __m256i vec;

/* The sign of a zero coefficient is arbitrary. */
typedef struct {
    vec nonzero, negative;
} trits;

static inline vec select_lanes(vec a, vec b, vec take_b) {
    return (vec)_mm256_blendv_pd((__m256d)a, (__m256d)b, (__m256d)take_b);
}

static inline trits trits_select(trits a, trits b, vec take_b) {
    return (trits){select_lanes(a.nonzero, b.nonzero, take_b),
                   select_lanes(a.negative, b.negative, take_b)};
}

/* a - b * c */
static inline trits subtract_product(trits a, trits b, trits c) {
    const vec nonzero = b.nonzero & c.nonzero, just_one = a.nonzero ^ nonzero;
    const vec same_sign = nonzero & (a.negative ^ b.negative ^ c.negative);
    return (trits){just_one | same_sign, a.negative ^ (just_one & nonzero) ^ same_sign};
}

static inline vec wrap_down(vec x) {
    x = _mm256_permute4x64_epi64(x, _MM_SHUFFLE(0, 3, 2, 1));
    return _mm256_srlv_epi64(x, _mm256_setr_epi64x(0, 0, 0, 1));
}

static inline vec wrap_up(vec x) {
    x = _mm256_permute4x64_epi64(x, _MM_SHUFFLE(2, 1, 0, 3));
    return _mm256_sllv_epi64(x, _mm256_setr_epi64x(1, 0, 0, 0));
}

/* All ones if the constant coefficient's bit is set. */
static inline vec lowest_bit_mask(vec x) {
    const __m128i one = _mm_set1_epi64x(1);
    return _mm256_broadcastq_epi64(_mm_cmpeq_epi64(_mm256_castsi256_si128(x) & one, one));
}

/* Slices coefficients 0 to 64 * WORDS - 1. Row r of them becomes bit r of every word. */
static void slice(trits out[VECTORS], const int8_t *coefficients) {
    uint64_t nonzero[WORDS] = {0}, negative[WORDS] = {0};
    for (int bit = 0; bit < 64; bit++)
        for (int i = 0; i < WORDS; i++) {
            const uint64_t value = (uint8_t)coefficients[WORDS * bit + i];
            nonzero[i] |= (value & 1) << bit;
            negative[i] |= (value >> 1 & 1) << bit;
        }
    for (int i = 0; i < WORDS; i++) {
        out[i % VECTORS].nonzero[i / VECTORS] = (long long)nonzero[i];
        out[i % VECTORS].negative[i / VECTORS] = (long long)negative[i];
    }
}

static void unslice(int8_t *coefficients, const trits in[VECTORS], vec negate) {
    uint64_t nonzero[WORDS], negative[WORDS];
    for (int i = 0; i < WORDS; i++) {
        const trits words = in[i % VECTORS];
        nonzero[i] = (uint64_t)words.nonzero[i / VECTORS];
        negative[i] = (uint64_t)(words.negative ^ negate)[i / VECTORS] & nonzero[i];
    }
    for (int bit = 0; bit < 64; bit++)
        for (int i = 0; i < WORDS; i++)
            coefficients[WORDS * bit + i] =
                (int8_t)((nonzero[i] >> bit & 1) - 2 * (negative[i] >> bit & 1));
}

void ring_invert_3(int8_t *out, const int8_t *a) {
    int8_t reversed[64 * WORDS] = {0};
    trits f[VECTORS], g[VECTORS], u[VECTORS] = {0}, v[VECTORS] = {{.nonzero = {1}}};
    for (int i = 0; i < NTRU_STORED; i++)
        reversed[i] = a[NTRU_STORED - 1 - i];
    slice(g, reversed);
    for (int i = 0; i < WORDS; i++) {
        const int terms_of_phi = (RING_N - i + WORDS - 1) / WORDS;
        f[i % VECTORS].nonzero[i / VECTORS] = (long long)(UINT64_MAX >> (64 - terms_of_phi));
        f[i % VECTORS].negative[i / VECTORS] = 0;
    }

    vec minus_delta = _mm256_set1_epi64x(-1);
    for (int step = 0; step < DIVISION_STEPS; step++) {
        const trits factor = {lowest_bit_mask(g[0].nonzero),
                              lowest_bit_mask(f[0].negative ^ g[0].negative)};
        const vec exchange = (vec)(minus_delta < 0) & factor.nonzero;
        minus_delta = (minus_delta ^ exchange) + ~exchange;

        trits difference[VECTORS], shifted[VECTORS];
        for (int i = 0; i < VECTORS; i++) {
            difference[i] = subtract_product(g[i], f[i], factor);
            f[i] = trits_select(f[i], g[i], exchange);
        }
        g[VECTORS - 1] =
            (trits){wrap_down(difference[0].nonzero), wrap_down(difference[0].negative)};
        shifted[0] = (trits){wrap_up(u[VECTORS - 1].nonzero), wrap_up(u[VECTORS - 1].negative)};
        for (int i = 1; i < VECTORS; i++) {
            g[i - 1] = difference[i];
            shifted[i] = u[i - 1];
        }
        for (int i = 0; i < VECTORS; i++) {
            u[i] = trits_select(shifted[i], v[i], exchange);
            v[i] = subtract_product(v[i], shifted[i], factor);
        }
    }

    unslice(reversed, u, lowest_bit_mask(f[0].negative));
    for (int i = 0; i < NTRU_STORED; i++)
        out[i] = reversed[NTRU_STORED - 1 - i];
    for (int i = NTRU_STORED; i < RING_PADDED; i++)
        out[i] = 0;
}
