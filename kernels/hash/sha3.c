/* The sponge, over whichever keccak_permute the impl links. */
#include "hash/sha3.h"
#include "hash/sponge.h"
#include <string.h>

/* Leaves the last, padded block in the state without permuting it. */
static inline void absorb(uint64_t state[25], size_t rate, uint8_t domain, const uint8_t *in,
                          size_t length) {
    memset(state, 0, 25 * sizeof *state);
    for (; length >= rate; in += rate, length -= rate) {
        sponge_add_words(state, in, rate / 8);
        keccak_permute(state);
    }
    sponge_add_last(state, rate, domain, in, length);
}

void sha3_256(uint8_t out[32], const uint8_t *in, size_t length) {
    uint64_t state[25];
    absorb(state, SHA3_256_RATE, SHA3_DOMAIN, in, length);
    keccak_permute(state);
    memcpy(out, state, 32);
}

void sha3_512(uint8_t out[64], const uint8_t *in, size_t length) {
    uint64_t state[25];
    absorb(state, SHA3_512_RATE, SHA3_DOMAIN, in, length);
    keccak_permute(state);
    memcpy(out, state, 64);
}

void shake128(uint8_t *out, size_t out_length, const uint8_t *in, size_t length) {
    uint64_t state[25];
    absorb(state, SHAKE128_RATE, SHAKE_DOMAIN, in, length);
    for (; out_length > SHAKE128_RATE; out += SHAKE128_RATE, out_length -= SHAKE128_RATE) {
        keccak_permute(state);
        memcpy(out, state, SHAKE128_RATE);
    }
    keccak_permute(state);
    memcpy(out, state, out_length);
}
