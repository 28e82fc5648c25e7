/* The sponge over an interleaved state. */
#include "hash/m4/keccak.h"
#include <string.h>

enum { SHAKE128_LANES = SHAKE128_RATE / 8 };

/* Leaves the last, padded block in the state without permuting it. */
static inline void absorb(uint64_t state[25], size_t rate, uint8_t domain, const uint8_t *in,
                          size_t length) {
    memset(state, 0, 25 * sizeof *state);
#pragma GCC unroll 1
    for (; length >= rate; in += rate, length -= rate) {
        keccak_absorb(state, in, rate / 8);
        keccak_rounds(state);
    }
    keccak_absorb(state, in, length / 8);
    uint64_t tail = domain;
#pragma GCC unroll 1
    for (size_t i = length; i % 8; i--)
        tail = tail << 8 | in[i - 1];
    keccak_absorb(state + length / 8, &tail, 1);
    state[rate / 8 - 1] ^= UINT64_C(1) << 63;
}

static void sha3(uint8_t *out, size_t digest_bytes, size_t rate, const uint8_t *in, size_t length) {
    uint64_t state[25];
    absorb(state, rate, SHA3_DOMAIN, in, length);
    keccak_rounds(state);
    keccak_squeeze(out, state, digest_bytes / 8);
}

void sha3_256(uint8_t out[32], const uint8_t *in, size_t length) {
    sha3(out, 32, SHA3_256_RATE, in, length);
}

void sha3_512(uint8_t out[64], const uint8_t *in, size_t length) {
    sha3(out, 64, SHA3_512_RATE, in, length);
}

void shake128_start(shake128_stream *stream, const uint8_t *in, size_t length) {
    absorb(stream->state, SHAKE128_RATE, SHAKE_DOMAIN, in, length);
    stream->lanes_left = 0;
}

void shake128_read(uint8_t *out, size_t lanes, shake128_stream *stream) {
#pragma GCC unroll 1
    while (lanes) {
        if (!stream->lanes_left) {
            keccak_rounds(stream->state);
            stream->lanes_left = SHAKE128_LANES;
        }
        const size_t taken = lanes < stream->lanes_left ? lanes : stream->lanes_left;
        keccak_squeeze(out, stream->state + SHAKE128_LANES - stream->lanes_left, taken);
        stream->lanes_left -= taken;
        out += 8 * taken;
        lanes -= taken;
    }
}

void shake128(uint8_t *out, size_t out_length, const uint8_t *in, size_t length) {
    shake128_stream stream;
    shake128_start(&stream, in, length);
    shake128_read(out, out_length / 8, &stream);
    if (out_length % 8) {
        uint8_t last[8];
        shake128_read(last, 1, &stream);
        memcpy(out + out_length / 8 * 8, last, out_length % 8);
    }
}
