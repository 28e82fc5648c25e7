/* Jumping division steps modulo q, at two scales.
 *
 * k steps depend only on the first k coefficients of f and g, and amount to a 2 x 2 matrix M of
 * polynomials of k coefficients: (f, g) becomes diag(x, 1) M (f, g) / x^k, and (u, v) becomes
 * M (xu, v). A hop of 16 steps is taken in registers. Twelve hops, applied by schoolbook products,
 * make a jump, which is applied through a transform. Factors common to a pair are not tracked.
 * Stored values are within the bound of lanes_shrink; generator/backends/lanes/jumps.py checks
 * that.
 *
 * Only the last u is wanted: one entry of the product of all jumps. It is approached from both
 * ends, a column through the first half of the jumps and a row back through the rest, so that the
 * operands stay half as long. Two ring products join them. */
#include "block_product.h"
#include "jump_transform.h"
#include "ntruprime/arithmetic.h"
#include "ntruprime/division_step.h"
#include "ntruprime/fold.h"

#define HOP BLOCK
#define JUMP COSET_OPERAND
#define CHUNKS (RING_N / JUMP + 1)
#define JUMPS ((DIVISION_STEPS + JUMP - 1) / JUMP)
#define EARLY_JUMPS (JUMPS / 2)
#define PAIR_ROOM ((CHUNKS + 1) * JUMP)

struct hop_matrix {
    RB_ALIGNED int16_t pairs[4 * HOP]; /* row by row */
};

struct jump_matrix {
    RB_ALIGNED int16_t entries[2][2][JUMP];
};

struct jump_windows {
    WINDOW_ALIGNED int16_t entries[2][2][2 * COSET_PRODUCT];
};

static inline lanes shrink(lanes x) {
    return lanes_shrink(x, _mm256_set1_epi16(FIELD_ROUGH_RECIPROCAL), _mm256_set1_epi16(RING_Q));
}

static inline lanes times_x(lanes a) {
    return _mm256_alignr_epi8(a, _mm256_permute2x128_si256(a, a, 0x08), 14);
}

static inline lanes over_x(lanes a) {
    return _mm256_alignr_epi8(_mm256_permute2x128_si256(a, a, 0x81), a, 2);
}

/* In every lane. */
static inline lanes coefficient(lanes a, int i) {
    const __m128i bytes = _mm_set1_epi16((short)(0x0100 + 0x0202 * i));
    return in_both_halves(_mm_shuffle_epi8(_mm256_castsi256_si128(a), bytes));
}

/* (f0 g - g0 f) / R, which stays below 2q in size. The last two are f0 / q and g0 / q modulo R. */
static inline lanes eliminate(lanes f, lanes g, lanes f0, lanes g0, lanes f0_q, lanes g0_q) {
    const lanes q = _mm256_set1_epi16(RING_Q);
    return lanes_sub(lanes_montgomery(g, f0, f0_q, q), lanes_montgomery(f, g0, g0_q, q));
}

/* Returns the new delta, which is held in every lane. */
static __attribute__((noinline)) lanes hop(struct hop_matrix *matrix, lanes f, lanes g, lanes delta,
                                           int steps) {
    const lanes zero = lanes_zero(), one = _mm256_setr_epi32(1, 0, 0, 0, 0, 0, 0, 0);
    lanes shifted[2] = {one, zero}, top[2] = {zero, zero}, bottom[2] = {zero, one};
    lanes f0 = coefficient(f, 0), g0 = coefficient(g, 0);
    for (int step = 0; step < steps; step++) {
        /* Loaded anew, or they would push delta out of the registers. */
        static const int16_t constants[] = {FIELD_Q_INVERSE, FIELD_Q_INVERSE, 1, 1};
        const int16_t *const k = lanes_table(constants);
        const lanes f0_q = lanes_low_product(f0, lanes_repeat(k)),
                    g0_q = lanes_low_product(g0, lanes_repeat(k));
        /* Below 2q in size, the multiples of q are those that this division takes to -1, 0 or 1. */
        const lanes nonzero = _mm256_cmpgt_epi16(_mm256_abs_epi16(g0_q), lanes_repeat(k + 2));
        const lanes exchange = nonzero & _mm256_cmpgt_epi16(delta, zero);
        delta = lanes_add(delta ^ exchange, lanes_sub(lanes_repeat(k + 2), exchange));
        /* f is known before g0, so dividing f instead shortens the chain between steps. */
        const lanes cancelled =
            eliminate(g0, g, f0, f, f0_q, settled(lanes_low_product(f, lanes_repeat(k))));
        for (int column = 0; column < 2; column++) {
            top[column] = blend(shifted[column], bottom[column], exchange);
            bottom[column] = eliminate(shifted[column], bottom[column], f0, g0, f0_q, g0_q);
            shifted[column] = times_x(top[column]);
        }
        f = blend(f, g, exchange);
        f0 = blend(f0, g0, exchange);
        g = over_x(cancelled);
        g0 = coefficient(cancelled, 1);
    }
    for (int column = 0; column < 2; column++) {
        lanes_store(matrix->pairs + column * HOP, lanes_swap_pairs(shrink(top[column])));
        lanes_store(matrix->pairs + (2 + column) * HOP, lanes_swap_pairs(shrink(bottom[column])));
    }
    return delta;
}

