/* Both outcomes are hashed, since a whole hash function cannot be steered by a mask. */
#include "ntru/decaps_hash.h"
#include "constant_time.h"
#include "hash/sha3.h"
#include <string.h>

void decaps_hash(uint8_t *ss, const uint8_t message[NTRU_MESSAGE_BYTES],
                 const uint8_t key[NTRU_REJECTION_KEY_BYTES], const uint8_t ct[NTRU_BIG_BYTES],
                 uint32_t invalid) {
    uint8_t joined[NTRU_REJECTION_KEY_BYTES + NTRU_BIG_BYTES], rejected[CRYPTO_BYTES];
    memcpy(joined, key, NTRU_REJECTION_KEY_BYTES);
    memcpy(joined + NTRU_REJECTION_KEY_BYTES, ct, NTRU_BIG_BYTES);
    sha3_256(rejected, joined, sizeof joined);
    sha3_256(ss, message, NTRU_MESSAGE_BYTES);
    ct_copy_if(ss, rejected, CRYPTO_BYTES, invalid);
}
