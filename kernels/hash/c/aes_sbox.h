/* The AES S-box on bit planes, by inversion in GF(16)[y] / (y^2 + y + 14), where GF(16) is
 * GF(2)[x] / (x^4 + x + 1). A byte of that field is high * y + low, in its two nibbles.
 * The includer defines `aes_word`, an unsigned word or a vector of them. */
#ifndef RB_AES_SBOX_H
#define RB_AES_SBOX_H

#include <stdint.h>

#define SBOX_INLINE static inline __attribute__((always_inline))

/* Linear maps, as the images of bits 0 to 7. The powers of a root of AES's polynomial: */
static const uint8_t AES_TO_TOWER[8] = {1, 57, 94, 82, 36, 176, 43, 158};
/* The way back, followed by the linear part of the S-box's affine map: */
static const uint8_t AES_FROM_TOWER[8] = {31, 173, 180, 48, 84, 69, 1, 242};
/* 14 high^2 + low^2, the linear part of the norm: */
static const uint8_t AES_NORM_SQUARES[8] = {1, 4, 3, 12, 14, 13, 1, 4};

enum { AES_AFFINE_CONSTANT = 0x63 };

SBOX_INLINE void map_linearly(aes_word out[8], const aes_word in[8], const uint8_t images[8]) {
#pragma GCC unroll 8
    for (int row = 0; row < 8; row++) {
        out[row] = (aes_word){0};
#pragma GCC unroll 8
        for (int column = 0; column < 8; column++)
            if (images[column] >> row & 1)
                out[row] ^= in[column];
    }
}

SBOX_INLINE void gf16_multiply(aes_word c[4], const aes_word a[4], const aes_word b[4]) {
    const aes_word a03 = a[0] ^ a[3], a23 = a[2] ^ a[3], a12 = a[1] ^ a[2];
    c[0] = (a[0] & b[0]) ^ (a[3] & b[1]) ^ (a[2] & b[2]) ^ (a[1] & b[3]);
    c[1] = (a[1] & b[0]) ^ (a03 & b[1]) ^ (a23 & b[2]) ^ (a12 & b[3]);
    c[2] = (a[2] & b[0]) ^ (a[1] & b[1]) ^ (a03 & b[2]) ^ (a23 & b[3]);
    c[3] = (a[3] & b[0]) ^ (a[2] & b[1]) ^ (a[1] & b[2]) ^ (a03 & b[3]);
}

/* The algebraic normal form of a^14, factored. */
SBOX_INLINE void gf16_invert(aes_word c[4], const aes_word a[4]) {
    const aes_word a23 = a[2] ^ a[3], a123 = a[1] ^ a23;
    c[0] = a[0] ^ a123 ^ (a[2] & ((a[0] | a[1]) ^ (a[1] & a[3])));
    c[1] = a[3] ^ (a[0] & a[2]) ^ (a[1] & (a[2] ^ (a[0] | a[3])));
    c[2] = a23 ^ (a[0] & (a[1] ^ (a[2] | a[3])));
    c[3] = a123 ^ (a[3] & (a[0] ^ (a[1] | a[2])));
}

/* 1 / (high y + low) = (high y + high + low) / norm. */
SBOX_INLINE void aes_sbox(aes_word bits[8]) {
    aes_word tower[8], squares[8], norm[4], scale[4], sum[4], inverse[8];
    const aes_word *low = tower, *high = tower + 4;
    map_linearly(tower, bits, AES_TO_TOWER);
    map_linearly(squares, tower, AES_NORM_SQUARES);
    gf16_multiply(norm, high, low);
    for (int i = 0; i < 4; i++) {
        norm[i] ^= squares[i];
        sum[i] = high[i] ^ low[i];
    }
    gf16_invert(scale, norm);
    gf16_multiply(inverse, scale, sum);
    gf16_multiply(inverse + 4, scale, high);
    map_linearly(bits, inverse, AES_FROM_TOWER);
    for (int i = 0; i < 8; i++)
        bits[i] = AES_AFFINE_CONSTANT >> i & 1 ? ~bits[i] : bits[i];
}

#endif
