#ifndef RB_SABER_PREPARED_H
#define RB_SABER_PREPARED_H

#include "saber/sizes.h"
#include <stdint.h>

typedef struct {
    int8_t secret[SABER_VECTOR_N];
} saber_prepared;

#endif
