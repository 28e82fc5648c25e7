/* Four Keccak states side by side, at less than the cost of two scalar ones. */
#include <stdint.h>

enum { COLUMNS = 4 };

typedef uint64_t keccak_lane __attribute__((vector_size(8 * COLUMNS), may_alias));
#include "hash/keccak_rounds.h"

static __attribute__((noinline)) void permute_columns(uint64_t *state) {
    keccak_rounds((keccak_lane *)state);
}

#include "hash/sha3_columns.h"
