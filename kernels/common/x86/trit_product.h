/* Toeplitz products modulo 3 by byte shuffles, which take a 2 x 2 block of the matrix in each byte.
 *
 * Two neighbouring coefficients are an element of GF(9) = GF(3)[i]. What a pair of diagonals adds
 * to one coefficient of the product is the imaginary part of its product with a pair of the vector.
 * So eight bytes, indexed by a logarithm, tabulate that for two overlapping pairs of the vector, in
 * their two nibbles. One or two levels of TMVP-2 come first. There a pair (c, d) is the byte
 * c + 5d, at most 6 in size, so that two can be added. */
#ifndef RB_X86_TRIT_PRODUCT_H
#define RB_X86_TRIT_PRODUCT_H

#include "ring.h"
#include "x86/trit_bytes.h"
#include <string.h>

#define WHOLE_BYTES(count) (((count) + 31) / 32 * 32)

enum {
    PAIRS = (RING_N + 1) / 2,
    PAIR_VECTORS = WHOLE_BYTES(PAIRS) / 32,
    MOST_IN_NIBBLE = 7, /* look-ups, each at most 2 */
    LEVELS = PAIR_VECTORS > 2 * MOST_IN_NIBBLE ? 2 : 1,
    LEAF = (PAIRS - 1) / (1 << LEVELS) + 1,
    /* How far whole vectors go past the start of a product's operands, by its levels. */
    REACH_0 = WHOLE_BYTES(LEAF),
    REACH_1 = WHOLE_BYTES(LEAF + REACH_0),
    REACH = LEVELS == 1 ? REACH_1 : WHOLE_BYTES(2 * LEAF + REACH_1),
    LEAF_VECTORS = REACH_0 / 32,
    PASSES = 16,
    LOG_OF_ZERO = INT8_MIN, /* a shuffle gives zero for it, with anything below 128 added */
};

_Static_assert(LEAF_VECTORS <= MOST_IN_NIBBLE, "the look-ups of a pass add up in a nibble");
_Static_assert(2 * LEAF_VECTORS * PASSES < 256, "those between two folds add up in a byte");
_Static_assert(60 << LEVELS < 256, "a leaf gives at most 60, and each level adds two results");

/* A vector is the pairs that end at its coefficients 2t, and then from REACH on those that start
 * there. A result is its even coefficients, and then its odd ones. */
typedef void toeplitz_product(int8_t *out, const int8_t *diagonals, const int8_t *vector);

INLINE vec load_bytes(const int8_t *from) {
    return _mm256_loadu_si256((const __m256i_u *)from);
}

INLINE void store_bytes(int8_t *to, vec x) {
    _mm256_storeu_si256((__m256i_u *)to, x);
}

/* c + 5d for |c|, |d| <= 2 becomes the same for their centred residues. */
INLINE vec reduced_pairs(vec x) {
    const vec by_size = TWICE(0, 1, -1, 6, 4, 5, 6, 4, -4, -6, -5, -4, -6, 0, 0, 0);
    return _mm256_sign_epi8(_mm256_shuffle_epi8(by_size, _mm256_abs_epi8(x)), x);
}

/* To the base 1 + i. */
INLINE vec logarithms(vec pairs) {
    const vec by_value = TWICE(5, 2, 3, 0, 0, 4, LOG_OF_ZERO, 0, 0, 0, 7, 6, 1, 0, 0, 0);
    return _mm256_shuffle_epi8(by_value, _mm256_add_epi8(pairs, _mm256_set1_epi8(6)));
}

INLINE vec pairs_of(vec first, vec second) {
    const vec digits = _mm256_set1_epi16(1 | 5 << 8);
    const vec values = _mm256_packs_epi16(_mm256_maddubs_epi16(digits, first),
                                          _mm256_maddubs_epi16(digits, second));
    return reduced_pairs(_mm256_permute4x64_epi64(values, 0xd8));
}

INLINE vec from_one_lower(vec below, vec x) {
    return _mm256_alignr_epi8(x, _mm256_permute2x128_si256(below, x, 0x21), 15);
}

/* The pairs of a polynomial whose coefficients are at most 2 in size. Each list has whole vectors,
 * and the second may overwrite the end of the first. */
static void take_pairs(int8_t *ending, int8_t *starting, const int8_t *a) {
    const vec *in = (const vec *)a, zero = _mm256_setzero_si256();
    for (int i = PAIR_VECTORS - 1; i >= 0; i--) {
        const vec below = i ? in[2 * i - 1] : zero, low = in[2 * i];
        const vec high = 64 * i + 32 < RING_PADDED ? in[2 * i + 1] : zero;
        store_bytes(ending + 32 * i,
                    pairs_of(from_one_lower(below, low), from_one_lower(low, high)));
    }
    for (int i = 0; i < PAIR_VECTORS; i++)
        store_bytes(starting + 32 * i,
                    pairs_of(in[2 * i], 64 * i + 32 < RING_PADDED ? in[2 * i + 1] : zero));
}

