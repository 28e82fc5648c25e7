/* AES-256 by table, for public keys only.
 *
 * Only the last byte of the counter changes. It reaches one look-up of the first round and four of
 * the second, so the others are made once, and added to those rounds' keys. */
#include "bytes.h"
#include "hash/aes256.h"

enum { ROUNDS = 14, KEY_WORDS = 8, COLUMNS = 4 };

/* What a byte of row 3 adds to its column. The low byte of an entry is the S-box's. */
#define aes_table RB_NAME(aes_table)
extern const uint32_t aes_table[256];

#define aes_table_blocks RB_NAME(aes_table_blocks)
void aes_table_blocks(uint32_t *out, size_t blocks, const uint32_t *keys);

static inline uint32_t look_up(uint32_t column, int row) {
    const uint32_t entry = aes_table[column >> 8 * row & 0xff];
    return entry >> 8 * (3 - row) | entry << (8 * (row + 1) & 31);
}

static inline uint32_t substitute(uint32_t column) {
    uint32_t result = 0;
    for (int row = 0; row < 4; row++)
        result |= (aes_table[column >> 8 * row & 0xff] & 0xff) << 8 * row;
    return result;
}

/* Adds all look-ups to the next key but those of the rows of `varying` from `first_row` on. */
static inline void add_fixed_look_ups(uint32_t *state, int varying, int first_row) {
    for (int column = 0; column < COLUMNS; column++)
        for (int row = 0; row < 4; row++)
            if (column != varying || row < first_row)
                state[COLUMNS + ((column - row) & 3)] ^= look_up(state[column], row);
}

void aes256_public_blocks(uint32_t *out, size_t blocks, const uint8_t key[32]) {
    uint32_t keys[COLUMNS * (ROUNDS + 1)];
    for (int i = 0; i < KEY_WORDS; i++)
        keys[i] = load_le32(key + 4 * i);
#pragma GCC unroll 1
    for (unsigned i = KEY_WORDS; i < COLUMNS * (ROUNDS + 1); i += COLUMNS) {
        uint32_t last = substitute(keys[i - 1]);
        if (i % KEY_WORDS == 0)
            last = (last >> 8 | last << 24) ^ (1u << (i / KEY_WORDS - 1));
        for (unsigned j = i; j < i + COLUMNS; j++)
            last = keys[j] = keys[j - KEY_WORDS] ^ last;
    }
    add_fixed_look_ups(keys, 3, 3);
    add_fixed_look_ups(keys + COLUMNS, 0, 0);
    aes_table_blocks(out, blocks, keys);
}
