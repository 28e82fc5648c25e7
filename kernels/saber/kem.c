/* Saber, round 3, with SHA-3 and binomial secrets. */
#include "kem.h"
#include "constant_time.h"
#include "hash/sha3_jobs.h"
#include "saber/contracts.h"
#include <string.h>

enum { SEED = SABER_SEED_BYTES };

/* Where the fields of a secret key begin; the secret vector comes first. */
enum {
    SK_PUBLIC_KEY = SABER_VECTOR_Q_BYTES,
    SK_PUBLIC_KEY_HASH = SK_PUBLIC_KEY + CRYPTO_PUBLICKEYBYTES,
    SK_REJECTION_KEY = SK_PUBLIC_KEY_HASH + SEED,
};

/* What the hashes expand for one matrix product. */
typedef struct {
    uint8_t matrix[SABER_MATRIX_BYTES];
    uint8_t coins[SABER_COIN_BYTES];
} expansion;

#define EXPAND_MATRIX(to, pk)                                                                      \
    SHA3_JOB(SHAKE128, (to).matrix, SABER_MATRIX_BYTES, (pk) + SABER_VECTOR_P_BYTES, SEED)

/* The matrix is awaited row by row, so that a digest can advance beside the rest of it. */
typedef struct {
    sha3_job matrix, digest;
} long_hashes;

static inline void derive_coins(uint8_t *coins, uint8_t *key_and_seed,
                                const uint8_t *message_and_hash, sha3_job *beside) {
    sha3_now(SHA3_512, key_and_seed, 2 * SEED, message_and_hash, 2 * SEED, beside);
    sha3_now(SHAKE128, coins, SABER_COIN_BYTES, key_and_seed + SEED, SEED, beside);
}

static void sample_secret(int8_t *s, const uint8_t *coins) {
    for (int j = 0; j < SABER_RANK; j++)
        saber_sample(s + j * RING_N, coins + j * SABER_POLY_COIN_BYTES);
}

/* Rounds and packs A s or its transposed form: entry (i, j) is the matrix's polynomial number
 * i * row_step + j * column_step. A digest whose input is unwritten is that of `out`. */
static void multiply_matrix(uint8_t *out, const uint8_t *matrix, const saber_prepared *secret,
                            int row_step, int column_step, long_hashes *hashes) {
    RB_ALIGNED int16_t row[SABER_VECTOR_N], product[RING_N];
    for (int i = 0; i < SABER_RANK; i++) {
        const size_t later_rows = (size_t)(SABER_RANK - 1 - i);
        sha3_await(&hashes->matrix, later_rows * (size_t)row_step * SABER_POLY_Q_BYTES,
                   &hashes->digest);
        for (int j = 0; j < SABER_RANK; j++)
            saber_unpack_q(row + j * RING_N,
                           matrix + (i * row_step + j * column_step) * SABER_POLY_Q_BYTES);
        saber_dot(product, row, secret);
        saber_pack_rounded(out + i * SABER_POLY_P_BYTES, product);
        sha3_supply(&hashes->digest, SABER_POLY_P_BYTES);
    }
}

static void multiply_packed_vector(int16_t *v, const uint8_t *in, const saber_prepared *secret) {
    RB_ALIGNED int16_t b[SABER_VECTOR_N];
    for (int j = 0; j < SABER_RANK; j++)
        saber_unpack_p(b + j * RING_N, in + j * SABER_POLY_P_BYTES);
    saber_dot(v, b, secret);
}

static void encrypt(uint8_t *ct, const uint8_t *pk, const uint8_t *message,
                    const expansion *expanded, long_hashes *hashes) {
    RB_ALIGNED int8_t s[SABER_VECTOR_N];
    RB_ALIGNED saber_prepared secret;
    RB_ALIGNED int16_t v[RING_N];
    sample_secret(s, expanded->coins);
    saber_prepare(&secret, s);
    multiply_matrix(ct, expanded->matrix, &secret, SABER_RANK, 1, hashes);
    multiply_packed_vector(v, pk, &secret);
    saber_hide_message(ct + SABER_VECTOR_P_BYTES, v, message);
}

