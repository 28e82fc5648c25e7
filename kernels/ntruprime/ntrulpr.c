/* NTRU LPRime. */
#include "hash/aes256.h"
#include "hooks.h"
#include "ntruprime/arithmetic.h"
#include "ntruprime/draw.h"
#include "ntruprime/encode.h"
#include "ntruprime/message.h"
#include "ntruprime/transcript.h"
#include <string.h>

enum {
    SEED_BYTES = 32,
    CT_TOPS = PRIME_ROUNDED_BYTES,
    CT_CONFIRM = CT_TOPS + PRIME_MESSAGE_BITS / 2,
    SK_PUBLIC_KEY = PRIME_SMALL_BYTES,
    SK_FALLBACK = SK_PUBLIC_KEY + CRYPTO_PUBLICKEYBYTES,
    SK_KEY_HASH = SK_FALLBACK + MESSAGE_BYTES,
};

_Static_assert(SEED_BYTES + PRIME_ROUNDED_BYTES == CRYPTO_PUBLICKEYBYTES, "public key size");
_Static_assert(SK_KEY_HASH + HASH_BYTES == CRYPTO_SECRETKEYBYTES, "secret key size");
_Static_assert(CT_CONFIRM + HASH_BYTES == CRYPTO_CIPHERTEXTBYTES, "ciphertext size");

#if defined(AES_PUBLIC_TABLE) && !defined(RB_OWN_HASHES)
#define EXPANDS_BY_TABLE
#endif

/* The seed is the start of a public key. */
static void expand_generator(int16_t *generator, const uint8_t *seed) {
    RB_ALIGNED uint32_t words[SAMPLE_ROOM];
#ifdef EXPANDS_BY_TABLE
    enum { BLOCKS = (SAMPLE_BYTES + AES_BLOCK_BYTES - 1) / AES_BLOCK_BYTES };
    _Static_assert(BLOCKS - AES_MAX_PUBLIC_BLOCKS <= 0, "the counter is one byte");
    aes256_public_blocks(words, BLOCKS, seed);
#else
    aes256_stream((uint8_t *)words, SAMPLE_BYTES, seed);
#endif
    sample_uniform(generator, words);
}

static void expand_short(int8_t *b, const uint8_t *message) {
    RB_ALIGNED uint32_t words[SAMPLE_ROOM];
    uint8_t seed[HASH_BYTES];
    hash_prefixed(seed, HASH_SHORT, message, MESSAGE_BYTES);
    aes256_stream((uint8_t *)words, SAMPLE_BYTES, seed);
    sample_short(b, words);
}

/* All of the ciphertext but its confirmation. */
static void encrypt(uint8_t *ct, const uint8_t *message, const uint8_t *pk) {
    RB_ALIGNED int16_t generator[RING_PADDED], theirs[RING_PADDED];
    RB_ALIGNED int16_t ours[RING_PADDED], shared[RING_PADDED];
    RB_ALIGNED int8_t b[RING_PADDED];
    expand_short(b, message);
    expand_generator(generator, pk);
    decode_rounded(theirs, pk + SEED_BYTES);
    ring_mul_small_pair(ours, generator, shared, theirs, b);
    encode_rounded(ct, ours);
    hide_message(ct + CT_TOPS, shared, message);
}

/* Not inlined, so that its stack is free again for the encryption. */
__attribute__((noinline)) static void decrypt(uint8_t *message, const uint8_t *ct,
                                              const uint8_t *sk) {
    RB_ALIGNED int16_t theirs[RING_PADDED], shared[RING_PADDED];
    RB_ALIGNED int8_t a[RING_PADDED];
    decode_rounded(theirs, ct);
    decode_small(a, sk);
    ring_mul_small(shared, theirs, a);
    recover_message(message, shared, ct + CT_TOPS);
}

int kem_keypair(uint8_t *pk, uint8_t *sk) {
    RB_ALIGNED int16_t generator[RING_PADDED], ours[RING_PADDED];
    RB_ALIGNED int8_t a[RING_PADDED];
    if (randombytes(pk, SEED_BYTES) || draw_short(a) ||
        randombytes(sk + SK_FALLBACK, MESSAGE_BYTES))
        return -1;
#ifdef EXPANDS_BY_TABLE
    declassify(pk, SEED_BYTES);
#endif
    expand_generator(generator, pk);
    ring_mul_small(ours, generator, a);
    encode_rounded(pk + SEED_BYTES, ours);
    encode_small(sk, a);
    memcpy(sk + SK_PUBLIC_KEY, pk, CRYPTO_PUBLICKEYBYTES);
    hash_prefixed(sk + SK_KEY_HASH, HASH_KEY, pk, CRYPTO_PUBLICKEYBYTES);
    return 0;
}

int kem_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t message[MESSAGE_BYTES];
    if (randombytes(message, sizeof message))
        return -1;
    encrypt(ct, message, pk);
    transcript_send(ss, ct, message, pk);
    return 0;
}

int kem_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t message[MESSAGE_BYTES], expected[CRYPTO_CIPHERTEXTBYTES];
    decrypt(message, ct, sk);
    encrypt(expected, message, sk + SK_PUBLIC_KEY);
    hash_confirm(expected + CT_CONFIRM, message, sk + SK_KEY_HASH);
    hash_session_or_reject(ss, message, sk + SK_FALLBACK, ct, expected);
    return 0;
}
