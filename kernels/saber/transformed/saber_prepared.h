#ifndef RB_SABER_PREPARED_H
#define RB_SABER_PREPARED_H

#include "params.h"
#include "spectrum.h"

typedef struct {
    spectrum secret[SABER_RANK];
} saber_prepared;

#endif
