/* Streamlined NTRU Prime's encapsulation and decapsulation. */
#include "ntruprime/arithmetic.h"
#include "ntruprime/draw.h"
#include "ntruprime/sntrup_key.h"
#include "ntruprime/transcript.h"
#include "ntruprime/trits.h"

/* The ciphertext of a short r, less its confirmation, and r encoded. */
static void encrypt(uint8_t *ct, uint8_t *r_bytes, const int8_t *r, const uint8_t *pk) {
    RB_ALIGNED int16_t h[RING_PADDED], c[RING_PADDED];
    decode_full(h, pk);
    ring_mul_small(c, h, r);
    encode_rounded(ct, c);
    encode_small(r_bytes, r);
}

static void decrypt(int8_t *r, const uint8_t *ct, const uint8_t *sk) {
    RB_ALIGNED int16_t c[RING_PADDED], cf[RING_PADDED];
    RB_ALIGNED int8_t secret[RING_PADDED], gr[RING_PADDED];
    decode_rounded(c, ct);
    decode_small(secret, sk + SK_F);
    ring_mul_small(cf, c, secret);
    triple_mod_3(gr, cf);
    decode_small(secret, sk + SK_G_INVERSE);
    ring_mul_3(r, gr, secret);
    force_weight(r);
}

int kem_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    RB_ALIGNED int8_t r[RING_PADDED];
    uint8_t r_bytes[PRIME_SMALL_BYTES];
    if (draw_short(r))
        return -1;
    encrypt(ct, r_bytes, r, pk);
    transcript_send(ss, ct, r_bytes, pk);
    return 0;
}

int kem_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    RB_ALIGNED int8_t r[RING_PADDED];
    uint8_t expected[CRYPTO_CIPHERTEXTBYTES], r_bytes[PRIME_SMALL_BYTES];
    uint8_t r_hash[HASH_BYTES], fallback[HASH_BYTES];
    decrypt(r, ct, sk);
    encrypt(expected, r_bytes, r, sk + SK_PUBLIC_KEY);
    transcript_hash_inputs(r_hash, r_bytes, fallback, sk + SK_FALLBACK);
    hash_confirm(expected + PRIME_ROUNDED_BYTES, r_hash, sk + SK_KEY_HASH);
    hash_session_or_reject(ss, r_hash, fallback, ct, expected);
    return 0;
}
