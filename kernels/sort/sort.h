/* A sorting network: which words it compares depends on `count` alone. */
#ifndef RB_SORT_H
#define RB_SORT_H

#include "namespace.h"
#include <stddef.h>
#include <stdint.h>

/* Sorts ascending as signed integers. `words` is 32-byte aligned, and has room for the scheme's n
 * rounded up to a multiple of 32 entries, which may be overwritten. `count` is at most n. */
#define sort_int32 RB_NAME(sort_int32)
void sort_int32(int32_t *words, size_t count);

#endif
