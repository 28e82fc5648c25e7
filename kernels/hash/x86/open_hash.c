#include "hash/x86/open_hash.h"
#include "keccak_wiping.h"
#include "wipe.h"

_Static_assert(KECCAK_WIPED_BYTES % WIPE_STEP == 0, "what is left is whole steps");

int close_hash(uint8_t digest[32], open_hash *hash, void *memory, size_t length) {
    size_t left = length;
    for (int block = 0; block < hash->count; block++) {
        for (int i = 0; i < RATE_LANES; i++)
            hash->state[i] ^= hash->blocks[block][i];
        if (left > 0 && length >= KECCAK_WIPED_BYTES) {
            left = left > KECCAK_WIPED_BYTES ? left - KECCAK_WIPED_BYTES : 0;
            keccak_permute_wiping(hash->state, (char *)memory + left);
        } else
            keccak_permute(hash->state);
    }
    if (left > 0)
        wipe(memory, left);
    memcpy(digest, hash->state, 32);
    return 0;
}
