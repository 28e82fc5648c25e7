/* 2^FERMAT_LOG_POINTS residues modulo 2^b + 1, where b is FERMAT_LIMBS limbs. */
#ifndef RB_SPECTRUM_H
#define RB_SPECTRUM_H

#include "bigint/bigint.h"

/* 256 * 2^13 * 2^6 is well inside a signed limb. */
#define TRANSFORM_DIGIT_BITS 7

enum {
    FERMAT_POINTS = 1 << FERMAT_LOG_POINTS,
    FERMAT_BITS = FERMAT_LIMBS * LIMB_BITS,
    RESIDUE_LIMBS = FERMAT_LIMBS + 1,
};

/* In two's complement. The extra limb takes the growth of sums, which are never reduced. */
typedef struct {
    limb limbs[RESIDUE_LIMBS];
} residue;

typedef struct {
    residue point[FERMAT_POINTS];
} spectrum;

#endif
