/* Saber, round 3, with SHA-3 and binomial secrets. */
#include "api.h"
#include "constant_time.h"
#include "hash/sha3.h"
#include "saber/codec.h"
#include "saber/products.h"
#include <string.h>

enum { SEED = SABER_SEED_BYTES };

/* Where the fields of a secret key begin; the secret vector comes first. */
enum {
    SK_PUBLIC_KEY = SABER_VECTOR_Q_BYTES,
    SK_PUBLIC_KEY_HASH = SK_PUBLIC_KEY + CRYPTO_PUBLICKEYBYTES,
    SK_REJECTION_KEY = SK_PUBLIC_KEY_HASH + SEED,
};

static void sample_secret(int8_t *s, const uint8_t seed[SEED]) {
    uint8_t coins[SABER_COIN_BYTES];
    shake128(coins, sizeof coins, seed, SEED);
    for (int j = 0; j < SABER_RANK; j++)
        saber_sample(s + j * RING_N, coins + j * SABER_POLY_COIN_BYTES);
}

/* Rounds and packs A s or its transposed form: entry (i, j) is the matrix's polynomial number
 * i * row_step + j * column_step. */
static void multiply_matrix(uint8_t *out, const uint8_t seed[SEED], const saber_prepared *secret,
                            int row_step, int column_step) {
    uint8_t matrix[SABER_MATRIX_BYTES];
    RB_ALIGNED int16_t row[SABER_VECTOR_N], product[RING_N];
    shake128(matrix, sizeof matrix, seed, SEED);
    for (int i = 0; i < SABER_RANK; i++) {
        for (int j = 0; j < SABER_RANK; j++)
            saber_unpack_q(row + j * RING_N,
                           matrix + (i * row_step + j * column_step) * SABER_POLY_Q_BYTES);
        saber_dot(product, row, secret);
        saber_pack_rounded(out + i * SABER_POLY_P_BYTES, product);
    }
}

static void multiply_packed_vector(int16_t *v, const uint8_t *in, const saber_prepared *secret) {
    RB_ALIGNED int16_t b[SABER_VECTOR_N];
    for (int j = 0; j < SABER_RANK; j++)
        saber_unpack_p(b + j * RING_N, in + j * SABER_POLY_P_BYTES);
    saber_dot(v, b, secret);
}

static void encrypt(uint8_t *ct, const uint8_t *pk, const uint8_t *message, const uint8_t *seed) {
    RB_ALIGNED int8_t s[SABER_VECTOR_N];
    RB_ALIGNED saber_prepared secret;
    RB_ALIGNED int16_t v[RING_N];
    sample_secret(s, seed);
    saber_prepare(&secret, s);
    multiply_matrix(ct, pk + SABER_VECTOR_P_BYTES, &secret, SABER_RANK, 1);
    multiply_packed_vector(v, pk, &secret);
    saber_hide_message(ct + SABER_VECTOR_P_BYTES, v, message);
}

static void decrypt(uint8_t *message, const uint8_t *ct, const uint8_t *sk) {
    RB_ALIGNED int8_t s[SABER_VECTOR_N];
    RB_ALIGNED saber_prepared secret;
    RB_ALIGNED int16_t v[RING_N];
    for (int j = 0; j < SABER_RANK; j++) {
        saber_unpack_q(v, sk + j * SABER_POLY_Q_BYTES);
        for (int i = 0; i < RING_N; i++)
            s[j * RING_N + i] = (int8_t)v[i];
    }
    saber_prepare(&secret, s);
    multiply_packed_vector(v, ct, &secret);
    saber_reveal_message(message, v, ct + SABER_VECTOR_P_BYTES);
}

static void pack_secret(uint8_t *sk, const int8_t *s) {
    RB_ALIGNED int16_t wide[RING_N];
    for (int j = 0; j < SABER_RANK; j++) {
        for (int i = 0; i < RING_N; i++)
            wide[i] = s[j * RING_N + i];
        saber_pack_q(sk + j * SABER_POLY_Q_BYTES, wide);
    }
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t matrix_random[SEED], secret_seed[SEED];
    if (randombytes(matrix_random, SEED) || randombytes(secret_seed, SEED) ||
        randombytes(sk + SK_REJECTION_KEY, SEED))
        return -1;

    RB_ALIGNED int8_t s[SABER_VECTOR_N];
    RB_ALIGNED saber_prepared secret;
    uint8_t *matrix_seed = pk + SABER_VECTOR_P_BYTES;
    shake128(matrix_seed, SEED, matrix_random, SEED);
    sample_secret(s, secret_seed);
    saber_prepare(&secret, s);
    multiply_matrix(pk, matrix_seed, &secret, 1, SABER_RANK);

    pack_secret(sk, s);
    memcpy(sk + SK_PUBLIC_KEY, pk, CRYPTO_PUBLICKEYBYTES);
    sha3_256(sk + SK_PUBLIC_KEY_HASH, pk, CRYPTO_PUBLICKEYBYTES);
    return 0;
}

/* The first half of `key` is K; the second is overwritten. */
static void derive_shared_secret(uint8_t *ss, uint8_t key[2 * SEED], const uint8_t *ct) {
    sha3_256(key + SEED, ct, CRYPTO_CIPHERTEXTBYTES);
    sha3_256(ss, key, 2 * SEED);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t random[SEED], message_and_hash[2 * SEED], key_and_seed[2 * SEED];
    if (randombytes(random, SEED))
        return -1;
    sha3_256(message_and_hash, random, SEED);
    sha3_256(message_and_hash + SEED, pk, CRYPTO_PUBLICKEYBYTES);
    sha3_512(key_and_seed, message_and_hash, 2 * SEED);
    encrypt(ct, pk, message_and_hash, key_and_seed + SEED);
    derive_shared_secret(ss, key_and_seed, ct);
    return 0;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t message_and_hash[2 * SEED], key_and_seed[2 * SEED], expected[CRYPTO_CIPHERTEXTBYTES];
    decrypt(message_and_hash, ct, sk);
    memcpy(message_and_hash + SEED, sk + SK_PUBLIC_KEY_HASH, SEED);
    sha3_512(key_and_seed, message_and_hash, 2 * SEED);
    encrypt(expected, sk + SK_PUBLIC_KEY, message_and_hash, key_and_seed + SEED);
    ct_copy_if(key_and_seed, sk + SK_REJECTION_KEY, SEED,
               ct_differ_mask(ct, expected, sizeof expected));
    derive_shared_secret(ss, key_and_seed, ct);
    return 0;
}
