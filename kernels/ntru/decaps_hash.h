#ifndef RB_NTRU_DECAPS_HASH_H
#define RB_NTRU_DECAPS_HASH_H

#include "namespace.h"
#include "ntru/sizes.h"
#include <stdint.h>

/* SHA3-256 of `message` where the mask `invalid` is clear, and of `key` then `ct` where it is set.
 */
#define decaps_hash RB_NAME(decaps_hash)
void decaps_hash(uint8_t ss[CRYPTO_BYTES], const uint8_t message[NTRU_MESSAGE_BYTES],
                 const uint8_t key[NTRU_REJECTION_KEY_BYTES], const uint8_t ct[NTRU_BIG_BYTES],
                 uint32_t invalid);

#endif
