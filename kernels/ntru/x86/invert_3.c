/* Inversion modulo 3 and Phi through the subfield of half the degree: 1/a = b / (a b), where b is
 * a(1/x). The norm a b is symmetric in x and 1/x, so it is a polynomial in y = x + 1/x of degree
 * below (n - 1)/2, and inverting that takes a quarter of the work. */
#define VECTOR_BYTES 32
#include "ntru/poly.h"
#include "x86/trit_bytes.h"
#include <string.h>

#define TRIT_DEGREE (NTRU_STORED / 2)
#include "x86/trit_steps.h"

/* Symmetric polynomials are held by their coefficients of 1, D_1, D_2 and so on, where D_k is
 * x^k + x^-k. For a power of three N, D_N is y^N modulo 3, and so
 *
 *   D_(N+k) = y^N D_k - D_(N-k),   D_(2N+k) = y^2N D_k - y^N D_(N-k) - D_k,   D_2N = y^2N + 1.
 *
 * One level thus splits 3N coefficients into those of 1, y^N and y^2N. It at most triples their
 * size, or quadruples it on the way back, so three levels fit a byte. */
enum { NINES = (TRIT_DEGREE / 27 + 1) * 3, TOP = 27, ROOM = 9 * 2 * TOP + 16, NONE = -1 };

_Static_assert(NINES <= 2 * TOP, "the top level has two thirds");

/* Nine coefficients in each half of a vector. The other bytes mean nothing. */
typedef union {
    __m128i nines[2 * TOP];
    vec pairs[TOP];
} symmetric;

/* A sign of -1 goes towards powers of y, and 1 back. */
INLINE __m128i add_signed(__m128i a, __m128i b, int sign) {
    return sign < 0 ? _mm_sub_epi8(a, b) : _mm_add_epi8(a, b);
}

/* Coefficient k gets coefficient N - k, for 0 < k < N, where N is `third` nines. */
INLINE void add_mirrored(__m128i *to, const __m128i *from, int third, int sign) {
    const __m128i backwards = _mm_setr_epi8(NONE, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0, 0, 0, 0, 0, 0);
    __m128i first = _mm_setzero_si128();
    for (int i = 0; i < third; i++) {
        const __m128i x = from[third - 1 - i];
        to[i] = add_signed(to[i], _mm_shuffle_epi8(x, backwards) | first, sign);
        first = x & _mm_cvtsi32_si128(0xff);
    }
}

/* Coefficient k gets coefficient k, negated for k = 0. */
INLINE void add_top(__m128i *to, const __m128i *from, int third, int sign) {
    const __m128i signs = _mm_setr_epi8(-1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0);
    for (int i = 0; i < third; i++)
        to[i] = add_signed(to[i], i ? from[i] : _mm_sign_epi8(from[i], signs), sign);
}

INLINE void level(symmetric *c, int third, int sign) {
    for (int at = 0; at + third < NINES; at += 3 * third) {
        __m128i *const block = c->nines + at;
        if (sign < 0)
            add_mirrored(block, block + third, third, sign);
        if (at + 2 * third < NINES) {
            add_mirrored(block + third, block + 2 * third, third, sign);
            add_top(block, block + 2 * third, third, sign);
        }
        if (sign > 0)
            add_mirrored(block, block + third, third, sign);
    }
}

#define TAKE(x, ...) _mm256_shuffle_epi8(x, TWICE(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0))

/* What the three steps of a level add for N = 3, and what its one step adds for N = 1. */
INLINE vec from_middle(vec x) {
    return TAKE(x, NONE, 5, 4, NONE, NONE, NONE, NONE, NONE, NONE);
}

INLINE vec from_top(vec x) {
    return _mm256_sub_epi8(TAKE(x, NONE, 7, 8, NONE, 8, 7, NONE, NONE, NONE),
                           TAKE(x, 6, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE));
}

INLINE vec from_squares(vec x) {
    return TAKE(x, 2, NONE, NONE, 5, NONE, NONE, 8, NONE, NONE);
}

/* For |x| <= 126. */
INLINE vec centred(vec x) {
    return centred_bytes(_mm256_add_epi8(x, _mm256_set1_epi8(126)));
}

INLINE void load_nines(symmetric *c, const int8_t bytes[ROOM]) {
    for (int i = 0; i < 2 * TOP; i++)
        c->nines[i] = _mm_loadu_si128((const __m128i_u *)(bytes + 9 * i));
}

