#include "hash/sha3.h"

typedef uint64_t keccak_lane;
#include "hash/keccak_rounds.h"

void keccak_permute(uint64_t state[25]) {
    keccak_rounds(state);
}
