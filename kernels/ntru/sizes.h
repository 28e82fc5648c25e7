/* Sizes in bytes that follow from an NTRU parameter set. */
#ifndef RB_NTRU_SIZES_H
#define RB_NTRU_SIZES_H

#include "params.h"

/* Coefficient n - 1 is never sampled or stored. */
#define NTRU_STORED (RING_N - 1)

#define NTRU_TERNARY_BYTES ((NTRU_STORED + 4) / 5)
#define NTRU_BIG_BYTES ((NTRU_LOG_Q * NTRU_STORED + 7) / 8)
#define NTRU_PADDING_BITS (8 * NTRU_BIG_BYTES - NTRU_LOG_Q * NTRU_STORED)
#define NTRU_MESSAGE_BYTES (2 * NTRU_TERNARY_BYTES)
#define NTRU_REJECTION_KEY_BYTES 32

#define NTRU_IID_BYTES NTRU_STORED
#define NTRU_SORT_KEY_BITS 30
#define NTRU_FIXED_BYTES (NTRU_SORT_KEY_BITS * NTRU_STORED / 8)
#define NTRU_SEED_BYTES (NTRU_IID_BYTES + (NTRU_HRSS ? NTRU_IID_BYTES : NTRU_FIXED_BYTES))

#endif
