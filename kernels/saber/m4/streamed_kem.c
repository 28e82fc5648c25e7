/* saber/kem.c for little stack: each polynomial of the matrix is multiplied as soon as SHAKE128
 * gives it. Helpers with arrays are not inline, so that they share their stack with the others. */
#include "bytes.h"
#include "constant_time.h"
#include "hash/m4/keccak.h"
#include "kem.h"
#include "saber/contracts.h"
#include "saber/m4/streamed.h"
#include <string.h>

#define OWN_FRAME static __attribute__((noinline))
#define FOR_EACH_POLYNOMIAL(i) _Pragma("GCC unroll 1") for (int i = 0; i < SABER_RANK; i++)

enum { SEED = SABER_SEED_BYTES, LANE = 8 };

/* Where the fields of a secret key begin; the secret vector comes first. */
enum {
    SK_PUBLIC_KEY = SABER_VECTOR_Q_BYTES,
    SK_PUBLIC_KEY_HASH = SK_PUBLIC_KEY + CRYPTO_PUBLICKEYBYTES,
    SK_REJECTION_KEY = SK_PUBLIC_KEY_HASH + SEED,
};

OWN_FRAME void pack_secret(uint8_t *packed, const int8_t *s) {
    RB_ALIGNED int16_t wide[RING_N];
    for (int i = 0; i < RING_N; i++)
        wide[i] = s[i];
    saber_pack_q(packed, wide);
}

/* The next polynomial of a secret vector. Key generation also needs it `packed`. */
OWN_FRAME void sample_secret(spectrum *secret, uint8_t *packed, shake128_stream *coins) {
    RB_ALIGNED int8_t s[RING_N];
    uint8_t *const bytes = (uint8_t *)secret;
    shake128_read(bytes, SABER_POLY_COIN_BYTES / LANE, coins);
    saber_sample(s, bytes);
    saber_transform(secret, s);
    if (packed)
        pack_secret(packed, s);
}

OWN_FRAME void unpack_secret(spectrum *secret, const uint8_t *packed) {
    RB_ALIGNED int16_t wide[RING_N];
    RB_ALIGNED int8_t s[RING_N];
    saber_unpack_q(wide, packed);
    for (int i = 0; i < RING_N; i++)
        s[i] = (int8_t)wide[i];
    saber_transform(secret, s);
}

OWN_FRAME void pack_rounded(uint8_t *out, spectrum *sum) {
    RB_ALIGNED int16_t product[RING_N];
    saber_finish(product, sum);
    saber_pack_rounded(out, product);
}

OWN_FRAME void hide_message(uint8_t *out, spectrum *sum, const uint8_t *message) {
    RB_ALIGNED int16_t v[RING_N];
    saber_finish(v, sum);
    saber_hide_message(out, v, message);
}

static uint32_t difference(const uint8_t *a, const uint8_t *b, size_t length) {
    uint32_t bits = 0;
    for (size_t i = 0; i < length; i += sizeof bits)
        bits |= load_le32(a + i) ^ load_le32(b + i);
    return bits;
}

/* Writes the ciphertext to `ct`. Without one, it returns 0 only if that would equal `received`. */
OWN_FRAME uint32_t encrypt(uint8_t *ct, const uint8_t *received, const uint8_t *pk,
                           const uint8_t *message, const uint8_t *seed) {
    spectrum secret[SABER_RANK], sum;
    shake128_stream stream;
    _Alignas(uint32_t) uint8_t piece[SABER_POLY_Q_BYTES];
    uint32_t differs = 0;

    shake128_start(&stream, seed, SEED);
    FOR_EACH_POLYNOMIAL(j) sample_secret(&secret[j], NULL, &stream);

    shake128_start(&stream, pk + SABER_VECTOR_P_BYTES, SEED);
    FOR_EACH_POLYNOMIAL(i) {
        FOR_EACH_POLYNOMIAL(j) {
            shake128_read(piece, SABER_POLY_Q_BYTES / LANE, &stream);
            (j ? saber_next_term_q : saber_first_term_q)(&sum, piece, &secret[j]);
        }
        pack_rounded(ct ? ct + i * SABER_POLY_P_BYTES : piece, &sum);
        if (!ct)
            differs |= difference(piece, received + i * SABER_POLY_P_BYTES, SABER_POLY_P_BYTES);
    }

    FOR_EACH_POLYNOMIAL(j) {
        (j ? saber_next_term_p : saber_first_term_p)(&sum, pk + j * SABER_POLY_P_BYTES, &secret[j]);
    }
    hide_message(ct ? ct + SABER_VECTOR_P_BYTES : piece, &sum, message);
    if (!ct)
        differs |= difference(piece, received + SABER_VECTOR_P_BYTES, RING_N / 8 * SABER_LOG_T);
    return differs;
}

