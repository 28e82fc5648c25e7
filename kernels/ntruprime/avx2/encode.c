/* The mixed-radix encodings, with the passes unrolled so that every modulus and offset is a
 * constant. A pass takes 16 pairs at a time, with the arithmetic of radix_merge_pair and
 * radix_split_pair. The last entry of a list, which has a modulus of its own, stays in a register.
 */
#include "ntruprime/encode.h"
#include "ntruprime/radix.h"
#include "ntruprime/x86/field_lanes.h"

#include "radix_codes.h"

enum { FEW_PAIRS = 6, LIST_ROOM = RING_PADDED / 2 + 2 * RADIX_STEP };

/* Vectors overrun their pairs, so they need later bytes to run into. */
INLINE int in_vectors(const struct radix_merge *bulk, int bytes_left) {
    const int covered = (bulk->pairs + RADIX_STEP - 1) / RADIX_STEP * RADIX_STEP;
    return bulk->pairs > FEW_PAIRS && covered * bulk->shed <= bytes_left;
}

/* Sixteen 32-bit values below 2^16, in order. */
INLINE lanes narrow(__m256i first, __m256i second) {
    return _mm256_permute4x64_epi64(_mm256_packus_epi32(first, second), 0xd8);
}

INLINE lanes wrap(lanes x, lanes modulus) {
    return _mm256_min_epu16(x, lanes_sub(x, modulus));
}

INLINE lanes merge_pairs(uint8_t *bytes, lanes first, lanes second,
                         const struct radix_merge *merge) {
    const __m256i weights = _mm256_set1_epi32(1 | merge->low_modulus << 16);
    const __m256i mask = _mm256_set1_epi32((1 << 8 * merge->shed) - 1);
    first = _mm256_madd_epi16(first, weights), second = _mm256_madd_epi16(second, weights);
    const lanes low = narrow(first & mask, second & mask);
    if (merge->shed == 2)
        lanes_store(bytes, low);
    else if (merge->shed == 1)
        _mm_storeu_si128((__m128i_u *)bytes, _mm_packus_epi16(_mm256_castsi256_si128(low),
                                                              _mm256_extracti128_si256(low, 1)));
    return narrow(_mm256_srli_epi32(first, 8 * merge->shed),
                  _mm256_srli_epi32(second, 8 * merge->shed));
}

/* Whatever the bytes, the entries are below their moduli if `rest` is. */
INLINE void split_pairs(lanes entries[2], const uint8_t *bytes, lanes rest,
                        const struct radix_merge *merge) {
    lanes low = rest, high = lanes_zero();
    if (merge->shed == 2)
        low = lanes_load(bytes), high = rest;
    else if (merge->shed == 1) {
        low = _mm256_slli_epi16(rest, 8) |
              _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i_u *)bytes));
        high = _mm256_srli_epi16(rest, 8);
    }
    const lanes top =
        _mm256_slli_epi16(high, 16 - merge->drop) | _mm256_srli_epi16(low, merge->drop);
    const lanes quotient =
        _mm256_srli_epi16(_mm256_mulhi_epu16(top, each(merge->reciprocal)), merge->shift);
    const lanes remainder =
        lanes_sub(low, lanes_low_product(quotient, settled(each(merge->low_modulus))));
    const lanes first = wrap(remainder, each(merge->low_modulus));
    const lanes was_short = _mm256_cmpgt_epi16(remainder, first);
    const lanes second = wrap(lanes_sub(quotient, was_short), each(merge->high_modulus));
    const lanes even = _mm256_unpacklo_epi16(first, second),
                odd = _mm256_unpackhi_epi16(first, second);
    entries[0] = _mm256_permute2x128_si256(even, odd, 0x20);
    entries[1] = _mm256_permute2x128_si256(even, odd, 0x31);
}

/* An entry e stands for the coefficient step * e - (q - 1) / 2, where the step is 1 or 3. */
INLINE lanes to_entries(const int16_t *a, int step) {
    const lanes x = lanes_load(a);
    return lanes_add(step == 3 ? _mm256_mulhrs_epi16(x, each(FIELD_THIRD)) : x,
                     each(FIELD_HALF / step));
}

INLINE lanes from_entries(lanes e, int step) {
    return lanes_sub(step == 3 ? lanes_add(e, lanes_add(e, e)) : e, each(FIELD_HALF));
}