/* Window i of a polynomial is its blocks i - 1 and i, so each block is stored twice. */
struct windowed_pair {
    WINDOW_ALIGNED int16_t windows[2][JUMP / BLOCK + 1][2 * BLOCK];
};

static inline void put_block(struct windowed_pair *pair, int row, int block, lanes value) {
    lanes_store(pair->windows[row][block] + BLOCK, value);
    lanes_store(pair->windows[row][block + 1], value);
}

static inline lanes get_block(const struct windowed_pair *pair, int row, int block) {
    return lanes_load(pair->windows[row][block] + BLOCK);
}

/* Replaces one block. Remainders take it from the next one up: that is their division by x^HOP. */
static inline __attribute__((always_inline)) void apply_hop(struct windowed_pair *pair, int block,
                                                            const struct hop_matrix *matrix,
                                                            enum pair_kind kind) {
    const int from = block + (kind == REMAINDERS);
    const int16_t *first = pair->windows[0][from], *second = pair->windows[1][from];
    const int16_t *windows[2][2] = {{first, second}, {first, second}};
    const int16_t *entries = lanes_table(matrix->pairs);
    const int16_t *pairs[2][2] = {{entries, entries + HOP}, {entries + 2 * HOP, entries + 3 * HOP}};
    lanes rows[2];
    multiply_rows(rows, windows, pairs, kind);
    put_block(pair, 0, block, shrink(rows[0]));
    put_block(pair, 1, block, shrink(rows[1]));
}

static __attribute__((noinline)) lanes jump(struct jump_matrix *matrix, int16_t whole[2][PAIR_ROOM],
                                            lanes delta, int steps) {
    struct windowed_pair remainders, columns[2] = {0};
    for (int row = 0; row < 2; row++)
        for (int block = 0; block < JUMP / BLOCK; block++)
            put_block(&remainders, row, block, lanes_load(whole[row] + block * BLOCK));
    for (int done = 0; steps > 0; done++, steps -= HOP) {
        struct hop_matrix last;
        delta = hop(&last, get_block(&remainders, 0, 0), get_block(&remainders, 1, 0), delta,
                    lesser(HOP, steps));
        for (int block = 0; (block + 1) * BLOCK < steps; block++)
            apply_hop(&remainders, block, &last, REMAINDERS);
        for (int column = 0; column < 2; column++)
            if (done > 0)
                for (int block = done; block >= 0; block--)
                    apply_hop(&columns[column], block, &last, COFACTORS);
            else
                for (int row = 0; row < 2; row++)
                    put_block(&columns[column], row, 0,
                              lanes_swap_pairs(lanes_load(last.pairs + (2 * row + column) * HOP)));
    }
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++)
            for (int block = 0; block < JUMP / BLOCK; block++)
                lanes_store(matrix->entries[row][column] + block * BLOCK,
                            get_block(&columns[column], row, block));
    return delta;
}

/* Multiplies the first `chunks` chunks of a pair, which has room for one more. The product's first
 * chunk can be dropped: that is the remainders' division by x^JUMP. */
static inline __attribute__((always_inline)) void apply_jump(int16_t pair[2][PAIR_ROOM], int chunks,
                                                             const struct jump_windows *matrix,
                                                             enum pair_kind kind, int dropped) {
    RB_ALIGNED int16_t blocks[2][COSET_PRODUCT], carry[2][JUMP] = {{0}};
    int out = -dropped * JUMP;
    for (int chunk = 0; chunk < chunks; chunk++, out += JUMP) {
        for (int row = 0; row < 2; row++)
            to_pairs(blocks[row], pair[row] + chunk * JUMP);
        for (int i = 0; i < COSET_PRODUCT; i += BLOCK) {
            const int16_t *windows[2][2] = {
                {matrix->entries[0][0] + 2 * i, matrix->entries[0][1] + 2 * i},
                {matrix->entries[1][0] + 2 * i, matrix->entries[1][1] + 2 * i}};
            const int16_t *pairs[2][2] = {{blocks[0] + i, blocks[1] + i},
                                          {blocks[0] + i, blocks[1] + i}};
            lanes rows[2];
            multiply_rows(rows, windows, pairs, kind);
            lanes_store(blocks[0] + i, rows[0]);
            lanes_store(blocks[1] + i, rows[1]);
        }
        for (int row = 0; row < 2; row++) {
            from_products(blocks[row], blocks[row]);
            for (int i = 0; i < JUMP; i += BLOCK) {
                lanes sum = lanes_add(lanes_load(blocks[row] + i), lanes_load(carry[row] + i));
                if (out >= 0)
                    lanes_store(pair[row] + out + i, shrink(sum));
                lanes_store(carry[row] + i, lanes_load(blocks[row] + JUMP + i));
            }
        }
    }
    for (int row = 0; row < 2; row++)
        for (int i = 0; i < JUMP; i += BLOCK)
            lanes_store(pair[row] + out + i, shrink(lanes_load(carry[row] + i)));
}