OWN_FRAME void decrypt(uint8_t *message, const uint8_t *ct, const uint8_t *sk) {
    spectrum secret, sum;
    RB_ALIGNED int16_t v[RING_N];
    FOR_EACH_POLYNOMIAL(j) {
        unpack_secret(&secret, sk + j * SABER_POLY_Q_BYTES);
        (j ? saber_next_term_p : saber_first_term_p)(&sum, ct + j * SABER_POLY_P_BYTES, &secret);
    }
    saber_finish(v, &sum);
    saber_reveal_message(message, v, ct + SABER_VECTOR_P_BYTES);
}

/* The matrix is transposed here, so a row of the stream meets one polynomial of the secret and all
 * the sums. Its polynomials are public, and wait where the public key will be. */
OWN_FRAME void generate_vectors(uint8_t *pk, uint8_t *sk, const uint8_t *secret_seed) {
    spectrum secret, sums[SABER_RANK];
    shake128_stream coins, matrix;
    shake128_start(&coins, secret_seed, SEED);
    shake128_start(&matrix, pk + SABER_VECTOR_P_BYTES, SEED);
    FOR_EACH_POLYNOMIAL(j) {
        sample_secret(&secret, sk + j * SABER_POLY_Q_BYTES, &coins);
        FOR_EACH_POLYNOMIAL(i) {
            shake128_read(pk, SABER_POLY_Q_BYTES / LANE, &matrix);
            (j ? saber_next_term_q : saber_first_term_q)(&sums[i], pk, &secret);
        }
    }
    FOR_EACH_POLYNOMIAL(i) pack_rounded(pk + i * SABER_POLY_P_BYTES, &sums[i]);
}

_Static_assert(SABER_POLY_Q_BYTES <= SABER_VECTOR_P_BYTES, "a polynomial would reach the seed");

int kem_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t matrix_random[SEED], secret_seed[SEED];
    if (randombytes(matrix_random, SEED) || randombytes(secret_seed, SEED) ||
        randombytes(sk + SK_REJECTION_KEY, SEED))
        return -1;

    shake128(pk + SABER_VECTOR_P_BYTES, SEED, matrix_random, SEED);
    generate_vectors(pk, sk, secret_seed);
    memcpy(sk + SK_PUBLIC_KEY, pk, CRYPTO_PUBLICKEYBYTES);
    sha3_256(sk + SK_PUBLIC_KEY_HASH, pk, CRYPTO_PUBLICKEYBYTES);
    return 0;
}

/* The ciphertext's hash takes the place of the seed. */
static void derive_key(uint8_t *ss, uint8_t *key_and_seed, const uint8_t *ct) {
    sha3_256(key_and_seed + SEED, ct, CRYPTO_CIPHERTEXTBYTES);
    sha3_256(ss, key_and_seed, 2 * SEED);
}

/* Each array of 2 * SEED bytes is named after its halves. */
int kem_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t random[SEED], message_and_hash[2 * SEED], key_and_seed[2 * SEED];
    if (randombytes(random, SEED))
        return -1;

    sha3_256(message_and_hash, random, SEED);
    sha3_256(message_and_hash + SEED, pk, CRYPTO_PUBLICKEYBYTES);
    sha3_512(key_and_seed, message_and_hash, 2 * SEED);
    encrypt(ct, NULL, pk, message_and_hash, key_and_seed + SEED);
    derive_key(ss, key_and_seed, ct);
    return 0;
}

int kem_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t message_and_hash[2 * SEED], key_and_seed[2 * SEED];
    decrypt(message_and_hash, ct, sk);
    memcpy(message_and_hash + SEED, sk + SK_PUBLIC_KEY_HASH, SEED);
    sha3_512(key_and_seed, message_and_hash, 2 * SEED);

    const uint32_t differs =
        encrypt(NULL, ct, sk + SK_PUBLIC_KEY, message_and_hash, key_and_seed + SEED);
    ct_copy_if(key_and_seed, sk + SK_REJECTION_KEY, SEED, ct_nonzero_mask(differs));
    derive_key(ss, key_and_seed, ct);
    return 0;
}