/* Not inline, so that its stack is free again for the encryption that follows. */
static __attribute__((noinline)) void decrypt(uint8_t *message, const uint8_t *ct,
                                              const uint8_t *sk) {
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

int kem_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t matrix_random[SEED], secret_seed[SEED];
    if (randombytes(matrix_random, SEED) || randombytes(secret_seed, SEED) ||
        randombytes(sk + SK_REJECTION_KEY, SEED))
        return -1;

    expansion expanded;
    long_hashes hashes = {EXPAND_MATRIX(expanded, pk), SHA3_JOB(SHA3_256, sk + SK_PUBLIC_KEY_HASH,
                                                                SEED, pk, CRYPTO_PUBLICKEYBYTES)};
    sha3_withhold(&hashes.digest);
    sha3_job coins = SHA3_JOB(SHAKE128, expanded.coins, SABER_COIN_BYTES, secret_seed, SEED);
    sha3_now(SHAKE128, pk + SABER_VECTOR_P_BYTES, SEED, matrix_random, SEED, &coins);
    sha3_begin(&hashes.matrix);
    sha3_finish(&coins, &hashes.matrix);

    RB_ALIGNED int8_t s[SABER_VECTOR_N];
    RB_ALIGNED saber_prepared secret;
    sample_secret(s, expanded.coins);
    saber_prepare(&secret, s);
    multiply_matrix(pk, expanded.matrix, &secret, 1, SABER_RANK, &hashes);

    pack_secret(sk, s);
    memcpy(sk + SK_PUBLIC_KEY, pk, CRYPTO_PUBLICKEYBYTES);
    sha3_finish(&hashes.digest, NULL);
    return 0;
}

/* Each array of 2 * SEED bytes is named after its halves. */
int kem_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t random[SEED], message_and_hash[2 * SEED], key_and_seed[2 * SEED],
        key_and_hash[2 * SEED];
    if (randombytes(random, SEED))
        return -1;

    expansion expanded;
    long_hashes hashes = {EXPAND_MATRIX(expanded, pk), SHA3_JOB(SHA3_256, key_and_hash + SEED, SEED,
                                                                ct, CRYPTO_CIPHERTEXTBYTES)};
    sha3_withhold(&hashes.digest);
    sha3_begin(&hashes.matrix);
    sha3_now(SHA3_256, message_and_hash, SEED, random, SEED, &hashes.matrix);
    sha3_now(SHA3_256, message_and_hash + SEED, SEED, pk, CRYPTO_PUBLICKEYBYTES, &hashes.matrix);
    derive_coins(expanded.coins, key_and_seed, message_and_hash, &hashes.matrix);
    encrypt(ct, pk, message_and_hash, &expanded, &hashes);

    memcpy(key_and_hash, key_and_seed, SEED);
    sha3_finish(&hashes.digest, NULL);
    sha3_256(ss, key_and_hash, 2 * SEED);
    return 0;
}

int kem_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t message_and_hash[2 * SEED], key_and_seed[2 * SEED], key_and_hash[2 * SEED];
    const uint8_t *pk = sk + SK_PUBLIC_KEY;
    decrypt(message_and_hash, ct, sk);
    memcpy(message_and_hash + SEED, sk + SK_PUBLIC_KEY_HASH, SEED);

    expansion expanded;
    long_hashes hashes = {EXPAND_MATRIX(expanded, pk), SHA3_JOB(SHA3_256, key_and_hash + SEED, SEED,
                                                                ct, CRYPTO_CIPHERTEXTBYTES)};
    sha3_begin(&hashes.matrix);
    derive_coins(expanded.coins, key_and_seed, message_and_hash, &hashes.matrix);
    uint8_t expected[CRYPTO_CIPHERTEXTBYTES];
    encrypt(expected, pk, message_and_hash, &expanded, &hashes);
    sha3_finish(&hashes.digest, NULL);

    memcpy(key_and_hash, key_and_seed, SEED);
    ct_copy_if(key_and_hash, sk + SK_REJECTION_KEY, SEED,
               ct_differ_mask(ct, expected, sizeof expected));
    sha3_256(ss, key_and_hash, 2 * SEED);
    return 0;
}
