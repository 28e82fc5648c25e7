/* Eight coefficients, half a vector, fill NTRU_LOG_Q bytes. Vectors go through a buffer with slack,
 * since they overrun their groups. */
#include "ntru/pack.h"
#include <immintrin.h>
#include <string.h>

#define VECTORS ((NTRU_STORED + 15) / 16)
#define BUFFER_BYTES (2 * NTRU_LOG_Q * VECTORS + 16)

#define EACH_OF_EIGHT(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#define BY_COEFFICIENT(f) _mm256_setr_epi16(EACH_OF_EIGHT(f), EACH_OF_EIGHT(f))
#define BYTE_PAIR(low, high) (short)(((low) & 0xFF) | ((high) & 0xFF) << 8)
#define NO_BYTE 0x80

/* The upper four coefficients of a group start in this byte, at this bit. */
#define UPPER_BYTE (4 * NTRU_LOG_Q / 8)
#define UPPER_BIT (4 * NTRU_LOG_Q % 8)
#define UPPER_SOURCE(i) ((i) >= UPPER_BYTE && (i) < UPPER_BYTE + 8 ? (i) - UPPER_BYTE + 8 : NO_BYTE)
#define UPPER_SOURCES(k) BYTE_PAIR(UPPER_SOURCE(2 * (k)), UPPER_SOURCE(2 * (k) + 1))

void pack_big(uint8_t out[NTRU_BIG_BYTES], const int16_t *a) {
    uint8_t buffer[BUFFER_BYTES];
    const __m256i zero = _mm256_setzero_si256();
    for (int i = 0; i < VECTORS; i++) {
        const __m256i pairs =
            _mm256_madd_epi16(((const __m256i *)a)[i], _mm256_set1_epi32(RING_Q << 16 | 1));
        const __m256i fours = _mm256_blend_epi32(pairs, zero, 0xAA) |
                              _mm256_slli_epi64(_mm256_srli_epi64(pairs, 32), 2 * NTRU_LOG_Q);
        const __m256i upper = _mm256_slli_epi64(fours, UPPER_BIT);
        const __m256i groups = _mm256_unpacklo_epi64(fours, zero) |
                               _mm256_shuffle_epi8(upper, BY_COEFFICIENT(UPPER_SOURCES));
        uint8_t *to = buffer + 2 * NTRU_LOG_Q * i;
        _mm_storeu_si128((__m128i_u *)to, _mm256_castsi256_si128(groups));
        _mm_storeu_si128((__m128i_u *)(to + NTRU_LOG_Q), _mm256_extracti128_si256(groups, 1));
    }
    memcpy(out, buffer, NTRU_BIG_BYTES);
    out[NTRU_BIG_BYTES - 1] &= 0xFF >> NTRU_PADDING_BITS;
}

/* A coefficient spans up to three bytes. One multiplier shifts the first down, from the top of a
 * lane, and the other two up. */
#define START(k) (NTRU_LOG_Q * (k) / 8)
#define FIRST_BYTE(k) BYTE_PAIR(NO_BYTE, START(k))
#define NEXT_BYTES(k) BYTE_PAIR(START(k) + 1, START(k) + 2)
#define SHIFT(k) (1 << (8 - NTRU_LOG_Q * (k) % 8))

void unpack_big(int16_t *a, const uint8_t in[NTRU_BIG_BYTES]) {
    uint8_t buffer[BUFFER_BYTES];
    memcpy(buffer, in, NTRU_BIG_BYTES);
    memset(buffer + NTRU_BIG_BYTES, 0, BUFFER_BYTES - NTRU_BIG_BYTES);
    for (int i = 0; i < VECTORS; i++) {
        const uint8_t *from = buffer + 2 * NTRU_LOG_Q * i;
        const __m256i groups =
            _mm256_loadu2_m128i((const __m128i_u *)(from + NTRU_LOG_Q), (const __m128i_u *)from);
        const __m256i first = _mm256_shuffle_epi8(groups, BY_COEFFICIENT(FIRST_BYTE));
        const __m256i next = _mm256_shuffle_epi8(groups, BY_COEFFICIENT(NEXT_BYTES));
        ((__m256i *)a)[i] = (_mm256_mulhi_epu16(first, BY_COEFFICIENT(SHIFT)) |
                             _mm256_mullo_epi16(next, BY_COEFFICIENT(SHIFT))) &
                            _mm256_set1_epi16(RING_Q - 1);
    }
    memset(a + NTRU_STORED, 0, (RING_PADDED - NTRU_STORED) * sizeof *a);
}
