#ifndef RB_SABER_PREPARED_H
#define RB_SABER_PREPARED_H

#include "params.h"
#include <immintrin.h>

enum { SABER_PAIRS = 16, SABER_DIAGONALS = 6 };

/* Four blocks s modulo x^4 - root and either prime, one in each 32-bit lane. Entry k + 2 holds s_k
 * and s_(k-1), where s_(i-4) = root * s_i. */
typedef struct {
    __m256i entry[SABER_DIAGONALS];
} diagonals;

typedef struct {
    diagonals secret[SABER_PAIRS][SABER_RANK];
} saber_prepared;

#endif
