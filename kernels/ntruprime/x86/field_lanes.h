/* Sixteen lanes of what ntruprime/field.h does. */
#ifndef RB_PRIME_FIELD_LANES_H
#define RB_PRIME_FIELD_LANES_H

#include "ntruprime/field.h"
#include "ntruprime/x86/lanes.h"

INLINE lanes each(int x) {
    return _mm256_set1_epi16((int16_t)x);
}

/* The centred residue of |x| <= 2q, by field_centre's quotient. */
INLINE lanes lanes_centre(lanes x) {
    const lanes scaled = _mm256_mulhi_epi16(x, each(FIELD_CENTRE_RECIPROCAL));
    const lanes quotient = _mm256_mulhrs_epi16(scaled, each(1 << (31 - FIELD_CENTRE_SHIFT)));
    return lanes_sub(x, lanes_low_product(quotient, settled(each(RING_Q))));
}

/* The 32-bit lanes of four vectors, each from 0 to 255, as bytes in order. */
INLINE lanes lanes_to_bytes(const lanes words[4]) {
    const lanes packed = _mm256_packus_epi16(_mm256_packus_epi32(words[0], words[1]),
                                             _mm256_packus_epi32(words[2], words[3]));
    return _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

#endif
