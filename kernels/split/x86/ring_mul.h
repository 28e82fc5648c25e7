/* Products modulo x^n - 1 or x^n + 1 over the steps of product.h. */
#include "ring.h"
#include <immintrin.h>

#define IN_PLACE (SPLIT_REACH <= RING_PADDED)
#define LENGTH (IN_PLACE ? RING_PADDED : SPLIT_REACH)

#ifdef RING_NEGACYCLIC
#define WRAPPED(x) (-(x))
#else
#define WRAPPED(x) (x)
#endif

/* `a` itself, or a copy in `room` with zeros after it if the blocks reach further. */
static inline const uint16_t *extended(uint16_t room[LENGTH], const int16_t *a) {
    if (IN_PLACE)
        return (const uint16_t *)a;
    for (int i = 0; i < LENGTH; i += LANES)
        store(room + i, i < RING_PADDED ? load(a + i) : (vec){0});
    return room;
}

/* `b` has LENGTH entries, zero past RING_N. */
static inline void evaluate_ring(products *all, const int16_t *a, const uint16_t *b) {
    /* The diagonals are a, and a wrapped once. The outermost ones meet only padding. */
    enum { PADDING = SPLIT_SIZE - RING_N, COPIED = SPLIT_COPIED_BLOCKS * SPLIT_BLOCK };
    enum { READ = COPIED ? COPIED - SPLIT_BLOCK + SPLIT_PITCH : 0 };
    LINE_ALIGNED uint16_t room[LENGTH], wrapped[READ + LANES];
    const uint16_t *const matrix = extended(room, a);
    for (int i = 0; i < PADDING; i += LANES)
        store(wrapped + i, (vec){0});
    for (int i = PADDING; i < READ; i += LANES)
        store(wrapped + i, WRAPPED(load(matrix + i - PADDING)));
    evaluate(all, matrix, wrapped, b);
}

/* Neither is inline, so that its stack is free again for the batches. */
static __attribute__((noinline)) void evaluate_big(products *all, const int16_t *a,
                                                   const int16_t *b) {
    LINE_ALIGNED uint16_t room[LENGTH];
    evaluate_ring(all, a, extended(room, b));
}

static __attribute__((noinline)) void evaluate_small(products *all, const int16_t *a,
                                                     const int8_t *s) {
    LINE_ALIGNED uint16_t vector[LENGTH];
    for (int i = 0; i < RING_PADDED; i += LANES)
        store(vector + i, (vec)_mm256_cvtepi8_epi16(_mm_load_si128((const __m128i *)(s + i))));
    for (int i = RING_PADDED; i < LENGTH; i += LANES)
        store(vector + i, (vec){0});
    evaluate_ring(all, a, vector);
}

static inline void finish(int16_t *c, products *all) {
    multiply_batches(all);
#if IN_PLACE
    recombine_all((uint16_t *)c, all);
#else
    recombine_all(all->matrices, all);
    for (int i = 0; i < RING_N; i += LANES)
        store(c + i, load(all->matrices + i));
#endif
    for (int i = RING_N; i < RING_PADDED; i++)
        c[i] = 0;
    /* Compilers do not know that the assembly leaves upper halves in use, which slows SSE code. */
    _mm256_zeroupper();
}

void ring_mul(int16_t *c, const int16_t *a, const int16_t *b) {
    products all;
    evaluate_big(&all, a, b);
    finish(c, &all);
}

void ring_mul_small(int16_t *c, const int16_t *a, const int8_t *s) {
    products all;
    evaluate_small(&all, a, s);
    finish(c, &all);
}
