#include "transform/fermat/fermat.h"

_Static_assert(2 * FERMAT_BITS % FERMAT_POINTS == 0, "no power of two is a root of this order");

/* At most five layers lead from 2^(b + 13) to below 2^(b + 19), and 5/8 of a limb is 20 bits. */
_Static_assert(FERMAT_LOG_POINTS <= 5, "the sums would outgrow the offset");
#define OFFSET ((limb)1 << LIMB_BITS * 5 / 8)

static inline void add(residue *out, const residue *a, const residue *b) {
    bigint_add(out->limbs, a->limbs, b->limbs, RESIDUE_LIMBS);
}

static inline void subtract(residue *out, const residue *a, const residue *b) {
    bigint_subtract(out->limbs, a->limbs, b->limbs, RESIDUE_LIMBS);
}

/* Loops over limbs, since a microcontroller's memcpy and memset may move single bytes. */
static void copy(limb *to, const limb *from, unsigned count) {
#pragma GCC unroll 8
    for (unsigned i = 0; i < count; i++)
        to[i] = from[i];
}

static void fill(limb *to, limb value, unsigned count) {
#pragma GCC unroll 8
    for (unsigned i = 0; i < count; i++)
        to[i] = value;
}

/* Writes RESIDUE_LIMBS + 1 limbs. */
static void shift_within_limbs(limb *to, const limb *from, limb sign, unsigned bits) {
    limb below = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < RESIDUE_LIMBS; i++) {
        to[i] = (limb)(from[i] << bits | below);
        below = from[i] >> (LIMB_BITS - bits);
    }
    to[RESIDUE_LIMBS] = (limb)(sign << bits | below);
}

/* 2^b = -1, so the bits that leave at the top are subtracted at the bottom. */
void fermat_shift(residue *out, const residue *x, unsigned exponent) {
    if (exponent == 0 || exponent == 2 * FERMAT_BITS) {
        copy(out->limbs, x->limbs, RESIDUE_LIMBS);
        return;
    }
    const bool negate = exponent >= FERMAT_BITS;
    exponent -= negate ? FERMAT_BITS : 0;
    const unsigned words = exponent / LIMB_BITS, bits = exponent % LIMB_BITS;
    const limb sign = (limb)((signed_limb)x->limbs[FERMAT_LIMBS] >> (LIMB_BITS - 1));

    limb wide[2 * RESIDUE_LIMBS], *low = wide, *high = out->limbs;
    fill(wide, 0, words);
    fill(wide + words + RESIDUE_LIMBS, sign, FERMAT_LIMBS - words);
    if (bits)
        shift_within_limbs(wide + words, x->limbs, sign, bits);
    else
        copy(wide + words, x->limbs, RESIDUE_LIMBS);
    copy(high, wide + FERMAT_LIMBS, RESIDUE_LIMBS);
    low[FERMAT_LIMBS] = 0;
    bigint_subtract(out->limbs, negate ? high : low, negate ? low : high, RESIDUE_LIMBS);
}

/* Block k splits at 2 to this power: b times the binary fraction that mirrors k. */
static unsigned root_exponent(unsigned block) {
    unsigned exponent = 0;
    for (unsigned weight = FERMAT_BITS / 2; block; block /= 2, weight /= 2)
        exponent += block & 1 ? weight : 0;
    return exponent;
}

static void forward(spectrum *values) {
    for (unsigned blocks = 1, half = FERMAT_POINTS / 2; half; blocks *= 2, half /= 2)
        for (unsigned block = 0; block < blocks; block++)
            for (unsigned i = 0; i < half; i++) {
                residue *low = &values->point[2 * half * block + i], *high = low + half, turned;
                fermat_shift(&turned, high, root_exponent(block));
                subtract(high, low, &turned);
                add(low, low, &turned);
            }
}

void fermat_backward(spectrum *values) {
    for (unsigned blocks = FERMAT_POINTS / 2, half = 1; blocks; blocks /= 2, half *= 2)
        for (unsigned block = 0; block < blocks; block++)
            for (unsigned i = 0; i < half; i++) {
                residue *low = &values->point[2 * half * block + i], *high = low + half, difference;
                subtract(&difference, low, high);
                add(low, low, high);
                fermat_shift(high, &difference, 2 * FERMAT_BITS - root_exponent(block));
            }
}

/* The multiplier is unsigned, so a multiple of the modulus makes every value positive. */
void transform_operand(spectrum *out, const int16_t *a) {
    static const residue MULTIPLE = {{[0] = OFFSET, [FERMAT_LIMBS] = OFFSET}};
    fermat_substitute(out, a);
    forward(out);
    for (int i = 0; i < FERMAT_POINTS; i++)
        add(&out->point[i], &out->point[i], &MULTIPLE);
}

void transform_multiplier(spectrum *out, const int8_t *s) {
    int16_t wide[RING_N];
    for (int i = 0; i < RING_N; i++)
        wide[i] = s[i];
    transform_operand(out, wide);
}

/* A product is low + 2^b middle + 2^2b top = low - middle + top, where top < 2^42. So a row's sum
 * stays below 2^(b + 3), and below 2^(b + 9) on the way back. */
void spectrum_multiply(spectrum *sum, const spectrum *operand, const spectrum *multiplier,
                       bool accumulate) {
    limb top[RESIDUE_LIMBS], product[2 * RESIDUE_LIMBS], *middle = product + FERMAT_LIMBS;
    fill(top, 0, RESIDUE_LIMBS);
    for (int i = 0; i < FERMAT_POINTS; i++) {
        limb *total = sum->point[i].limbs;
        bigint_multiply(product, operand->point[i].limbs, multiplier->point[i].limbs,
                        RESIDUE_LIMBS);
        top[0] = middle[FERMAT_LIMBS];
        top[1] = middle[FERMAT_LIMBS + 1];
        if (accumulate)
            bigint_add(total, total, top, RESIDUE_LIMBS);
        /* Each part is used where it lies, once the limb above it is cleared. */
        middle[FERMAT_LIMBS] = 0;
        bigint_subtract(total, accumulate ? total : top, middle, RESIDUE_LIMBS);
        product[FERMAT_LIMBS] = 0;
        bigint_add(total, total, product, RESIDUE_LIMBS);
    }
}
