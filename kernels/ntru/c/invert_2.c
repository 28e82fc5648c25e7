/* Division steps modulo 2, a machine word of coefficients at a time. */
#include "ntru/c/bit_slices.h"

void poly_invert_2(int16_t *out, const int16_t *a) {
    word f[WORDS], g[WORDS] = {0}, u[WORDS] = {0}, v[WORDS] = {1};
    for (unsigned i = 0; i < WORDS; i++)
        f[i] = phi_word(i);
    for (unsigned i = 0; i < NTRU_STORED; i++)
        g[i / WORD_BITS] |= (word)((a[NTRU_STORED - 1 - i] ^ a[RING_N - 1]) & 1) << i % WORD_BITS;

    word minus_delta = (word)-1;
    for (unsigned step = 0; step < DIVISION_STEPS; step++) {
        const word add = low_bit_mask(g[0]);
        const word exchange = next_exchange(&minus_delta, add);
        /* The sum is the same whether or not the two change places. */
        word carry = 0;
        for (unsigned i = words_for(DIVISION_STEPS - step); i-- > 0;) {
            const word sum = g[i] ^ (f[i] & add);
            f[i] ^= sum & exchange;
            g[i] = sum >> 1 | carry;
            carry = sum << (WORD_BITS - 1);
        }
        carry = 0;
        for (unsigned i = 0, end = words_for(step); i < end; i++) {
            const word shifted = u[i] << 1 | carry;
            carry = u[i] >> (WORD_BITS - 1);
            v[i] ^= shifted & add;
            u[i] = shifted ^ (v[i] & exchange);
        }
    }
    for (unsigned i = 0; i < RING_PADDED; i++)
        out[i] = 0;
    for (unsigned i = 0; i < NTRU_STORED; i++)
        out[NTRU_STORED - 1 - i] = (int16_t)(u[i / WORD_BITS] >> i % WORD_BITS & 1);
}
