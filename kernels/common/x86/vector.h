/* Vectors of either width, for code that AVX2 and AVX-512 share. A file that wants one width
 * defines VECTOR_BYTES first; the default is the widest that the compiler may use. */
#ifndef RB_X86_VECTOR_H
#define RB_X86_VECTOR_H

#include <immintrin.h>
#include <stdint.h>

#ifndef VECTOR_BYTES
#ifdef __AVX512F__
#define VECTOR_BYTES 64
#else
#define VECTOR_BYTES 32
#endif
#endif

/* V(add_epi16) is the intrinsic of this width, and V_WHOLE(loadu) one that ends in that width. */
#if VECTOR_BYTES == 64
typedef __m512i vec;
#define V(name) _mm512_##name
#define V_WHOLE(name) _mm512_##name##_si512
#else
typedef __m256i vec;
#define V(name) _mm256_##name
#define V_WHOLE(name) _mm256_##name##_si256
#endif

/* For functions whose sizes are constants wherever they are used, so that arrays are registers. */
#define INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 128")
#endif
#define foreach(i, count) UNROLL for (int i = 0; i < (count); i++)

/* A ternary logic instruction's table is its formula, applied to these three. */
enum { FIRST = 0xf0, SECOND = 0xcc, THIRD = 0xaa };
#define TABLE(formula) ((formula) & 0xff)

/* Keeps the compiler from regrouping sums, which costs additions or registers. */
INLINE vec settled(vec x) {
    __asm__("" : "+v"(x));
    return x;
}

/* On Zen this takes one cycle, and the broadcasts that compilers put in its place take four. */
INLINE __m256i in_both_halves(__m128i half) {
    __m256i both;
    __asm__("vinserti128 $1, %1, %t1, %0" : "=x"(both) : "x"(half));
    return both;
}

/* b where the mask is set, and else a. GCC 12 puts a comparison before the intrinsic. */
INLINE __m256i blend(__m256i a, __m256i b, __m256i mask) {
    __asm__("vpblendvb %3, %2, %1, %0" : "=x"(a) : "x"(a), "x"(b), "x"(mask));
    return a;
}

/* Exchanges 16-bit lanes 2i and 2i + 1. */
INLINE vec swap_16(vec x) {
#ifdef __AVX512VL__
    return V(rol_epi32)(x, 16);
#else
    const __m128i order = _mm_setr_epi8(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13);
    return _mm256_shuffle_epi8(x, _mm256_broadcastsi128_si256(order));
#endif
}

/* The even 16-bit lanes of one vector, and the odd ones of another. */
INLINE vec even_and_odd(vec even, vec odd) {
#if VECTOR_BYTES == 64
    return _mm512_mask_blend_epi16(0xaaaaaaaa, even, odd);
#else
    return _mm256_blend_epi16(even, odd, 0xaa);
#endif
}

#ifdef __AVX512BW__
/* `kept`, with the bytes under the mask taken from `other` with its 16-bit lanes exchanged. */
INLINE vec merge_swapped(vec kept, uint64_t mask, vec other) {
    const __m128i order = _mm_setr_epi8(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13);
    return V(mask_shuffle_epi8)(kept, mask, other, V(broadcast_i32x4)(order));
}
#endif

/* Each 32-bit lane's lower half from a, beside the same from b. */
INLINE vec lower_halves(vec a, vec b) {
#ifdef __AVX512BW__
    return merge_swapped(a, 0xcccccccccccccccc, b);
#else
    return even_and_odd(a, _mm256_slli_epi32(b, 16));
#endif
}

INLINE vec upper_halves(vec a, vec b) {
#ifdef __AVX512BW__
    return merge_swapped(b, 0x3333333333333333, a);
#else
    return even_and_odd(_mm256_srli_epi32(a, 16), b);
#endif
}

/* Adds two products of signed 16-bit lanes to each 32-bit lane. The empty statement keeps the
 * order: compilers would take all products first and spill them. */
INLINE vec add_products(vec sum, vec a, vec b) {
#ifdef __AVX512VNNI__
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
#else
    sum = V(add_epi32)(sum, V(madd_epi16)(a, b));
    __asm__ volatile("" : "+v"(sum));
#endif
    return sum;
}

#endif
