/* Eight coefficients, half a vector, fill NTRU_LOG_Q bytes. Vectors overrun their groups, so the
 * last ones go through a buffer with slack. */
#include "ntru/pack.h"
#include <immintrin.h>
#include <string.h>

#define VECTORS ((NTRU_STORED + 15) / 16)
#define VECTOR_STEP (2 * NTRU_LOG_Q)
#define DIRECT ((NTRU_BIG_BYTES - 16 + NTRU_LOG_Q) / VECTOR_STEP)
#define TAIL_BYTES (NTRU_BIG_BYTES - VECTOR_STEP * DIRECT)
#define BUFFER_BYTES (VECTOR_STEP * (VECTORS - DIRECT) + 16)

#define EACH_OF_EIGHT(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#define BY_COEFFICIENT(f) _mm256_setr_epi16(EACH_OF_EIGHT(f), EACH_OF_EIGHT(f))
#define BYTE_PAIR(low, high) (short)(((low) & 0xFF) | ((high) & 0xFF) << 8)
#define NO_BYTE 0x80

/* The upper four coefficients of a group start in this byte, at this bit. */
#define UPPER_BYTE (4 * NTRU_LOG_Q / 8)
#define UPPER_BIT (4 * NTRU_LOG_Q % 8)
#define DROP (32 - 2 * NTRU_LOG_Q)
#define UPPER_SOURCE(i) ((i) >= UPPER_BYTE && (i) < UPPER_BYTE + 8 ? (i) - UPPER_BYTE + 8 : NO_BYTE)
#define UPPER_SOURCES(k) BYTE_PAIR(UPPER_SOURCE(2 * (k)), UPPER_SOURCE(2 * (k) + 1))

static inline void pack_vectors(uint8_t *to, const __m256i *a, int count) {
    const __m256i zero = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (int i = 0; i < count; i++, to += VECTOR_STEP) {
        /* Pairs move up against their neighbours in the middle of a 64-bit lane, and down again. */
        const __m256i pairs = _mm256_madd_epi16(a[i], _mm256_set1_epi32(RING_Q << 16 | 1));
        const __m256i raised = _mm256_sllv_epi32(pairs, _mm256_set1_epi64x(DROP));
        const __m256i fours = _mm256_srlv_epi64(
            raised, _mm256_setr_epi64x(DROP, DROP - UPPER_BIT, DROP, DROP - UPPER_BIT));
        const __m256i groups = _mm256_blend_epi32(fours, zero, 0xCC) |
                               _mm256_shuffle_epi8(fours, BY_COEFFICIENT(UPPER_SOURCES));
        _mm_storeu_si128((__m128i_u *)to, _mm256_castsi256_si128(groups));
        _mm_storeu_si128((__m128i_u *)(to + NTRU_LOG_Q), _mm256_extracti128_si256(groups, 1));
    }
}

void pack_big(uint8_t out[NTRU_BIG_BYTES], const int16_t *a) {
    uint8_t buffer[BUFFER_BYTES];
    pack_vectors(out, (const __m256i *)a, DIRECT);
    pack_vectors(buffer, (const __m256i *)a + DIRECT, VECTORS - DIRECT);
    memcpy(out + VECTOR_STEP * DIRECT, buffer, TAIL_BYTES);
    out[NTRU_BIG_BYTES - 1] &= 0xFF >> NTRU_PADDING_BITS;
}

/* A coefficient spans up to three bytes. One multiplier shifts the first down, from the top of a
 * lane, and the other two up. */
#define START(k) (NTRU_LOG_Q * (k) / 8)
#define FIRST_BYTE(k) BYTE_PAIR(NO_BYTE, START(k))
#define NEXT_BYTES(k) BYTE_PAIR(START(k) + 1, START(k) + 2)
#define SHIFT(k) (1 << (8 - NTRU_LOG_Q * (k) % 8))

static inline void unpack_vectors(__m256i *a, const uint8_t *from, int count) {
#pragma GCC unroll 4
    for (int i = 0; i < count; i++, from += VECTOR_STEP) {
        const __m256i groups =
            _mm256_loadu2_m128i((const __m128i_u *)(from + NTRU_LOG_Q), (const __m128i_u *)from);
        const __m256i first = _mm256_shuffle_epi8(groups, BY_COEFFICIENT(FIRST_BYTE));
        const __m256i next = _mm256_shuffle_epi8(groups, BY_COEFFICIENT(NEXT_BYTES));
        a[i] = (_mm256_mulhi_epu16(first, BY_COEFFICIENT(SHIFT)) |
                _mm256_mullo_epi16(next, BY_COEFFICIENT(SHIFT))) &
               _mm256_set1_epi16(RING_Q - 1);
    }
}

void unpack_big(int16_t *a, const uint8_t in[NTRU_BIG_BYTES]) {
    uint8_t buffer[BUFFER_BYTES] = {0};
    memcpy(buffer, in + VECTOR_STEP * DIRECT, TAIL_BYTES);
    unpack_vectors((__m256i *)a, in, DIRECT);
    unpack_vectors((__m256i *)a + DIRECT, buffer, VECTORS - DIRECT);
    memset(a + NTRU_STORED, 0, (RING_PADDED - NTRU_STORED) * sizeof *a);
}
