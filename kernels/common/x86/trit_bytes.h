/* Unsigned bytes modulo 3, thirty-two at a time. As 16 = 1, the two nibbles can be added. */
#ifndef RB_X86_TRIT_BYTES_H
#define RB_X86_TRIT_BYTES_H

#include "x86/vector.h"

#define TWICE(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)

INLINE vec upper_nibbles(vec x) {
    return _mm256_srli_epi16(x, 4) & _mm256_set1_epi8(15);
}

/* The same modulo 3, and at most 30. */
INLINE vec nibble_sum(vec x) {
    return _mm256_add_epi8(x & _mm256_set1_epi8(15), upper_nibbles(x));
}

/* The residue in {-1, 0, 1} of any byte. */
INLINE vec centred_bytes(vec x) {
    const vec residues = TWICE(0, 1, -1, 0, 1, -1, 0, 1, -1, 0, 1, -1, 0, 1, -1, 0);
    const vec small = nibble_sum(x);
    return _mm256_shuffle_epi8(
        residues, _mm256_min_epu8(small, _mm256_sub_epi8(small, _mm256_set1_epi8(15))));
}

#endif
