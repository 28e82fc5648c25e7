/* The NTRU KEM of NIST's third round, HPS and HRSS. */
#include "kem.h"
#include "constant_time.h"
#include "ntru/contracts.h"
#include "ntru/decaps_hash.h"

/* The secret key is f, 1/f modulo 3, 1/h modulo q, and the rejection key. */
#define SK_F 0
#define SK_F_INVERSE NTRU_TERNARY_BYTES
#define SK_H_INVERSE (2 * NTRU_TERNARY_BYTES)
#define SK_REJECTION_KEY (SK_H_INVERSE + NTRU_BIG_BYTES)

_Static_assert(SK_REJECTION_KEY + NTRU_REJECTION_KEY_BYTES == CRYPTO_SECRETKEYBYTES, "sk size");
_Static_assert(NTRU_BIG_BYTES == CRYPTO_CIPHERTEXTBYTES, "ct size");

enum purpose { FOR_KEY, FOR_MESSAGE };

/* Samples f and g, or r and m. Not inlined, so that the seed's stack is free again before the
 * products need it. */
__attribute__((noinline)) static int draw(int8_t *first, int8_t *second, enum purpose purpose) {
    uint8_t seed[NTRU_SEED_BYTES];
    if (randombytes(seed, sizeof seed))
        return -1;
#if NTRU_HRSS
    if (purpose == FOR_KEY) {
        sample_iid_plus(first, seed);
        sample_iid_plus(second, seed + NTRU_IID_BYTES);
    } else {
        sample_iid(first, seed);
        sample_iid(second, seed + NTRU_IID_BYTES);
    }
#else
    (void)purpose;
    sample_iid(first, seed);
    sample_fixed(second, seed + NTRU_IID_BYTES);
#endif
    return 0;
}

static void pack_message(uint8_t out[NTRU_MESSAGE_BYTES], const int8_t *r, const int8_t *m) {
    pack_ternary(out, r);
    pack_ternary(out + NTRU_TERNARY_BYTES, m);
}

/* G is g times a public factor. Applying the factor to products keeps one operand ternary. */
int kem_keypair(uint8_t *pk, uint8_t *sk) {
    RB_ALIGNED int8_t f[RING_PADDED], g[RING_PADDED], f_inverse[RING_PADDED];
    RB_ALIGNED int16_t v[RING_PADDED], a[RING_PADDED], b[RING_PADDED];
    if (draw(f, g, FOR_KEY))
        return -1;
    ring_invert_3(f_inverse, f);
    pack_ternary(sk + SK_F, f);
    pack_ternary(sk + SK_F_INVERSE, f_inverse);

    /* v = 1 / (G f) */
    poly_from_ternary(a, g);
    ring_mul_small(b, a, f);
    poly_scale(a, b);
    ring_invert_q(v, a);

    /* 1/h = v f f */
    ring_mul_small(a, v, f);
    ring_mul_small(b, a, f);
    poly_reduce_phi(b);
    pack_big(sk + SK_H_INVERSE, b);

    /* h = v G G */
    ring_mul_small(a, v, g);
    poly_scale(b, a);
    ring_mul_small(a, b, g);
    poly_scale(b, a);
    pack_big(pk, b);
    return randombytes(sk + SK_REJECTION_KEY, NTRU_REJECTION_KEY_BYTES);
}

int kem_encapsulate(uint8_t *ct, kem_secret *ss, const uint8_t *pk) {
    RB_ALIGNED int8_t r[RING_PADDED], m[RING_PADDED];
    RB_ALIGNED int16_t h[RING_PADDED], c[RING_PADDED];
    uint8_t message[NTRU_MESSAGE_BYTES];
    if (draw(r, m, FOR_MESSAGE))
        return -1;
    pack_message(message, r, m);
    encaps_hash(ss, message);

    unpack_big(h, pk);
    poly_balance(h);
    ring_mul_small(c, h, r);
    poly_add_lift(c, m, 1);
    pack_big(ct, c);
    return 0;
}

int kem_decapsulate(kem_secret *ss, const uint8_t *ct, const uint8_t *sk) {
    RB_ALIGNED int8_t secret[RING_PADDED], t[RING_PADDED], m[RING_PADDED];
    RB_ALIGNED int16_t c[RING_PADDED], product[RING_PADDED], h_inverse[RING_PADDED];
    uint8_t message[NTRU_MESSAGE_BYTES];

    /* m = (c f mod q) / f modulo 3 */
    unpack_big(c, ct);
    poly_balance(c);
    unpack_ternary(secret, sk + SK_F);
    ring_mul_small(product, c, secret);
    poly_to_ternary(t, product);
    unpack_ternary(secret, sk + SK_F_INVERSE);
    poly_mul_3(m, t, secret);

    /* r = (c - Lift(m)) / h */
    poly_add_lift(c, m, -1);
    unpack_big(h_inverse, sk + SK_H_INVERSE);
    ring_mul(product, c, h_inverse);
    poly_reduce_phi(product);

    uint32_t errors = poly_narrow(t, product);
    errors |= (uint32_t)ct[NTRU_BIG_BYTES - 1] >> (8 - NTRU_PADDING_BITS);
#if !NTRU_HRSS
    errors |= poly_weight_error(m);
#endif
    pack_message(message, t, m);
    decaps_hash(ss, message, sk + SK_REJECTION_KEY, ct, ct_nonzero_mask(errors));
    return 0;
}
