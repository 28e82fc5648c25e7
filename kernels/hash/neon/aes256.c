/* Bit-sliced AES-256 on 32 blocks at a time. In plane[row][bit], the 32-bit lane c holds column c,
 * and bit k of its byte j belongs to block 4k + j. */
#include "hash/aes256.h"
#include "aes_rounds.h"
#include <arm_neon.h>

typedef uint64_t aes_word;
#include "hash/c/aes_schedule.h"

enum { BLOCK_BYTES = 16, BATCH_BLOCKS = 32, BATCH_BYTES = BATCH_BLOCKS * BLOCK_BYTES };

typedef struct {
    uint8x16_t plane[4][8];
} batch;

/* One block in all 32 places. */
static inline void broadcast(batch *out, uint8x16_t block) {
    const uint8x16_t columns = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};
    for (uint8_t row = 0; row < 4; row++) {
        const uint8x16_t bytes = vqtbl1q_u8(block, columns + row);
        for (int bit = 0; bit < 8; bit++)
            out->plane[row][bit] = vtstq_u8(bytes, vdupq_n_u8((uint8_t)(1 << bit)));
    }
}

/* `first` is a multiple of 32, so only the low five bits of the last byte differ among blocks. */
static void start(batch *state, uint64_t first, uint8x16_t key) {
    static const uint32_t BLOCKS_WITH_BIT[5] = {0xff00ff00, 0xffff0000, 0xaaaaaaaa, 0xcccccccc,
                                                0xf0f0f0f0};
    broadcast(state, key ^ (uint8x16_t)(uint64x2_t){0, __builtin_bswap64(first)});
    for (int bit = 0; bit < 5; bit++)
        state->plane[3][bit] ^= (uint8x16_t)(uint32x4_t){0, 0, 0, BLOCKS_WITH_BIT[bit]};
}

/* Exchanges a bit of the plane's number with the same bit of the position in each byte. */
static inline void exchange(uint8x16_t planes[8], int distance, uint8_t low_positions) {
    const uint8x16_t mask = vdupq_n_u8(low_positions);
#pragma GCC unroll 8
    for (int bit = 0; bit < 8; bit++)
        if (!(bit & distance)) {
            const uint8x16_t low = planes[bit], high = planes[bit + distance];
            planes[bit] = vbslq_u8(mask, low, high << distance);
            planes[bit + distance] = vbslq_u8(mask, low >> distance, high);
        }
}

static void store_blocks(uint8_t out[BATCH_BYTES], batch *state) {
    const uint8x16_t by_block = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    for (int row = 0; row < 4; row++) {
        exchange(state->plane[row], 1, 0x55);
        exchange(state->plane[row], 2, 0x33);
        exchange(state->plane[row], 4, 0x0f);
    }
    for (int k = 0; k < 8; k++) {
        uint8x16x4_t rows;
        for (int row = 0; row < 4; row++)
            rows.val[row] = vqtbl1q_u8(state->plane[row][k], by_block);
        vst4q_u8(out + 4 * BLOCK_BYTES * k, rows);
    }
}

void aes256_stream(uint8_t *out, size_t length, const uint8_t key[32]) {
    uint32_t words[4 * (AES_ROUNDS + 1)];
    batch round_keys[AES_ROUNDS], state;
    uint8_t blocks[BATCH_BYTES];
    aes_schedule(words, key);
    /* The circuit leaves out the S-box's constant, which MixColumns maps to itself. */
    for (int round = 0; round < AES_ROUNDS; round++)
        broadcast(&round_keys[round],
                  (uint8x16_t)vld1q_u32(words + 4 * (round + 1)) ^ vdupq_n_u8(AES_AFFINE_CONSTANT));
    for (size_t done = 0; done < length; done += BATCH_BYTES) {
        start(&state, done / BLOCK_BYTES, vld1q_u8(key));
        aes_rounds(&state, round_keys);
        store_blocks(blocks, &state);
        memcpy(out + done, blocks, length - done < BATCH_BYTES ? length - done : BATCH_BYTES);
    }
}
