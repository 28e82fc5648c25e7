/* The sponge of ntru/decaps_hash.c, left open before the blocks in which the outcomes differ. */
#include "ntru/decaps_hash.h"
#include "hash/sponge.h"
#include <string.h>

#define BLOCKS(bytes) ((bytes) / SHA3_256_RATE + 1)

enum {
    REJECT_BYTES = NTRU_REJECTION_KEY_BYTES + NTRU_BIG_BYTES,
    OPEN_BLOCKS = BLOCKS(NTRU_MESSAGE_BYTES),
    LEADING_BYTES = (BLOCKS(REJECT_BYTES) - OPEN_BLOCKS) * SHA3_256_RATE,
};

_Static_assert(OPEN_BLOCKS - MOST_OPEN_BLOCKS <= 0 && LEADING_BYTES > 0, "the blocks fit");

/* Byte strings of a known length are quicker in vectors than by compilers' string instructions. */
static inline void copy(void *to, const void *from, size_t length) {
    typedef char block __attribute__((vector_size(32), may_alias, aligned(1)));
#pragma GCC unroll 16
    for (size_t i = 0; i < length; i += sizeof(block)) {
        const size_t at = i < length - sizeof(block) ? i : length - sizeof(block);
        *(volatile block *)((char *)to + at) =
            from ? *(const block *)((const char *)from + at) : (block){0};
    }
}

static inline void pad(uint64_t blocks[OPEN_BLOCKS][RATE_LANES], const uint8_t *in, size_t length) {
    uint8_t *const bytes = (uint8_t *)blocks;
    copy(blocks[OPEN_BLOCKS - 1], NULL, SHA3_256_RATE);
    copy(bytes, in, length);
    bytes[length] = SHA3_DOMAIN;
    bytes[OPEN_BLOCKS * SHA3_256_RATE - 1] |= 0x80;
}

void encaps_hash(kem_secret *ss, const uint8_t message[NTRU_MESSAGE_BYTES]) {
    copy(ss->state, NULL, 25 * sizeof *ss->state);
    pad(ss->blocks, message, NTRU_MESSAGE_BYTES);
    ss->count = OPEN_BLOCKS;
}

void decaps_hash(kem_secret *restrict ss, const uint8_t message[NTRU_MESSAGE_BYTES],
                 const uint8_t key[NTRU_REJECTION_KEY_BYTES], const uint8_t ct[NTRU_BIG_BYTES],
                 uint32_t invalid) {
    enum { KEY = NTRU_REJECTION_KEY_BYTES };
    uint64_t reject[OPEN_BLOCKS][RATE_LANES];
    encaps_hash(ss, message);
    pad(reject, ct + LEADING_BYTES - KEY, REJECT_BYTES - LEADING_BYTES);

    memcpy(ss->state, key, KEY);
    memcpy((uint8_t *)ss->state + KEY, ct, SHA3_256_RATE - KEY);
    keccak_permute(ss->state);
    for (int at = SHA3_256_RATE; at < LEADING_BYTES; at += SHA3_256_RATE) {
        sponge_add_words(ss->state, ct + at - KEY, RATE_LANES);
        keccak_permute(ss->state);
    }

    const uint64_t rejected = (uint64_t)invalid << 32 | invalid;
    for (int i = 0; i < 25; i++)
        ss->state[i] &= rejected;
    for (int block = 0; block < OPEN_BLOCKS; block++)
        for (int i = 0; i < RATE_LANES; i++)
            ss->blocks[block][i] =
                (reject[block][i] & rejected) | (ss->blocks[block][i] & ~rejected);
}
