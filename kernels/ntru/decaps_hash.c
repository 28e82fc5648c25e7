/* One sponge serves both outcomes. It absorbs the longer, rejecting input; for a valid ciphertext
 * a mask resets it where the shorter input would have to start, and swaps that input in. */
#include "ntru/decaps_hash.h"
#include "hash/sha3.h"
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Keccak lanes are copied to and from bytes as little-endian words"
#endif

#define STATE_LANES 25
#define RATE_LANES 17
#define BLOCKS(bytes) ((bytes) / (8 * RATE_LANES) + 1)
#define REJECT_BYTES (NTRU_REJECTION_KEY_BYTES + NTRU_BIG_BYTES)
#define REJECT_BLOCKS BLOCKS(REJECT_BYTES)
#define ACCEPT_BLOCKS BLOCKS(NTRU_MESSAGE_BYTES)
#define LEADING_BLOCKS (REJECT_BLOCKS - ACCEPT_BLOCKS)

#ifdef KECCAK_INTERLEAVED
#include "hash/m4/keccak.h"

static inline void absorb(uint64_t *state, const uint64_t *block) {
    keccak_absorb(state, block, RATE_LANES);
    keccak_rounds(state);
}

static inline void squeeze(uint8_t *ss, const uint64_t *state) {
    keccak_squeeze(ss, state, CRYPTO_BYTES / 8);
}
#else
static inline void absorb(uint64_t *state, const uint64_t *block) {
    for (int i = 0; i < RATE_LANES; i++)
        state[i] ^= block[i];
    keccak_permute(state);
}

static inline void squeeze(uint8_t *ss, const uint64_t *state) {
    memcpy(ss, state, CRYPTO_BYTES);
}
#endif

/* SHA-3's domain bits and padding. */
static void pad(void *blocks, size_t used, size_t size) {
    uint8_t *bytes = blocks;
    memset(bytes + used, 0, size - used);
    bytes[used] = 0x06;
    bytes[size - 1] |= 0x80;
}

void decaps_hash(uint8_t *ss, const uint8_t message[NTRU_MESSAGE_BYTES],
                 const uint8_t key[NTRU_REJECTION_KEY_BYTES], const uint8_t ct[NTRU_BIG_BYTES],
                 uint32_t invalid) {
    uint64_t reject[REJECT_BLOCKS][RATE_LANES], accept[ACCEPT_BLOCKS][RATE_LANES];
    memcpy(reject, key, NTRU_REJECTION_KEY_BYTES);
    memcpy((uint8_t *)reject + NTRU_REJECTION_KEY_BYTES, ct, NTRU_BIG_BYTES);
    pad(reject, REJECT_BYTES, sizeof reject);
    memcpy(accept, message, NTRU_MESSAGE_BYTES);
    pad(accept, NTRU_MESSAGE_BYTES, sizeof accept);

    const uint64_t rejected = (uint64_t)invalid << 32 | invalid;
    uint64_t state[STATE_LANES] = {0};
    for (int block = 0; block < LEADING_BLOCKS; block++)
        absorb(state, reject[block]);
    for (int i = 0; i < STATE_LANES; i++)
        state[i] &= rejected;
    for (int block = 0; block < ACCEPT_BLOCKS; block++) {
        uint64_t chosen[RATE_LANES];
        for (int i = 0; i < RATE_LANES; i++)
            chosen[i] =
                (reject[LEADING_BLOCKS + block][i] & rejected) | (accept[block][i] & ~rejected);
        absorb(state, chosen);
    }
    squeeze(ss, state);
}
