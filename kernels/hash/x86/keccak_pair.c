#include "hash/sha3.h"
#include "hash/x86/keccak_halves.h"

void keccak_permute_pair(uint64_t *first, uint64_t *second) {
    permute_halves(first, second, NULL, 0);
}
