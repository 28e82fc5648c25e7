/* Moves bytes into a Keccak state. */
#ifndef RB_SPONGE_H
#define RB_SPONGE_H

#include "bytes.h"
#include <stddef.h>

static inline void sponge_add_words(uint64_t *state, const uint8_t *in, size_t count) {
    for (size_t i = 0; i < count; i++)
        state[i] ^= load_le64(in + 8 * i);
}

/* The end of a message, length < rate, with its padding. */
static inline void sponge_add_last(uint64_t *state, size_t rate, uint8_t domain, const uint8_t *in,
                                   size_t length) {
    sponge_add_words(state, in, length / 8);
    uint64_t tail = domain;
    for (size_t i = length; i % 8; i--)
        tail = tail << 8 | in[i - 1];
    state[length / 8] ^= tail;
    state[rate / 8 - 1] ^= UINT64_C(1) << 63;
}

#endif
