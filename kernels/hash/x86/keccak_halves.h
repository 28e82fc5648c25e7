/* Keccak-f[1600] on two states, one in each half of thirteen vectors.
 *
 * A half holds two lanes. Rows 0 and 1 lie side by side in five vectors, as do rows 2 and 3, so chi
 * needs no shuffle there. Row 4 lies in three vectors, with each lane beside the one that is three
 * columns on. Pi takes every new vector from two columns that are three apart as well. So pi can
 * come first, one shuffle a vector, and five such pairs of column sums serve all of theta. */
#ifndef RB_KECCAK_HALVES_H
#define RB_KECCAK_HALVES_H

#define VECTOR_BYTES 32
#include "hash/keccak_constants.h"
#include "x86/vector.h"

typedef uint64_t words __attribute__((vector_size(32), may_alias));

/* Row 4 has only the vectors that start at these columns. The first two are what pi wants of it. */
#define IS_KEPT(x) ((x) == 4 || (x) == 0 || (x) == 1)
#define KEPT_SIDE(x) (!IS_KEPT(x))
#define KEPT_START(x) (IS_KEPT(x) ? (x) : ((x) + 2) % 5)

typedef struct {
    words rows[3][5];
} halves;

/* Side 0 or 1 of a, beside a side of b. */
INLINE words beside(words a, int a_side, words b, int b_side) {
    if (a_side == b_side)
        return (words)(a_side ? _mm256_unpackhi_epi64((vec)a, (vec)b)
                              : _mm256_unpacklo_epi64((vec)a, (vec)b));
    return (words)(a_side ? _mm256_alignr_epi8((vec)b, (vec)a, 8)
                          : _mm256_blend_epi32((vec)a, (vec)b, 0xcc));
}

/* Lane (x, y) beside lane (x + 3, other_y). */
INLINE words two_lanes(const halves *state, int x, int y, int other_y) {
    const int other_x = (x + 3) % 5;
    if (y == 4 && other_y == 4 && IS_KEPT(x))
        return state->rows[2][x];
    return beside(state->rows[y / 2][y < 4 ? x : KEPT_START(x)], y < 4 ? y % 2 : KEPT_SIDE(x),
                  state->rows[other_y / 2][other_y < 4 ? other_x : KEPT_START(other_x)],
                  other_y < 4 ? other_y % 2 : KEPT_SIDE(other_x));
}

/* Adds the two vectors that are missing from a row like row 4. */
INLINE void complete(words row[5]) {
    row[2] = beside(row[4], 1, row[0], 0);
    row[3] = beside(row[0], 1, row[1], 0);
}

#ifdef __AVX512VL__
#define LOGIC(a, b, c, formula)                                                                    \
    (words) _mm256_ternarylogic_epi64((vec)(a), (vec)(b), (vec)(c), TABLE(formula))

INLINE words rotated(words x, uint64_t first, uint64_t second) {
    return (words)_mm256_rolv_epi64((vec)x, (vec)(words){first, second, first, second});
}

INLINE words rotated_once(words x) {
    return (words)_mm256_rol_epi64((vec)x, 1);
}

INLINE words chi(words a, words b, words c) {
    return LOGIC(a, b, c, FIRST ^ (~SECOND & THIRD));
}
#else
INLINE words rotated(words x, uint64_t first, uint64_t second) {
    const vec bits = (vec)(words){first, second, first, second};
    return (words)(_mm256_sllv_epi64((vec)x, bits) | _mm256_srlv_epi64((vec)x, 64 - bits));
}

INLINE words rotated_once(words x) {
    return (x + x) | x >> 63;
}

INLINE words chi(words a, words b, words c) {
    return a ^ (~b & c);
}
#endif

/* What theta adds to columns x and x + 3. */
INLINE void theta(words effect[5], const halves *state) {
    words sums[5], parity[5];
    foreach (x, 5)
        sums[x] = state->rows[0][x] ^ state->rows[1][x];
    foreach (x, 5)
        if (IS_KEPT(x))
            parity[x] = state->rows[2][x] ^ beside(sums[x], 0, sums[(x + 3) % 5], 1) ^
                        beside(sums[x], 1, sums[(x + 3) % 5], 0);
    complete(parity);
    foreach (x, 5)
        effect[x] = parity[(x + 4) % 5] ^ rotated_once(parity[(x + 1) % 5]);
#ifndef __AVX512VL__
    complete(effect); /* cheaper than two more rotations */
#endif
}

