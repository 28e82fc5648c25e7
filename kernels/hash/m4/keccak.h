/* Keccak on a state whose lanes each hold their even bits in the low word, and their odd bits in
 * the high one. Bit 0 and bit 63 are where they would be anyway. */
#ifndef RB_M4_KECCAK_H
#define RB_M4_KECCAK_H

#include "hash/sha3.h"

#define keccak_rounds RB_NAME(keccak_rounds)
void keccak_rounds(uint64_t state[25]);

/* These two take at most SHAKE128_RATE / 8 lanes, from any lane of the state on. */

#define keccak_absorb RB_NAME(keccak_absorb)
void keccak_absorb(uint64_t *state, const void *in, size_t lanes);

#define keccak_squeeze RB_NAME(keccak_squeeze)
void keccak_squeeze(void *out, const uint64_t *state, size_t lanes);

/* SHAKE128's output, read a piece at a time. */
typedef struct {
    uint64_t state[25];
    size_t lanes_left;
} shake128_stream;

#define shake128_start RB_NAME(shake128_start)
void shake128_start(shake128_stream *stream, const uint8_t *in, size_t length);

#define shake128_read RB_NAME(shake128_read)
void shake128_read(uint8_t *out, size_t lanes, shake128_stream *stream);

#endif