/* u reversed is a multiple of 1 / a. Which one shows in the constant term of its product with a. */
static void normalise(int16_t *restrict out, const int16_t *u, const int16_t *a) {
    int32_t constant = field_divide_by_r(a[0] * u[RING_N - 1]);
    for (int i = 1; i < RING_N; i++)
        constant += field_montgomery(a[i], u[i - 1]);
    int16_t scale = field_invert(field_reduce(3 * constant));
    for (int i = 0; i < RING_N; i++)
        out[i] = field_centre(field_montgomery(u[RING_N - 1 - i], scale));
    memset(out + RING_N, 0, (RING_PADDED - RING_N) * sizeof *out);
}

static void to_matrix_windows(struct jump_windows *windows, const struct jump_matrix *matrix,
                              int transposed) {
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++)
            to_windows(windows->entries[row][column],
                       transposed ? matrix->entries[column][row] : matrix->entries[row][column]);
}

/* The transposed step of a row has its extra x where that of the remainders has. */
static __attribute__((noinline)) void advance(int16_t pair[2][PAIR_ROOM], int chunks,
                                              const struct jump_windows *matrix, int dropped) {
    apply_jump(pair, chunks, matrix, REMAINDERS, dropped);
}

/* The last u is the inner product of `row` and `column`, which have as many chunks as their halves
 * have jumps. Not inlined, so that its stack is free again for that product. */
static __attribute__((noinline)) void take_jumps(int16_t row[2][PAIR_ROOM],
                                                 int16_t column[2][PAIR_ROOM], const int16_t *a) {
    struct jump_matrix late[JUMPS - EARLY_JUMPS];
    struct jump_windows windows;
    int16_t (*const remainders)[PAIR_ROOM] = memset(row, 0, 2 * sizeof *row);
    remainders[0][0] = 1;
    remainders[0][RING_N - 1] = remainders[0][RING_N] = -1;
    for (int i = 0; i < RING_N; i++)
        remainders[1][i] = a[RING_N - 1 - i];
    lanes delta = _mm256_set1_epi16(1);
    for (int done = 0; done < JUMPS; done++) {
        struct jump_matrix *matrix = late + (done < EARLY_JUMPS ? 0 : done - EARLY_JUMPS);
        delta = jump(matrix, remainders, delta, lesser(JUMP, DIVISION_STEPS - done * JUMP));
        if (done + 1 == JUMPS)
            break;
        to_matrix_windows(&windows, matrix, 0);
        advance(remainders, lesser(CHUNKS, JUMPS - done), &windows, 1);
        if (done == 0)
            for (int i = 0; i < 2; i++)
                memcpy(column[i], matrix->entries[i][1], JUMP * sizeof(int16_t));
        else if (done < EARLY_JUMPS)
            apply_jump(column, done, &windows, COFACTORS, 0);
    }

    /* The last jump is short of JUMP steps, which leaves room for the factor x. */
    const struct jump_matrix *last = late + JUMPS - EARLY_JUMPS - 1;
    row[0][0] = 0;
    memcpy(row[0] + 1, last->entries[0][0], (JUMP - 1) * sizeof(int16_t));
    memcpy(row[1], last->entries[0][1], JUMP * sizeof(int16_t));
    for (int done = 1; done < JUMPS - EARLY_JUMPS; done++) {
        to_matrix_windows(&windows, last - done, 1);
        advance(row, done, &windows, 0);
    }
}

/* Makes a ring element of a polynomial of this many chunks, in place. */
static __attribute__((noinline)) void reduce(int16_t *polynomial, int chunks) {
    RB_ALIGNED int16_t full[2 * RING_PADDED];
    for (int i = 0; i < chunks * JUMP; i++)
        full[i] = field_centre(polynomial[i]);
    memset(full + chunks * JUMP, 0, (size_t)(2 * RING_PADDED - chunks * JUMP) * sizeof *full);
    fold_product(polynomial, full);
}

void ring_invert_triple(int16_t *out, const int16_t *a) {
    RB_ALIGNED int16_t row[2][PAIR_ROOM], column[2][PAIR_ROOM];
    take_jumps(row, column, a);
    for (int i = 0; i < 2; i++) {
        reduce(row[i], JUMPS - EARLY_JUMPS);
        reduce(column[i], EARLY_JUMPS);
    }
    /* The degree of u is below n, so reducing has not changed it. */
    int16_t *const u = row[0];
    ring_mul(out, row[0], column[0]);
    ring_mul(u, row[1], column[1]);
    for (int i = 0; i < RING_PADDED; i++)
        u[i] = (int16_t)(u[i] + out[i]);
    normalise(out, u, a);
}
