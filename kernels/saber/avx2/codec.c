/* The slots `unpack`, `pack`, `message` and `sample`. */
#include "saber/codec.h"
#include "saber/avx2/fields.h"
#include <string.h>

enum { HIDDEN_BYTES = RING_N / 8 * SABER_LOG_T };

FIELDS_INLINE __m256i plus(const int16_t *a, int group, int16_t constant) {
    return _mm256_add_epi16(((const __m256i *)a)[group], _mm256_set1_epi16(constant));
}

/* The top `kept` bits of x modulo 2^modulus_bits. */
FIELDS_INLINE __m256i top_bits(__m256i x, int modulus_bits, int kept) {
    return _mm256_srli_epi16(_mm256_slli_epi16(x, 16 - modulus_bits), 16 - kept);
}

FIELDS_INLINE void unpack(int16_t *a, const uint8_t *in, int bits) {
    for (int group = 0; group < FIELD_GROUPS; group++)
        ((__m256i *)a)[group] = load_fields(in + 2 * bits * group, bits);
}

void saber_unpack_q(int16_t *a, const uint8_t *in) {
    unpack(a, in, SABER_LOG_Q);
}

void saber_unpack_p(int16_t *b, const uint8_t *in) {
    unpack(b, in, SABER_LOG_P);
}

/* Only the last group would write past the end. */
FIELDS_INLINE void pack(uint8_t *out, const int16_t *a, int16_t offset, int bits) {
    uint8_t last[2 * SABER_LOG_Q + FIELD_SLACK];
    for (int group = 0; group < FIELD_GROUPS; group++)
        store_fields(group < FIELD_GROUPS - 1 ? out + 2 * bits * group : last,
                     top_bits(plus(a, group, offset), SABER_LOG_Q, bits), bits);
    memcpy(out + 2 * bits * (FIELD_GROUPS - 1), last, 2 * (size_t)bits);
}

void saber_pack_q(uint8_t *out, const int16_t *a) {
    pack(out, a, 0, SABER_LOG_Q);
}

void saber_pack_rounded(uint8_t *out, const int16_t *a) {
    pack(out, a, SABER_H1, SABER_LOG_P);
}

#define TO_SIGN_BIT(i) (int16_t)(0x8000 >> (i))
#define UPPER_TO_SIGN_BIT(i) TO_SIGN_BIT(8 + (i))

void saber_hide_message(uint8_t *c, const int16_t *v, const uint8_t *message) {
    const __m256i to_sign =
        _mm256_setr_epi16(EACH_FIELD(TO_SIGN_BIT), EACH_FIELD(UPPER_TO_SIGN_BIT));
    uint8_t hidden[HIDDEN_BYTES + FIELD_SLACK];
    for (int group = 0; group < FIELD_GROUPS; group++) {
        int16_t bits;
        memcpy(&bits, message + 2 * group, sizeof bits);
        const __m256i signs = _mm256_mullo_epi16(_mm256_set1_epi16(bits), to_sign);
        const __m256i halves =
            _mm256_srli_epi16(signs, 16 - SABER_LOG_P) & _mm256_set1_epi16(SABER_P / 2);
        store_fields(hidden + 2 * SABER_LOG_T * group,
                     top_bits(plus(v, group, SABER_H1) ^ halves, SABER_LOG_P, SABER_LOG_T),
                     SABER_LOG_T);
    }
    memcpy(c, hidden, HIDDEN_BYTES);
}

/* The message's bits are the lanes' signs. */
FIELDS_INLINE __m256i reveal_group(const int16_t *v, const uint8_t *hidden, int group) {
    const __m256i c = load_fields(hidden + 2 * SABER_LOG_T * group, SABER_LOG_T);
    return _mm256_sub_epi16(_mm256_slli_epi16(plus(v, group, SABER_H2), 16 - SABER_LOG_P),
                            _mm256_slli_epi16(c, 16 - SABER_LOG_T));
}

void saber_reveal_message(uint8_t *message, const int16_t *v, const uint8_t *c) {
    uint8_t hidden[HIDDEN_BYTES + FIELD_SLACK] = {0};
    memcpy(hidden, c, HIDDEN_BYTES);
    for (int group = 0; group < FIELD_GROUPS; group += 2) {
        const int32_t bits = _mm256_movemask_epi8(
            narrow_to_bytes(reveal_group(v, hidden, group), reveal_group(v, hidden, group + 1)));
        memcpy(message + 2 * group, &bits, sizeof bits);
    }
}

/* With its upper half complemented, a field has the coefficient plus mu / 2 ones. */
FIELDS_INLINE __m256i sample_group(const uint8_t *coins, int group) {
    const __m256i ones_in_nibble =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i nibble = _mm256_set1_epi8(0x0f);
    const __m256i field = load_fields(coins + 2 * SABER_MU * group, SABER_MU) ^
                          _mm256_set1_epi16((1 << SABER_MU) - (1 << SABER_MU / 2));
    const __m256i ones =
        _mm256_add_epi8(_mm256_shuffle_epi8(ones_in_nibble, field & nibble),
                        _mm256_shuffle_epi8(ones_in_nibble, _mm256_srli_epi16(field, 4) & nibble));
    return _mm256_maddubs_epi16(ones, _mm256_set1_epi8(1));
}

void saber_sample(int8_t *s, const uint8_t *coins) {
#if SABER_MU < 8
    uint8_t padded[SABER_POLY_COIN_BYTES + FIELD_SLACK] = {0};
    coins = memcpy(padded, coins, SABER_POLY_COIN_BYTES);
#endif
    for (int group = 0; group < FIELD_GROUPS; group += 2) {
        const __m256i ones =
            narrow_to_bytes(sample_group(coins, group), sample_group(coins, group + 1));
        ((__m256i *)s)[group / 2] = _mm256_sub_epi8(ones, _mm256_set1_epi8(SABER_MU / 2));
    }
}
