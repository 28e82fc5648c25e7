/* The AES-256 key schedule, on the bit-sliced S-box. The includer defines `aes_word`. */
#ifndef RB_AES_SCHEDULE_H
#define RB_AES_SCHEDULE_H

#include "hash/c/aes_sbox.h"
#include <string.h>

enum { AES_ROUNDS = 14, AES_KEY_WORDS = 8 };

static uint32_t substitute_word(uint32_t word) {
    aes_word bits[8];
    for (int bit = 0; bit < 8; bit++)
        bits[bit] = (aes_word){word >> bit};
    aes_sbox(bits);
    word = 0;
    for (int bit = 0; bit < 8; bit++) {
        uint32_t plane;
        __builtin_memcpy(&plane, &bits[bit], sizeof plane);
        word |= (plane & 0x01010101) << bit;
    }
    return word;
}

/* The columns of every round key, with row 0 in the low byte. */
static inline void aes_schedule(uint32_t words[4 * (AES_ROUNDS + 1)], const uint8_t key[32]) {
    memcpy(words, key, 4 * AES_KEY_WORDS);
    for (unsigned i = AES_KEY_WORDS; i < 4 * (AES_ROUNDS + 1); i++) {
        uint32_t last = i % 4 ? words[i - 1] : substitute_word(words[i - 1]);
        if (i % AES_KEY_WORDS == 0)
            last = (last >> 8 | last << 24) ^ (1u << (i / AES_KEY_WORDS - 1));
        words[i] = words[i - AES_KEY_WORDS] ^ last;
    }
}

#endif
