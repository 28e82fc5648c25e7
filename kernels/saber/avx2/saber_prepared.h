#ifndef RB_SABER_PREPARED_H
#define RB_SABER_PREPARED_H

#include "params.h"
#include <immintrin.h>

enum { PRIMES = 2, PAIRS = 8, DIAGONALS = 6 };

/* Eight blocks s modulo x^4 - root, one in each 32-bit lane. Entry k + 2 holds s_k and s_(k-1),
 * where s_(i-4) = root * s_i. */
typedef struct {
    __m256i entry[DIAGONALS];
} diagonals;

typedef struct {
    diagonals secret[PRIMES][PAIRS][SABER_RANK];
} saber_prepared;

#endif