/* Four logarithms, each plus 0 to 7. */
INLINE vec with_each(const int8_t *four) {
    const int64_t ones = 0x0101010101010101;
    const vec spread = _mm256_shuffle_epi8(_mm256_broadcastd_epi32(_mm_loadu_si32(four)),
                                           _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones));
    return _mm256_add_epi8(spread, _mm256_set1_epi64x(0x0706050403020100));
}

INLINE void tabulate(int64_t tables[REACH_0], const int8_t *vector) {
    const vec imaginary = TWICE(0, 1, 2, 2, 0, 2, 1, 1, 0, 1, 2, 2, 0, 2, 1, 1);
    RB_ALIGNED int8_t logs[2][REACH_0];
    foreach (side, 2)
        foreach (i, LEAF_VECTORS)
            store_bytes(logs[side] + 32 * i,
                        logarithms(load_bytes(vector + side * REACH + 32 * i)));
#pragma GCC unroll 4
    for (int t = 0; t < LEAF; t += 4)
        *(vec *)(tables + t) = _mm256_shuffle_epi8(imaginary, with_each(logs[0] + t)) |
                               _mm256_shuffle_epi8(imaginary << 4, with_each(logs[1] + t));
}

/* Only the look-ups use the widest vectors, which hold SPAN of the others. */
#ifdef __AVX512BW__
typedef __m512i wide;
#define WIDE(name) _mm512_##name
#else
typedef __m256i wide;
#define WIDE(name) _mm256_##name
#endif

enum { SPAN = sizeof(wide) / sizeof(vec), LEAF_WIDES = (LEAF_VECTORS + SPAN - 1) / SPAN };

/* Bytewise sums, which wrap: of the look-ups, and of their 16-bit lanes a nibble lower. */
typedef struct {
    union {
        wide whole;
        vec part[SPAN];
    } plain, lowered;
} nibble_sums;

INLINE wide loaded_once(const int8_t *from) {
    wide x;
    memcpy(&x, from, sizeof x);
    __asm__ volatile("" : "+v"(x));
    return x;
}

/* Tables that are 32 apart meet the same vectors of logarithms, which slide through registers. */
INLINE void pass(nibble_sums out[LEAF_WIDES], const int64_t *tables, const int8_t *logs,
                 int count) {
    wide table[LEAF_VECTORS], window[2 * LEAF_VECTORS];
    foreach (r, count)
        table[r] = (wide){0} + tables[32 * r];
    foreach (r, count - SPAN)
        window[r] = loaded_once(logs + 32 * (r + 1 - count));
    foreach (k, LEAF_WIDES) {
        wide x = {0};
        foreach (r, SPAN)
            window[SPAN * k + count - 1 - r] = loaded_once(logs + 32 * (SPAN * k - r));
        foreach (r, count) {
            x = WIDE(add_epi8)(x, WIDE(shuffle_epi8)(table[count - 1 - r], window[SPAN * k + r]));
            __asm__("" : "+v"(x));
        }
        out[k].plain.whole = WIDE(add_epi8)(out[k].plain.whole, x);
        out[k].lowered.whole = WIDE(add_epi8)(out[k].lowered.whole, WIDE(srli_epi16)(x, 4));
        if (SPAN == 1) /* sixteen registers do not hold the sums as well */
            __asm__ volatile("" : : "r"(out) : "memory");
    }
}

/* Each byte of the sums is the total of one nibble and 16 times that of the next. Modulo 16 those
 * are the bytes' own lower nibbles, which can therefore be taken away. */
INLINE void part_nibbles(vec *even, vec *odd, vec plain, vec lowered) {
    const vec low = _mm256_set1_epi8(15);
    *even = _mm256_sub_epi8(plain, _mm256_slli_epi16(lowered & low, 4));
    *odd = _mm256_sub_epi8(lowered, _mm256_srli_epi16(plain, 4) & _mm256_set1_epi16(0xf0));
}

