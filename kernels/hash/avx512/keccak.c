/* With rotations and ternary logic, even one state is faster in vectors. */
#include "hash/sha3.h"

void keccak_permute(uint64_t state[25]) {
    keccak_permute_pair(state, state);
}