/* n is odd, so the first pass leaves the last coefficient alone. */
INLINE void encode(uint8_t *bytes, const int16_t *a, const struct radix_code *code, int step) {
    RB_ALIGNED uint16_t list[LIST_ROOM];
    uint16_t last =
        (uint16_t)((step == 3 ? nearest_third(a[RING_N - 1]) : a[RING_N - 1]) + FIELD_HALF / step);
    int at = 0;
    foreach (pass, RADIX_MAX_PASSES) {
        if (pass >= code->pass_count)
            continue;
        const struct radix_merge *bulk = &code->passes[pass].bulk, *end = &code->passes[pass].last;
        const uint16_t partner = end->pairs ? list[2 * bulk->pairs] : 0;
        if (pass == 0 || in_vectors(bulk, code->length - at))
            for (int i = 0; i < bulk->pairs; i += RADIX_STEP) {
                lanes pairs[2];
                foreach (k, 2)
                    pairs[k] = pass ? lanes_load(list + 2 * i + LANE_COUNT * k)
                                    : to_entries(a + 2 * i + LANE_COUNT * k, step);
                lanes_store(list + i,
                            merge_pairs(bytes + at + bulk->shed * i, pairs[0], pairs[1], bulk));
            }
        else
            for (int i = 0; i < bulk->pairs; i++)
                list[i] =
                    radix_merge_pair(bytes + at + bulk->shed * i, list + 2 * i, bulk, bulk->shed);
        at += bulk->pairs * bulk->shed;
        if (end->pairs)
            last = radix_merge_pair(bytes + at, (uint16_t[]){partner, last}, end, end->shed);
        at += end->shed;
    }
    for (int i = 0; i < code->top_bytes; i++)
        bytes[at + i] = (uint8_t)(last >> 8 * i);
}

/* Passes go back and forth between the polynomial's own memory and a list. */
INLINE void decode(int16_t *a, const uint8_t *bytes, const struct radix_code *code, int step) {
    RB_ALIGNED uint16_t list[LIST_ROOM];
    int at = code->length - code->top_bytes;
    uint32_t top = 0;
    for (int i = 0; i < code->top_bytes; i++)
        top |= (uint32_t)bytes[at + i] << 8 * i;
    top -= (top * code->top_reciprocal >> 16) * code->top_modulus;
    uint16_t last = radix_wrap((uint16_t)top, code->top_modulus);
    foreach (done, RADIX_MAX_PASSES) {
        const int pass = code->pass_count - 1 - done;
        if (pass < 0)
            continue;
        const struct radix_merge *bulk = &code->passes[pass].bulk, *end = &code->passes[pass].last;
        uint16_t *const entries = pass % 2 ? list : (uint16_t *)a, pair[2];
        const uint16_t *const merged = pass % 2 ? (uint16_t *)a : list;
        at -= end->shed;
        if (end->pairs)
            radix_split_pair(pair, bytes + at, last, end, end->shed);
        at -= bulk->pairs * bulk->shed;
        if (pass == 0 || in_vectors(bulk, code->length - at))
            for (int i = 0; i < bulk->pairs; i += RADIX_STEP) {
                lanes both[2];
                split_pairs(both, bytes + at + bulk->shed * i, lanes_load(merged + i), bulk);
                foreach (k, 2)
                    lanes_store(entries + 2 * i + LANE_COUNT * k,
                                pass ? both[k] : from_entries(both[k], step));
            }
        else
            for (int i = 0; i < bulk->pairs; i++)
                radix_split_pair(entries + 2 * i, bytes + at + bulk->shed * i, merged[i], bulk,
                                 bulk->shed);
        if (end->pairs)
            entries[2 * bulk->pairs] = pair[0], last = pair[1];
    }
    a[RING_N - 1] = (int16_t)(step * last - FIELD_HALF);
    memset(a + RING_N, 0, (RING_PADDED - RING_N) * sizeof *a);
}

void encode_full(uint8_t *bytes, const int16_t *a) {
    encode(bytes, a, &full_code, 1);
}

void decode_full(int16_t *a, const uint8_t *bytes) {
    decode(a, bytes, &full_code, 1);
}

void encode_rounded(uint8_t *bytes, const int16_t *a) {
    encode(bytes, a, &rounded_code, 3);
}

void decode_rounded(int16_t *a, const uint8_t *bytes) {
    decode(a, bytes, &rounded_code, 3);
}
