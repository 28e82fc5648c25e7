/* The operations of generator/backends/lanes/program.py, which tracks their bounds. There are 16
 * lanes, unless the file has defined VECTOR_BYTES. */
#ifndef RB_PRIME_X86_LANES_H
#define RB_PRIME_X86_LANES_H

#ifndef VECTOR_BYTES
#define VECTOR_BYTES 32
#endif

#include "namespace.h"
#include "x86/vector.h"
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define LANE_COUNT (VECTOR_BYTES / 2)
typedef vec lanes;

/* 32 bits for each lane. */
typedef struct {
    vec even, odd;
} wide_lanes;

/* Hides the table's contents. A constant is then one load where it is used, instead of being built
 * in a general register or copied to the stack ahead of the loop. */
static inline const int16_t *lanes_table(const int16_t *constants) {
    __asm__ volatile("" : "+r"(constants));
    return constants;
}

static inline lanes lanes_repeat(const int16_t *pair) {
    int32_t both;
    memcpy(&both, pair, sizeof both);
    return V(set1_epi32)(both);
}

#if VECTOR_BYTES == 64
static inline lanes lanes_repeat_halves(const int16_t *first, const int16_t *second) {
    return _mm512_mask_broadcastd_epi32(lanes_repeat(first), 0xff00, _mm_loadu_si32(second));
}

static inline lanes lanes_first_halves(lanes a, lanes b) {
    return _mm512_inserti64x4(a, _mm512_castsi512_si256(b), 1);
}

static inline lanes lanes_second_halves(lanes a, lanes b) {
    return _mm512_shuffle_i64x2(a, b, _MM_SHUFFLE(3, 2, 3, 2));
}
#endif

static inline lanes lanes_zero(void) {
    return V_WHOLE(setzero)();
}

static inline lanes lanes_load(const void *from) {
    return V_WHOLE(loadu)(from);
}

static inline void lanes_store(void *to, lanes x) {
    V_WHOLE(storeu)(to, x);
}

static inline lanes lanes_add(lanes a, lanes b) {
    return V(add_epi16)(a, b);
}

static inline lanes lanes_sub(lanes a, lanes b) {
    return V(sub_epi16)(a, b);
}

static inline lanes lanes_low_product(lanes a, lanes b) {
    return V(mullo_epi16)(a, b);
}

static inline lanes lanes_shrink(lanes x, lanes reciprocal, lanes q) {
    return lanes_sub(x, lanes_low_product(V(mulhrs_epi16)(x, reciprocal), q));
}

static inline lanes lanes_montgomery(lanes x, lanes factor, lanes companion, lanes q) {
    lanes multiple = lanes_low_product(x, companion);
    return lanes_sub(V(mulhi_epi16)(x, factor), V(mulhi_epi16)(multiple, q));
}

/* Exchanges lanes 2i and 2i + 1. */
static inline lanes lanes_swap_pairs(lanes x) {
    return swap_16(x);
}

/* Each lane of a beside the same lane of b. It also parts a wide value into low and high halves. */
static inline wide_lanes wide_interleave(lanes a, lanes b) {
    return (wide_lanes){lower_halves(a, b), upper_halves(a, b)};
}

static inline wide_lanes wide_product(wide_lanes pairs, lanes factors) {
    return (wide_lanes){V(madd_epi16)(pairs.even, factors), V(madd_epi16)(pairs.odd, factors)};
}

static inline wide_lanes wide_accumulate(wide_lanes sum, wide_lanes pairs, lanes factors) {
    return (wide_lanes){add_products(sum.even, pairs.even, factors),
                        add_products(sum.odd, pairs.odd, factors)};
}

static inline lanes wide_divide_by_r(wide_lanes sum, lanes q_inverse, lanes q) {
    wide_lanes halves = wide_interleave(sum.even, sum.odd);
    return lanes_sub(halves.odd, V(mulhi_epi16)(lanes_low_product(halves.even, q_inverse), q));
}

#endif
