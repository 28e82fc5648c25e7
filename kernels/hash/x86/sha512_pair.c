/* Two SHA-512 streams, one in each half of a vector.
 *
 * A half holds the variables e and a side by side, with a two rounds behind, so that one set of
 * instructions computes both, and what one needs of the other is never on the critical path:
 *
 *   e[t+1] = Sum1(e[t])   + Ch(e[t], e[t-1], e[t-2])    + a[t-3] + e[t-3] + K[t] + W[t]
 *   a[t-1] = Sum0(a[t-2]) + Maj(a[t-2], a[t-3], a[t-4]) + e[t-1] - a[t-5]
 */
#define VECTOR_BYTES 32
#include "hash/sha512.h"
#include "hash/sha512_constants.h"
#include "x86/vector.h"

typedef uint64_t words __attribute__((vector_size(32)));

enum { ROUNDS = 80, LAG = 2 };

#define BY_SIDE(e, a) ((words){e, a, e, a})

#ifdef __AVX512VL__
#define LOGIC(a, b, c, formula)                                                                    \
    (words) _mm256_ternarylogic_epi64((vec)(a), (vec)(b), (vec)(c), TABLE(formula))

INLINE words turned(words x, uint64_t e_bits, uint64_t a_bits) {
    return (words)_mm256_rorv_epi64((vec)x, (vec)BY_SIDE(e_bits, a_bits));
}

INLINE words sum_of_three(words a, words b, words c) {
    return LOGIC(a, b, c, FIRST ^ SECOND ^ THIRD);
}

/* Maj(x, y, z) is Ch(x ^ z, y, z). */
INLINE words choice_and_majority(words x, words y, words z) {
    const words chooser = x ^ (z & BY_SIDE(0, UINT64_MAX));
    return LOGIC(chooser, y, z, (FIRST & SECOND) | (~FIRST & THIRD));
}
#else
INLINE words turned(words x, uint64_t e_bits, uint64_t a_bits) {
    return x >> BY_SIDE(e_bits, a_bits) | x << BY_SIDE(64 - e_bits, 64 - a_bits);
}

INLINE words sum_of_three(words a, words b, words c) {
    return a ^ b ^ c;
}

/* Maj(x, y, z) is Ch(x ^ z, y, z). */
INLINE words choice_and_majority(words x, words y, words z) {
    return z ^ ((x ^ (z & BY_SIDE(0, UINT64_MAX))) & (y ^ z));
}
#endif

INLINE words sides(words e, words a) {
    return (words)_mm256_blend_epi32((vec)e, (vec)a, 0xcc);
}

INLINE words in_order(words sum) {
    return (words)settled((vec)sum);
}

/* x[i] is from i rounds ago. `input` has K + W beside 1, which completes the negation of a. */
INLINE words next_variables(const words x[4], words input) {
    const words crossed = (words)_mm256_shuffle_epi32((vec)x[1], 0x4e);
    const words early = in_order(in_order((x[3] ^ BY_SIDE(0, UINT64_MAX)) + input) + crossed);
    return in_order(early + choice_and_majority(x[0], x[1], x[2])) +
           sum_of_three(turned(x[0], 14, 28), turned(x[0], 18, 34), turned(x[0], 41, 39));
}

INLINE words rotate(words x, int bits) {
    return x >> bits | x << (64 - bits);
}

INLINE words rotate_by_byte(words x) {
#ifdef __AVX512VL__
    return rotate(x, 8);
#else
    const __m128i order = _mm_setr_epi8(1, 2, 3, 4, 5, 6, 7, 0, 9, 10, 11, 12, 13, 14, 15, 8);
    return (words)_mm256_shuffle_epi8((vec)x, _mm256_broadcastsi128_si256(order));
#endif
}

INLINE words straddle(words low, words high) {
    return (words)_mm256_alignr_epi8((vec)high, (vec)low, 8);
}

/* Two words of each schedule, in a window of the sixteen before them. */
INLINE words next_words(const words w[8], int i) {
    const words far = straddle(w[i % 8], w[(i + 1) % 8]), near = w[(i + 7) % 8];
    return w[i % 8] + straddle(w[(i + 4) % 8], w[(i + 5) % 8]) +
           sum_of_three(rotate(far, 1), rotate_by_byte(far), far >> 7) +
           sum_of_three(rotate(near, 19), rotate(near, 61), near >> 6);
}

INLINE words load_words(const uint8_t *first, const uint8_t *second) {
    const __m128i reverse = _mm_setr_epi8(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8);
    const vec both = _mm256_loadu2_m128i((const __m128i_u *)second, (const __m128i_u *)first);
    return (words)_mm256_shuffle_epi8(both, _mm256_broadcastsi128_si256(reverse));
}

/* state[i] has e and a from i rounds ago. */
INLINE void compress(words state[4], const uint8_t *first, const uint8_t *second) {
    const __m128i_u *constants = (const __m128i_u *)SHA512_ROUND;
    __asm__("" : "+r"(constants)); /* or each would be copied to the stack ahead of the loop */
    const words ones = BY_SIDE(1, 1);
    words w[8], x[4] = {sides(state[0], state[2]), sides(state[1], state[3]), state[2], state[3]};
    words inputs = ones, last[4 + LAG];
    foreach (t, ROUNDS + LAG) {
        if (t % 2 == 0 && t < ROUNDS) {
            w[t / 2 % 8] =
                t < 16 ? load_words(first + 8 * t, second + 8 * t) : next_words(w, t / 2);
            inputs = w[t / 2 % 8] + (words)_mm256_broadcastsi128_si256(constants[t / 2]);
        }
        const words next = next_variables(x, t % 2 ? straddle(inputs, ones) : sides(inputs, ones));
        x[3] = x[2], x[2] = x[1], x[1] = x[0];
        x[0] = t < LAG ? sides(next, state[(LAG - 1 - t) % LAG]) : next;
        if (t >= ROUNDS - 4)
            last[ROUNDS + LAG - 1 - t] = next;
    }
    foreach (i, 4)
        state[i] += sides(last[i + LAG], last[i]);
}

void sha512_blocks_pair(uint64_t *first_state, const uint8_t *first, uint64_t *second_state,
                        const uint8_t *second, size_t count) {
    words state[4];
    foreach (i, 4)
        state[i] =
            (words){first_state[4 + i], first_state[i], second_state[4 + i], second_state[i]};
    for (size_t at = 0; at < count * SHA512_BLOCK_BYTES; at += SHA512_BLOCK_BYTES)
        compress(state, first + at, second + at);
    foreach (i, 4) {
        first_state[4 + i] = state[i][0], first_state[i] = state[i][1];
        second_state[4 + i] = state[i][2], second_state[i] = state[i][3];
    }
}
