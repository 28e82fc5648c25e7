/* Little-endian strings of fields of a constant width up to 13 bits. Eight fields fill `bits`
 * bytes, so each group of eight is one vector, with the same shuffles as every other. */
#ifndef RB_NEON_BIT_FIELDS_H
#define RB_NEON_BIT_FIELDS_H

#include <arm_neon.h>
#include <string.h>

#define FIELDS_INLINE static inline __attribute__((always_inline))

/* The eight fields that start at byte `first` of the vector. */
FIELDS_INLINE uint16x8_t unpack_eight(uint8x16_t bytes, uint16_t first, uint16_t bits) {
    const uint16x8_t position = (uint16x8_t){0, 1, 2, 3, 4, 5, 6, 7} * bits;
    const uint16x8_t byte = (position >> 3) + first;
    const int16x8_t offset = (int16x8_t)(position & 7);
    uint16x8_t fields = (uint16x8_t)vqtbl1q_u8(bytes, (uint8x16_t)(byte * 0x101 + 0x100));
    fields = vshlq_u16(fields, -offset);
    if (bits == 11 || bits == 13) {
        const uint8x16_t third_byte = vqtbl1q_u8(bytes, (uint8x16_t)(((byte + 2) << 8) + 0xff));
        fields += (uint16x8_t)third_byte * ((uint16x8_t)(256 >> offset));
    }
    return fields & (uint16_t)((1 << bits) - 1);
}

/* Reads `length` >= 16 bytes and writes whole groups; fields past the end are arbitrary. */
FIELDS_INLINE void unpack_fields(int16_t *out, const uint8_t *in, int length, uint16_t bits) {
    int start = 0;
#pragma GCC unroll 4
    for (; start + 16 <= length; start += bits, out += 8)
        vst1q_s16(out, (int16x8_t)unpack_eight(vld1q_u8(in + start), 0, bits));
    const uint8x16_t last = vld1q_u8(in + length - 16);
    for (; start < length; start += bits, out += 8)
        vst1q_s16(out, (int16x8_t)unpack_eight(last, (uint16_t)(start + 16 - length), bits));
}

/* The low `bits` bits of each lane, in the first `bits` bytes. */
FIELDS_INLINE uint8x16_t pack_eight(int16x8_t fields, uint8_t bits) {
    const uint32x4_t ones = (uint32x4_t)fields;
    const uint64x2_t twos =
        (uint64x2_t)vbslq_u32(vdupq_n_u32((1u << bits) - 1), ones, ones >> (16 - bits));
    const uint64x2_t fours =
        vbslq_u64(vdupq_n_u64((1u << 2 * bits) - 1), twos, twos >> (32 - 2 * bits));
    const uint8x16_t byte = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const uint8_t half = bits / 2;
    const uint8x16_t lower = (uint8x16_t)(byte < half), upper_bytes = byte + (uint8_t)(8 - half);
    if (bits % 2 == 0)
        return vqtbl1q_u8((uint8x16_t)fours, (byte & lower) | (upper_bytes & ~lower));
    /* The two halves share a byte. */
    const uint8x16_t upper = vqtbl1q_u8((uint8x16_t)(fours << 4), upper_bytes);
    return vbslq_u8(lower | ((uint8x16_t)(byte == half) & 0x0f), (uint8x16_t)fours, upper);
}

/* Reads whole groups and writes `length` bytes. */
FIELDS_INLINE void pack_fields(uint8_t *out, int length, const int16_t *in, uint8_t bits) {
    uint8_t tail[32];
    int start = 0;
#pragma GCC unroll 4
    for (; start + 16 <= length; start += bits, in += 8)
        vst1q_u8(out + start, pack_eight(vld1q_s16(in), bits));
    for (int done = 0; start + done < length; done += bits, in += 8)
        vst1q_u8(tail + done, pack_eight(vld1q_s16(in), bits));
    memcpy(out + start, tail, (size_t)(length - start));
}

#endif
