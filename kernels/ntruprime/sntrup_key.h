/* Where the parts of a Streamlined NTRU Prime secret key lie. */
#ifndef RB_SNTRUP_KEY_H
#define RB_SNTRUP_KEY_H

#include "ntruprime/encode.h"
#include "ntruprime/hashes.h"

enum {
    SK_F = 0,
    SK_G_INVERSE = SK_F + PRIME_SMALL_BYTES,
    SK_PUBLIC_KEY = SK_G_INVERSE + PRIME_SMALL_BYTES,
    SK_FALLBACK = SK_PUBLIC_KEY + PRIME_FULL_BYTES,
    SK_KEY_HASH = SK_FALLBACK + PRIME_SMALL_BYTES,
};

_Static_assert(SK_KEY_HASH + HASH_BYTES == CRYPTO_SECRETKEYBYTES, "secret key size");
_Static_assert(PRIME_FULL_BYTES == CRYPTO_PUBLICKEYBYTES, "public key size");
_Static_assert(PRIME_ROUNDED_BYTES + HASH_BYTES == CRYPTO_CIPHERTEXTBYTES, "ciphertext size");

#endif
