/* The state stays in registers, which leaves the stores idle. */
#ifndef RB_KECCAK_WIPING_H
#define RB_KECCAK_WIPING_H

#include "hash/x86/keccak_halves.h"

enum { WIPED_IN_ROUND = 16, KECCAK_WIPED_BYTES = KECCAK_ROUNDS * WIPED_IN_ROUND * VECTOR_BYTES };

/* Meanwhile it zeroes KECCAK_WIPED_BYTES of `memory`, which is aligned to a vector. */
static __attribute__((noinline)) void keccak_permute_wiping(uint64_t *state, void *memory) {
    permute_halves(state, state, memory, WIPED_IN_ROUND);
}

#endif