INLINE void store_nines(int8_t bytes[ROOM], const symmetric *c) {
    for (int i = 0; i < NINES; i++)
        _mm_storeu_si128((__m128i_u *)(bytes + 9 * i), c->nines[i]);
    memset(bytes + TRIT_DEGREE + 1, 0, 9 * NINES + 7 - (TRIT_DEGREE + 1));
}

/* Both conversions work in place on coefficients 0 to TRIT_DEGREE, past which all is zero. They
 * take sizes up to 2 and 1, and give ternary ones. */
static void to_powers(int8_t bytes[ROOM]) {
    symmetric c;
    load_nines(&c, bytes);
    level(&c, TOP, -1), level(&c, 9, -1), level(&c, 3, -1);
    for (int i = 0; i < (NINES + 1) / 2; i++)
        c.pairs[i] = centred(c.pairs[i]);
    level(&c, 1, -1);
    for (int i = 0; i < (NINES + 1) / 2; i++) {
        vec x = c.pairs[i];
        x = _mm256_sub_epi8(x, _mm256_add_epi8(from_middle(x), from_top(x)));
        c.pairs[i] = centred(_mm256_add_epi8(x, from_squares(x)));
    }
    store_nines(bytes, &c);
}

/* It also takes away the multiple of Phi that makes coefficient 3 zero. */
static void from_powers(int8_t bytes[ROOM]) {
    symmetric c;
    load_nines(&c, bytes);
    for (int i = 0; i < (NINES + 1) / 2; i++) {
        vec x = _mm256_sub_epi8(c.pairs[i], from_squares(c.pairs[i]));
        x = _mm256_add_epi8(x, from_top(x));
        c.pairs[i] = _mm256_add_epi8(x, from_middle(x));
    }
    level(&c, 1, 1);
    for (int i = 0; i < (NINES + 1) / 2; i++)
        c.pairs[i] = centred(c.pairs[i]);
    level(&c, 3, 1), level(&c, 9, 1), level(&c, TOP, 1);
    const vec multiple = centred(_mm256_set1_epi8((char)_mm_extract_epi8(c.nines[0], 3)));
    for (int i = 0; i < (NINES + 1) / 2; i++)
        c.pairs[i] = centred(_mm256_sub_epi8(c.pairs[i], multiple));
    store_nines(bytes, &c);
}

/* Replaces the norm, which comes times x^-2, by its inverse times x^2. */
static __attribute__((noinline)) void invert_norm(int8_t *norm) {
    RB_ALIGNED int8_t phi[ROOM] = {0}, powers[ROOM] = {0}, inverse[ROOM] = {0};
    RB_ALIGNED int8_t modulus[TRIT_ROOM] = {0};
    memset(phi, 1, TRIT_DEGREE + 1);
    to_powers(phi);
    for (int k = 0; k <= TRIT_DEGREE; k++)
        modulus[k] = phi[TRIT_DEGREE - k];

    /* Taking away a multiple of Phi lowers the degree. */
    const int8_t top = norm[TRIT_DEGREE - 2];
    powers[0] = (int8_t)(norm[RING_N - 2] - top), powers[1] = (int8_t)(norm[RING_N - 1] - top);
    for (int k = 2; k < TRIT_DEGREE; k++)
        powers[k] = (int8_t)(norm[k - 2] - top);
    to_powers(powers);
    invert_trits(inverse, powers, modulus);

    /* Coefficient 3 lands on n - 1, which is thus zero. */
    from_powers(inverse);
    norm[0] = inverse[2], norm[1] = inverse[1];
    memcpy(norm + 2, inverse, TRIT_DEGREE + 1);
    for (int k = 3; k <= TRIT_DEGREE; k++)
        norm[RING_N + 2 - k] = inverse[k];
}

void ring_invert_3(int8_t *restrict out, const int8_t *restrict a) {
    RB_ALIGNED int8_t mirrored[RING_PADDED], norm[RING_PADDED]; /* both times x^-2 */
    for (int i = 0; i < NTRU_STORED; i++)
        mirrored[i] = a[NTRU_STORED - 1 - i];
    memset(mirrored + NTRU_STORED, 0, RING_PADDED - NTRU_STORED);
    poly_mul_3(norm, a, mirrored);
    invert_norm(norm);
    poly_mul_3(out, mirrored, norm);
}
