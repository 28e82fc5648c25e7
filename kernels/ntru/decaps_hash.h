#ifndef RB_NTRU_DECAPS_HASH_H
#define RB_NTRU_DECAPS_HASH_H

#include "hash/sha3.h"
#include "kem.h"
#include "ntru/sizes.h"
#include <stdint.h>

#ifdef KEM_OPEN_HASH
#define encaps_hash RB_NAME(encaps_hash)
void encaps_hash(kem_secret *ss, const uint8_t message[NTRU_MESSAGE_BYTES]);
#else
#define encaps_hash(ss, message) sha3_256(ss, message, NTRU_MESSAGE_BYTES)
#endif

/* SHA3-256 of `message` where the mask `invalid` is clear, and of `key` then `ct` where it is set.
 */
#define decaps_hash RB_NAME(decaps_hash)
void decaps_hash(kem_secret *ss, const uint8_t message[NTRU_MESSAGE_BYTES],
                 const uint8_t key[NTRU_REJECTION_KEY_BYTES], const uint8_t ct[NTRU_BIG_BYTES],
                 uint32_t invalid);

#endif
