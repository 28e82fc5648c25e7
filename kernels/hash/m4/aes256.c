/* Bit-sliced AES-256 on eight blocks at a time. In plane[row][bit], byte c holds column c, and its
 * bit k belongs to block k. */
#include "hash/aes256.h"

typedef uint32_t aes_word;
#include "hash/c/aes_schedule.h"

enum { BLOCK_BYTES = 16, BATCH_BLOCKS = 8, BATCH_BYTES = BATCH_BLOCKS * BLOCK_BYTES };

#define EACH_BYTE 0x01010101u

typedef struct {
    uint32_t plane[4][8];
} batch;

/* All rounds after the first key, with an S-box that leaves out its constant. */
#define aes_batch RB_NAME(aes_batch)
void aes_batch(uint8_t out[BATCH_BYTES], const batch *start, const batch keys[AES_ROUNDS]);

/* One block, with `added` on each byte, in all eight places. */
static void broadcast(batch *out, const uint32_t columns[4], uint32_t added) {
    const uint8_t *in = (const uint8_t *)columns;
    for (int row = 0; row < 4; row++, in++) {
        const uint32_t bytes = in[0] | in[4] << 8 | in[8] << 16 | (uint32_t)in[12] << 24;
        for (int bit = 0; bit < 8; bit++)
            out->plane[row][bit] = ((bytes ^ added * EACH_BYTE) >> bit & EACH_BYTE) * 0xff;
    }
}

void aes256_stream(uint8_t *out, size_t length, const uint8_t key[32]) {
    static const uint8_t BLOCKS_WITH_BIT[3] = {0xaa, 0xcc, 0xf0};
    uint32_t words[4 * (AES_ROUNDS + 1)];
    batch keys[AES_ROUNDS], start;
    uint8_t last[BATCH_BYTES];
    aes_schedule(words, key);
    /* MixColumns maps the S-box's constant to itself, so the next key can carry it. */
    for (int round = 1; round <= AES_ROUNDS; round++)
        broadcast(&keys[round - 1], words + 4 * round, AES_AFFINE_CONSTANT);
    for (size_t done = 0; done < length; done += BATCH_BYTES) {
        const uint32_t counter = __builtin_bswap32(done / BLOCK_BYTES);
        broadcast(&start, (const uint32_t[4]){words[0], words[1], words[2], words[3] ^ counter}, 0);
        for (int bit = 0; bit < 3; bit++)
            start.plane[3][bit] ^= (uint32_t)BLOCKS_WITH_BIT[bit] << 24;
        const size_t left = length - done;
        aes_batch(left < BATCH_BYTES ? last : out + done, &start, keys);
        if (left < BATCH_BYTES)
            memcpy(out + done, last, left);
    }
}
