/* Saber's constants, and the sizes in bytes of what it encodes. */
#ifndef RB_SABER_SIZES_H
#define RB_SABER_SIZES_H

#include "params.h"

#define SABER_LOG_Q 13
#define SABER_LOG_P 10
#define SABER_P (1 << SABER_LOG_P)

/* What is added before each shift, so that it rounds. */
#define SABER_H1 (1 << (SABER_LOG_Q - SABER_LOG_P - 1))
#define SABER_H2 (SABER_P / 4 - (SABER_P >> (SABER_LOG_T + 1)) + SABER_H1)

#define SABER_SEED_BYTES 32
#define SABER_POLY_Q_BYTES (RING_N / 8 * SABER_LOG_Q)
#define SABER_POLY_P_BYTES (RING_N / 8 * SABER_LOG_P)
#define SABER_POLY_COIN_BYTES (RING_N / 8 * SABER_MU)
#define SABER_VECTOR_Q_BYTES (SABER_RANK * SABER_POLY_Q_BYTES)
#define SABER_VECTOR_P_BYTES (SABER_RANK * SABER_POLY_P_BYTES)
#define SABER_COIN_BYTES (SABER_RANK * SABER_POLY_COIN_BYTES)
#define SABER_MATRIX_BYTES (SABER_RANK * SABER_VECTOR_Q_BYTES)

/* Coefficients in a vector of polynomials. */
#define SABER_VECTOR_N (SABER_RANK * RING_N)

#endif
