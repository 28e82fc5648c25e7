/* Bit-sliced AES-256 on 16 blocks at a time. Bit 16 * column + block of plane[bit][row] is that bit
 * of that state byte, so ShiftRows turns whole words and MixColumns only adds them. */
#include "hash/aes256.h"
#include "bytes.h"
#include <string.h>

typedef uint64_t aes_word;
#include "hash/c/aes_schedule.h"

enum { BLOCKS = 16, BLOCK_BYTES = 16, BATCH_BYTES = BLOCKS * BLOCK_BYTES };
enum { AES_POLYNOMIAL = 0x1b };

#define EACH_COLUMN UINT64_C(0x0001000100010001)

typedef struct {
    uint64_t plane[8][4];
} batch;

/* One block, given by its columns, in all 16 places. */
static void broadcast(batch *out, const uint32_t columns[4]) {
    for (int row = 0; row < 4; row++) {
        uint64_t bytes = 0;
        for (int column = 0; column < 4; column++)
            bytes |= (uint64_t)(columns[column] >> 8 * row & 0xff) << BLOCKS * column;
        for (int bit = 0; bit < 8; bit++)
            out->plane[bit][row] = (bytes >> bit & EACH_COLUMN) * 0xffff;
    }
}

static void expand_key(batch round_keys[AES_ROUNDS + 1], const uint8_t key[32]) {
    uint32_t words[4 * (AES_ROUNDS + 1)];
    aes_schedule(words, key);
    for (int round = 0; round <= AES_ROUNDS; round++)
        broadcast(&round_keys[round], words + 4 * round);
}

/* `first` is a multiple of 16, so only the low four bits of the last byte differ among blocks. */
static void load_counters(batch *state, uint64_t first) {
    static const uint16_t BLOCKS_WITH_BIT[4] = {0xaaaa, 0xcccc, 0xf0f0, 0xff00};
    const uint64_t big_endian = __builtin_bswap64(first);
    broadcast(state, (const uint32_t[4]){0, 0, (uint32_t)big_endian, (uint32_t)(big_endian >> 32)});
    for (int bit = 0; bit < 4; bit++)
        state->plane[bit][3] |= (uint64_t)BLOCKS_WITH_BIT[bit] << 3 * BLOCKS;
}

static void add_round_key(batch *restrict state, const batch *restrict key) {
    for (int bit = 0; bit < 8; bit++)
        for (int row = 0; row < 4; row++)
            state->plane[bit][row] ^= key->plane[bit][row];
}

static void substitute_and_shift(batch *state) {
    for (int row = 0; row < 4; row++) {
        uint64_t bits[8];
        for (int bit = 0; bit < 8; bit++)
            bits[bit] = state->plane[bit][row];
        aes_sbox(bits);
        for (int bit = 0; bit < 8; bit++)
            state->plane[bit][row] = bits[bit];
    }
    for (int bit = 0; bit < 8; bit++)
        for (int row = 1; row < 4; row++) {
            const uint64_t word = state->plane[bit][row];
            state->plane[bit][row] = word >> BLOCKS * row | word << (64 - BLOCKS * row);
        }
}

/* Row r becomes 2 (a_r + a_(r+1)) + a_(r+1) + (a_(r+2) + a_(r+3)). */
static void mix_columns(batch *state) {
    uint64_t pairs[8][4];
    for (int bit = 0; bit < 8; bit++)
        for (int row = 0; row < 4; row++)
            pairs[bit][row] = state->plane[bit][row] ^ state->plane[bit][(row + 1) & 3];
#pragma GCC unroll 8
    for (int bit = 0; bit < 8; bit++)
        for (int row = 0; row < 4; row++) {
            const uint64_t shifted = bit ? pairs[bit - 1][row] : 0;
            const uint64_t carried = AES_POLYNOMIAL >> bit & 1 ? pairs[7][row] : 0;
            state->plane[bit][row] ^= shifted ^ carried ^ pairs[bit][0] ^ pairs[bit][2];
        }
}

/* Exchanges a bit of the plane's number with the same bit of the position in the word. */
static inline void exchange(batch *state, int distance, uint64_t low_positions) {
    for (int bit = 0; bit < 8; bit++)
        for (int row = 0; row < 4 && !(bit & distance); row++) {
            uint64_t *low = &state->plane[bit][row], *high = &state->plane[bit + distance][row];
            const uint64_t difference = (*low >> distance ^ *high) & low_positions;
            *high ^= difference;
            *low ^= difference << distance;
        }
}

static void store_blocks(uint8_t out[BATCH_BYTES], batch *state) {
    exchange(state, 1, UINT64_C(0x5555555555555555));
    exchange(state, 2, UINT64_C(0x3333333333333333));
    exchange(state, 4, UINT64_C(0x0f0f0f0f0f0f0f0f));
    for (int block = 0; block < BLOCKS; block++) {
        const uint8_t *rows = (const uint8_t *)state->plane[block & 7] + (block >> 3);
        for (int column = 0; column < 4; column++)
            for (int row = 0; row < 4; row++)
                *out++ = rows[8 * row + 2 * column];
    }
}

void aes256_stream(uint8_t *out, size_t length, const uint8_t key[32]) {
    batch round_keys[AES_ROUNDS + 1], state;
    uint8_t blocks[BATCH_BYTES];
    expand_key(round_keys, key);
    for (size_t done = 0; done < length; done += BATCH_BYTES) {
        load_counters(&state, done / BLOCK_BYTES);
        add_round_key(&state, &round_keys[0]);
        for (int round = 1; round <= AES_ROUNDS; round++) {
            substitute_and_shift(&state);
            if (round < AES_ROUNDS)
                mix_columns(&state);
            add_round_key(&state, &round_keys[round]);
        }
        store_blocks(blocks, &state);
        memcpy(out + done, blocks, length - done < BATCH_BYTES ? length - done : BATCH_BYTES);
    }
}