static __attribute__((noinline)) void leaf_product(int8_t *out, const int8_t *diagonals,
                                                   const int8_t *vector) {
    enum { FULL_PASSES = LEAF - 32 * (LEAF_VECTORS - 1) };
    RB_ALIGNED int64_t tables[REACH_0];
    RB_ALIGNED int8_t logs[REACH_0 + LEAF_WIDES * sizeof(wide)];
    memset(logs + 2 * REACH_0, 0, sizeof logs - 2 * REACH_0);
    foreach (i, 2 * LEAF_VECTORS)
        store_bytes(logs + 32 * i, logarithms(load_bytes(diagonals - REACH_0 + 32 * i)));
    tabulate(tables, vector);
#pragma GCC unroll 1
    for (int first = 0; first < 32; first += PASSES) {
        nibble_sums sums[LEAF_WIDES];
        wide zero = {0};
        __asm__("" : "+v"(zero)); /* or it would be a string instruction */
        foreach (k, LEAF_WIDES)
            sums[k].plain.whole = sums[k].lowered.whole = zero;
#pragma GCC unroll 1
        for (int t = first; t < first + PASSES; t++)
            if (t < FULL_PASSES)
                pass(sums, tables + t, logs + REACH_0 - t, LEAF_VECTORS);
            else
                pass(sums, tables + t, logs + REACH_0 - t, LEAF_VECTORS - 1);
        foreach (k, LEAF_VECTORS) {
            vec totals[2];
            part_nibbles(totals, totals + 1, sums[k / SPAN].plain.part[k % SPAN],
                         sums[k / SPAN].lowered.part[k % SPAN]);
            foreach (side, 2) {
                int8_t *const to = out + side * REACH + 32 * k;
                const vec total = nibble_sum(totals[side]);
                store_bytes(to, first ? _mm256_add_epi8(load_bytes(to), total) : total);
            }
        }
    }
}

/* With T the middle block, both halves of the result share T (b0 + b1). The inner products have
 * `half` pairs and the given reach. */
INLINE void by_halves(int8_t *out, const int8_t *diagonals, const int8_t *vector, int half,
                      int reach, toeplitz_product *inner) {
    RB_ALIGNED int8_t operand[2 * REACH], shared[2 * REACH], own[2 * REACH];
    foreach (side, 2)
        for (int i = side * REACH; i < side * REACH + reach; i += 32)
            store_bytes(operand + i, reduced_pairs(_mm256_add_epi8(load_bytes(vector + i),
                                                                   load_bytes(vector + half + i))));
    inner(shared, diagonals, operand);
#pragma GCC unroll 1
    for (int row = 0; row <= half; row += half) {
        const int8_t *const corner = diagonals + 2 * row - half;
        for (int i = -reach; i < reach; i += 32)
            store_bytes(
                operand + reach + i,
                reduced_pairs(_mm256_sub_epi8(load_bytes(corner + i), load_bytes(diagonals + i))));
        inner(own, operand + reach, vector + half - row);
        foreach (side, 2)
            for (int i = side * REACH; i < side * REACH + WHOLE_BYTES(half); i += 32)
                store_bytes(out + row + i,
                            _mm256_add_epi8(load_bytes(shared + i), load_bytes(own + i)));
    }
}

static void two_leaves(int8_t *out, const int8_t *diagonals, const int8_t *vector) {
    by_halves(out, diagonals, vector, LEAF, REACH_0, leaf_product);
}

/* Coefficient k of `out`, for k <= n, is the sum over j of diagonal k - j times b[j], modulo 3 and
 * at most 240. Pair t is diagonals 2t and 2t + 1, for -REACH <= t < REACH. |b[j]| <= 2. */
INLINE void trit_product(int8_t out[2 * REACH], const int8_t *diagonals, const int8_t *b) {
    RB_ALIGNED int8_t vector[2 * REACH];
    for (int i = 32 * PAIR_VECTORS; i < REACH; i++)
        vector[i] = vector[REACH + i] = 0;
    take_pairs(vector, vector + REACH, b);
    if (LEVELS == 1)
        two_leaves(out, diagonals, vector);
    else
        by_halves(out, diagonals, vector, 2 * LEAF, REACH_1, two_leaves);
}

/* The ternary polynomial of the first n coefficients of a product, each plus `offset` <= 15. */
INLINE void to_ternary(int8_t *out, const int8_t product[2 * REACH], int offset) {
    const vec added = _mm256_set1_epi8((char)offset);
    for (int i = 0; i < PAIRS; i += 32) {
        const vec even = centred_bytes(_mm256_add_epi8(load_bytes(product + i), added));
        const vec odd = centred_bytes(_mm256_add_epi8(load_bytes(product + REACH + i), added));
        const vec low = _mm256_unpacklo_epi8(even, odd), high = _mm256_unpackhi_epi8(even, odd);
        store_bytes(out + 2 * i, _mm256_permute2x128_si256(low, high, 0x20));
        if (2 * i + 32 < RING_PADDED)
            store_bytes(out + 2 * i + 32, _mm256_permute2x128_si256(low, high, 0x31));
    }
    memset(out + RING_N, 0, RING_PADDED - RING_N);
}

#endif
