/* A whole Toeplitz product, over the functions that generator/backends/x86/split.py writes. */

/* Blocks are read and written in whole vectors, so the last one reaches this far. */
#define SPLIT_REACH WHOLE_VECTORS(SPLIT_SIZE - SPLIT_BLOCK + SPLIT_PITCH)

enum {
    ROWS = WHOLE_VECTORS(SPLIT_PRODUCTS),
    STEP = SPLIT_PER_LANE * LANES,
    KERNEL_LENGTH = SPLIT_KERNEL_SIZE * STEP,
    BATCH_RESULTS = SPLIT_KERNEL_CALLS * KERNEL_LENGTH,
};

/* The operands of each product that the outer levels leave, a row each. */
typedef struct {
    LINE_ALIGNED uint16_t matrices[ROWS * 2 * SPLIT_PITCH], vectors[ROWS * SPLIT_PITCH];
} products;

static inline void evaluate(products *out, const uint16_t *matrix, const uint16_t *wrapped,
                            const uint16_t *vector) {
    for (int i = SPLIT_PRODUCTS * SPLIT_PITCH; i < ROWS * SPLIT_PITCH; i += LANES) {
        store(out->vectors + i, (vec){0});
        store(out->matrices + 2 * i, (vec){0});
        store(out->matrices + 2 * i + LANES, (vec){0});
    }
#if SPLIT_WIDE_COLUMNS
    for (int i = 0; i < SPLIT_WIDE_COLUMNS; i += 2 * LANES) {
        evaluate_vector_wide(out->vectors + i, vector + i);
        evaluate_matrix_wide(out->matrices + i, matrix + i, wrapped + i);
    }
#endif
#if SPLIT_WIDE_COLUMNS < SPLIT_PITCH
    for (int i = SPLIT_WIDE_COLUMNS; i < SPLIT_PITCH; i += LANES)
        evaluate_vector(out->vectors + i, vector + i);
    for (int i = SPLIT_WIDE_COLUMNS; i < SPLIT_PITCH; i += LANES)
        evaluate_matrix(out->matrices + i, matrix + i, wrapped + i);
#endif
}

/* Sixteen products at a time, which replace their vectors. All stack that is used has to be wiped.
 * So the vectors take the room of the matrices if they fit, and each result that of the operand
 * before its own. */
static __attribute__((noinline)) void multiply_batches(products *all) {
    enum { FITS = BATCH_RESULTS <= LANES * 2 * SPLIT_PITCH };
    static const uint16_t matrix_starts[] = SPLIT_MATRIX_STARTS;
    static const uint16_t vector_starts[] = SPLIT_VECTOR_STARTS;
    LINE_ALIGNED uint16_t c[KERNEL_LENGTH + SPLIT_MATRICES_END * STEP],
        room[FITS ? 1 : BATCH_RESULTS];
    uint16_t *const a = c + KERNEL_LENGTH;
    for (int row = 0; row < ROWS; row += LANES) {
        uint16_t *vectors = all->vectors + row * SPLIT_PITCH,
                 *matrices = all->matrices + row * 2 * SPLIT_PITCH;
        uint16_t *b = FITS ? matrices : room;
        matrices_to_lanes(a, matrices);
        vectors_to_lanes(b, vectors);
        for (int i = 0; i < SPLIT_KERNEL_CALLS; i++)
            kernel(c + i * KERNEL_LENGTH, a + matrix_starts[i] * STEP, b + vector_starts[i] * STEP);
        from_lanes(vectors, c);
    }
}

/* Backwards, so that what a block writes past its end is overwritten by the next block. */
static inline void recombine_all(uint16_t *c, const products *all) {
#if SPLIT_WIDE_COLUMNS < SPLIT_PITCH
    for (int i = SPLIT_PITCH - LANES; i >= SPLIT_WIDE_COLUMNS; i -= LANES)
        recombine(c + i, all->vectors + i);
#endif
#if SPLIT_WIDE_COLUMNS
    for (int i = SPLIT_WIDE_COLUMNS - 2 * LANES; i >= 0; i -= 2 * LANES)
        recombine_wide(c + i, all->vectors + i);
#endif
}
