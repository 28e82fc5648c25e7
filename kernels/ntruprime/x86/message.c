#include "ntruprime/message.h"
#include "ntruprime/x86/field_lanes.h"

void hide_message(uint8_t *tops, const int16_t *shared, const uint8_t *message) {
    const lanes bits = _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096,
                                         8192, 16384, INT16_MIN);
    for (int at = 0; at < PRIME_MESSAGE_BITS; at += 4 * LANE_COUNT) {
        lanes bytes[4];
        foreach (k, 4) {
            const int i = at + LANE_COUNT * k;
            const lanes word = _mm256_broadcastw_epi16(_mm_loadu_si16(message + i / 8));
            const lanes half = _mm256_cmpeq_epi16(word & bits, bits) & each(FIELD_HALF);
            const lanes marked = lanes_centre(lanes_add(lanes_load(shared + i), half));
            const lanes top =
                _mm256_mulhrs_epi16(lanes_add(marked, each(PRIME_TAU0)), each(PRIME_TAU1));
            bytes[k] = _mm256_madd_epi16(top, _mm256_set1_epi32(1 | 16 << 16));
        }
        lanes_store(tops + at / 2, lanes_to_bytes(bytes));
    }
}

/* Sixteen coefficients that are negative where the message is marked. */
INLINE lanes unhidden(const int16_t *shared, const uint8_t *tops) {
    const lanes bytes = _mm256_cvtepu8_epi32(_mm_loadu_si64(tops));
    const lanes top = (bytes | _mm256_slli_epi32(bytes, 12)) & each(15);
    const lanes marked = lanes_add(lanes_low_product(top, settled(each(PRIME_TAU3))),
                                   each(4 * PRIME_WEIGHT + 1 - PRIME_TAU2));
    return lanes_centre(lanes_sub(marked, lanes_load(shared)));
}

void recover_message(uint8_t *message, const int16_t *shared, const uint8_t *tops) {
    for (int i = 0; i < PRIME_MESSAGE_BITS; i += 2 * LANE_COUNT) {
        const lanes signs =
            _mm256_packs_epi16(unhidden(shared + i, tops + i / 2),
                               unhidden(shared + i + LANE_COUNT, tops + (i + LANE_COUNT) / 2));
        const int32_t word = _mm256_movemask_epi8(_mm256_permute4x64_epi64(signs, 0xd8));
        memcpy(message + i / 8, &word, sizeof word);
    }
}
