/* Four coefficients at a time. */
#include "ntruprime/trits.h"
#include "bytes.h"
#include "constant_time.h"
#include <arm_acle.h>

#define EACH_BYTE 0x01010101u
#define EACH_HALF 0x00010001u

/* Each halfword's answer, in its low byte. A subtraction sets the flags that SEL reads. */
static inline uint32_t answers(uint32_t pair) {
    __ssub16((int32_t)pair, (TRIPLE_LIMIT + 1) * EACH_HALF);
    const uint32_t unless_below = __sel(0xff * EACH_HALF, 0);
    __sadd16((int32_t)pair, TRIPLE_LIMIT * EACH_HALF);
    return __sel(unless_below, EACH_HALF);
}

void triple_mod_3(int8_t *restrict out, const int16_t *restrict a) {
    for (int i = 0; i < RING_PADDED; i += 4) {
        const uint32_t low = answers(load_le32((const uint8_t *)(a + i)));
        const uint32_t high = answers(load_le32((const uint8_t *)(a + i + 2)));
        store_le32((uint8_t *)out + i, ((low | low >> 8) & 0xffff) | (high | high >> 8) << 16);
    }
}

void force_weight(int8_t *r) {
    uint8_t *bytes = (uint8_t *)r;
    uint32_t weight = 0;
    for (int i = 0; i < RING_N; i += 4)
        weight = __usada8(load_le32(bytes + i) & EACH_BYTE, 0, weight);
    const uint32_t wrong = ct_nonzero_mask(weight ^ PRIME_WEIGHT);
    for (int i = 0; i < RING_N; i += 4)
        store_le32(bytes + i, load_le32(bytes + i) & ~wrong);
    for (int i = 0; i + 4 <= PRIME_WEIGHT; i += 4)
        store_le32(bytes + i, load_le32(bytes + i) | (wrong & EACH_BYTE));
    for (int i = PRIME_WEIGHT / 4 * 4; i < PRIME_WEIGHT; i++)
        bytes[i] |= wrong & 1;
}