/* With sixteen registers some vectors must wait in memory. Those that wait for theta anyway do so
 * for free, but GCC would choose others. */
INLINE void set_aside(words *x) {
#if !defined(__AVX512VL__) && !defined(__clang__)
    __asm__ volatile("" : "+m"(*x));
#else
    (void)x;
#endif
}

/* Theta and rho on lanes (x, y) and (x + 3, other_y). */
INLINE words mixed(words lanes, const words effect[5], int x, int y, int other_y) {
    return rotated(lanes ^ effect[x], KECCAK_RHO[x + 5 * y], KECCAK_RHO[(x + 3) % 5 + 5 * other_y]);
}

INLINE void chi_on_row(words out[5], const words row[5]) {
    foreach (x, 5)
        out[x] = chi(row[x], row[(x + 1) % 5], row[(x + 2) % 5]);
}

/* Pi moves lane (x + 3y, x) to (x, y). Row 4 goes first, as it has the most steps. */
INLINE halves next_round(const halves *state, uint64_t iota) {
    halves next;
    words effect[5], row[5], top[5], middle[5], bottom[5];
    foreach (x, 5) {
        middle[x] = two_lanes(state, (x + 1) % 5, x, x);
        set_aside(&middle[x]);
    }
    foreach (x, 5)
        top[x] = two_lanes(state, x, x, x);
    foreach (x, 5)
        bottom[x] = two_lanes(state, (x + 2) % 5, x, (x + 3) % 5);
    theta(effect, state);

    foreach (x, 5)
        row[x] = mixed(bottom[x], effect, (x + 2) % 5, x, (x + 3) % 5);
    complete(row);
    chi_on_row(next.rows[2], row);
    foreach (x, 5)
        row[x] = mixed(top[x], effect, x, x, x);
    chi_on_row(next.rows[0], row);
    foreach (x, 5)
        row[x] = mixed(middle[x], effect, (x + 1) % 5, x, x);
    chi_on_row(next.rows[1], row);
    next.rows[0][0] ^= (words){iota, 0, iota, 0};
    return next;
}

INLINE words load_lanes(const uint64_t *first, const uint64_t *second, int i) {
    return (words)_mm256_loadu2_m128i((const __m128i_u *)(second + i),
                                      (const __m128i_u *)(first + i));
}

/* Each round also zeroes the next `wiped` vectors of `memory`. */
INLINE void permute_halves(uint64_t *first, uint64_t *second, volatile words *memory, int wiped) {
    halves state;
    words flat[13];
    foreach (i, 13)
        flat[i] = i < 12 ? load_lanes(first, second, 2 * i) : (words){first[24], 0, second[24], 0};
    foreach (y, 3)
        foreach (x, 5) {
            const int i = 10 * y + x, other = y < 2 ? i + 5 : 20 + (x + 3) % 5;
            state.rows[y][x] = beside(flat[i / 2], i % 2, flat[other / 2], other % 2);
        }
#pragma GCC unroll 1
    for (int round = 0; round < KECCAK_ROUNDS; round++) {
        state = next_round(&state, KECCAK_IOTA[round]);
        foreach (i, wiped)
            *memory++ = (words){0};
    }
#define HOLDER(i) state.rows[(i) / 10][(i) < 20 ? (i) % 5 : KEPT_START((i) % 5)]
#define SIDE(i) ((i) < 20 ? (i) / 5 % 2 : KEPT_SIDE((i) % 5))
    foreach (i, 12)
        _mm256_storeu2_m128i(
            (__m128i_u *)second + i, (__m128i_u *)first + i,
            (vec)beside(HOLDER(2 * i), SIDE(2 * i), HOLDER(2 * i + 1), SIDE(2 * i + 1)));
    first[24] = HOLDER(24)[0], second[24] = HOLDER(24)[2];
}

#endif
