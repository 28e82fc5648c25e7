/* radix_merge_pair and radix_split_pair on eight pairs at a time. */
#include "ntruprime/radix.h"
#include <arm_neon.h>

#define SPECIALISED static inline __attribute__((always_inline))

/* Makes the number of bytes shed a constant in the loop. */
#define WITH_CONSTANT_SHED(loop, merge, ...)                                                       \
    ((merge)->shed == 2   ? loop(__VA_ARGS__, *(merge), 2)                                         \
     : (merge)->shed == 1 ? loop(__VA_ARGS__, *(merge), 1)                                         \
                          : loop(__VA_ARGS__, *(merge), 0))

static inline uint16x8_t high_halves(uint32x4_t low, uint32x4_t high) {
    return vuzp2q_u16((uint16x8_t)low, (uint16x8_t)high);
}

SPECIALISED void merge_eights(uint16_t *merged, uint8_t *bytes, const uint16_t *entries,
                              struct radix_merge merge, int shed) {
    const uint16x8_t modulus = vdupq_n_u16(merge.low_modulus);
    for (int i = 0; i < merge.pairs; i += 8) {
        const uint16x8x2_t pair = vld2q_u16(entries + 2 * i);
        const uint16x8_t low = pair.val[0] + pair.val[1] * modulus;
        const uint16x8_t high =
            high_halves(vmlal_u16(vmovl_u16(vget_low_u16(pair.val[0])), vget_low_u16(pair.val[1]),
                                  vget_low_u16(modulus)),
                        vmlal_high_u16(vmovl_high_u16(pair.val[0]), pair.val[1], modulus));
        if (shed == 2)
            vst1q_u8(bytes + 2 * i, (uint8x16_t)low);
        if (shed == 1)
            vst1_u8(bytes + i, vmovn_u16(low));
        vst1q_u16(merged + i, shed == 2 ? high : shed == 1 ? vsliq_n_u16(low >> 8, high, 8) : low);
    }
}

SPECIALISED void split_eights(uint16_t *entries, const uint8_t *bytes, const uint16_t *merged,
                              struct radix_merge merge, int shed) {
    const uint16x8_t modulus = vdupq_n_u16(merge.low_modulus);
    const uint16x8_t reciprocal = vdupq_n_u16(merge.reciprocal);
    const int16x8_t align_rest = vdupq_n_s16((int16_t)(8 * shed - merge.drop));
    const int16x8_t align_shed = vdupq_n_s16((int16_t)-merge.drop);
    for (int i = 0; i < merge.pairs; i += 8) {
        const uint16x8_t rest = vld1q_u16(merged + i);
        uint16x8_t low = rest, top = vshlq_u16(rest, align_rest);
        if (shed) {
            low = shed == 2 ? (uint16x8_t)vld1q_u8(bytes + 2 * i)
                            : vsliq_n_u16(vmovl_u8(vld1_u8(bytes + i)), rest, 8);
            top |= vshlq_u16(low, align_shed);
        }
        uint16x8_t quotient = high_halves(vmull_u16(vget_low_u16(top), vget_low_u16(reciprocal)),
                                          vmull_high_u16(top, reciprocal));
        quotient = vshlq_u16(quotient, vdupq_n_s16((int16_t)-merge.shift));
        const uint16x8_t remainder = low - quotient * modulus;
        quotient -= vcgeq_u16(remainder, modulus);
        const uint16x8x2_t pair = {{vminq_u16(remainder, remainder - modulus),
                                    vminq_u16(quotient, quotient - merge.high_modulus)}};
        vst2q_u16(entries + 2 * i, pair);
    }
}

void radix_merge_bulk(uint16_t *merged, uint8_t *bytes, const uint16_t *entries,
                      const struct radix_merge *merge) {
    WITH_CONSTANT_SHED(merge_eights, merge, merged, bytes, entries);
}

void radix_split_bulk(uint16_t *entries, const uint8_t *bytes, const uint16_t *merged,
                      const struct radix_merge *merge) {
    WITH_CONSTANT_SHED(split_eights, merge, entries, bytes, merged);
}
