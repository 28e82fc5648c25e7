/* Good's trick, from "Polynomial Multiplication in NTRU Prime": x = yz turns a cyclic product of
 * size GOOD_LENGTH * GOOD_COLUMNS into NTTs in y with no twiddles, and short cyclic products in z.
 * GOOD_PRIME holds the integer product only if one operand is ternary. The generator checks that
 * no sum overflows. R is 2^32. */
#include "constant_time.h"
#include "ntruprime/arithmetic.h"
#include "ntruprime/field.h"

#include "good_constants.h"

/* Coefficient i lies in row i mod GOOD_LENGTH and column i mod GOOD_COLUMNS. */
#define SIZE (GOOD_LENGTH * GOOD_COLUMNS)

/* x / R, of size at most |x| / R + GOOD_PRIME / 2. */
static inline int32_t divide_by_r(int64_t x) {
    int32_t multiple = (int32_t)((uint32_t)x * (uint32_t)GOOD_PRIME_INVERSE);
    return (int32_t)((x - (int64_t)multiple * GOOD_PRIME) >> 32);
}

static inline int32_t montgomery(int32_t a, int32_t b) {
    return divide_by_r((int64_t)a * b);
}

/* From the place of coefficient i to that of i + 1, without a division. */
struct place {
    int row, column;
};

static inline int advance(struct place *place) {
    int index = place->row * GOOD_COLUMNS + place->column;
    place->row = (place->row + 1) & (GOOD_LENGTH - 1);
    place->column = place->column == GOOD_COLUMNS - 1 ? 0 : place->column + 1;
    return index;
}

static void transform(int32_t *spectrum, const int16_t *a) {
    struct place place = {0, 0};
    for (int i = 0; i < SIZE; i++)
        spectrum[advance(&place)] = i < RING_N ? a[i] : 0;
    for (int blocks = 1, span = SIZE / 2; blocks < GOOD_LENGTH; blocks *= 2, span >>= 1)
        for (int block = 0; block < blocks; block++) {
            int32_t *low = spectrum + 2 * block * span, *high = low + span;
            for (int i = 0; i < span; i++) {
                int32_t turned = montgomery(high[i], good_roots[block]);
                high[i] = low[i] - turned;
                low[i] += turned;
            }
        }
}

/* Sums double at each layer, so all are reduced once, half way. */
static void transform_back(int32_t *spectrum) {
    for (int blocks = GOOD_LENGTH / 2, span = GOOD_COLUMNS; blocks > 0; blocks >>= 1, span *= 2) {
        if (blocks == GOOD_REDUCE_AT)
            for (int i = 0; i < SIZE; i++)
                spectrum[i] = montgomery(spectrum[i], GOOD_ONE);
        for (int block = 0; block < blocks; block++) {
            int32_t *low = spectrum + 2 * block * span, *high = low + span;
            for (int i = 0; i < span; i++) {
                int32_t difference = low[i] - high[i];
                low[i] += high[i];
                high[i] = montgomery(difference, good_inverse_roots[block]);
            }
        }
    }
}

/* a = ab / R modulo z^GOOD_COLUMNS - 1. */
static void multiply_row(int32_t *a, const int32_t *b) {
    int32_t window[2 * GOOD_COLUMNS];
    for (int i = 0; i < GOOD_COLUMNS; i++)
        window[i] = window[GOOD_COLUMNS + i] = a[i];
    for (int k = 0; k < GOOD_COLUMNS; k++) {
        int64_t sum = 0;
        for (int j = 0; j < GOOD_COLUMNS; j++)
            sum += (int64_t)b[j] * window[GOOD_COLUMNS + k - j];
        a[k] = divide_by_r(sum);
    }
}

/* The integer in (-GOOD_PRIME / 2, GOOD_PRIME / 2) that a sum of outputs stands for. */
static int32_t lift(int32_t x) {
    x = montgomery(x, GOOD_SCALE);
    x += (int32_t)(ct_negative_mask(x + GOOD_PRIME / 2) & GOOD_PRIME);
    return x - (int32_t)(ct_negative_mask(GOOD_PRIME / 2 - x) & GOOD_PRIME);
}

static void multiply(int16_t *c, const int16_t *a, const int32_t *small_spectrum) {
    int32_t spectrum[SIZE], below = 0;
    transform(spectrum, a);
    for (int i = 0; i < SIZE; i += GOOD_COLUMNS)
        multiply_row(spectrum + i, small_spectrum + i);
    transform_back(spectrum);
    struct place low = {0, 0}, high = {RING_N % GOOD_LENGTH, RING_N % GOOD_COLUMNS};
    for (int i = 0; i < RING_N; i++) {
        int32_t wrapped = spectrum[advance(&high)];
        c[i] = field_reduce(lift(spectrum[advance(&low)] + wrapped + below));
        below = wrapped;
    }
    for (int i = RING_N; i < RING_PADDED; i++)
        c[i] = 0;
}

static void transform_small(int32_t *spectrum, const int8_t *s) {
    RB_ALIGNED int16_t widened[RING_PADDED];
    ring_widen(widened, s);
    transform(spectrum, widened);
}

void ring_mul_small(int16_t *c, const int16_t *a, const int8_t *s) {
    int32_t spectrum[SIZE];
    transform_small(spectrum, s);
    multiply(c, a, spectrum);
}

#if PRIME_LPR
void ring_mul_small_pair(int16_t *c, const int16_t *a, int16_t *d, const int16_t *b,
                         const int8_t *s) {
    int32_t spectrum[SIZE];
    transform_small(spectrum, s);
    multiply(c, a, spectrum);
    multiply(d, b, spectrum);
}
#endif
