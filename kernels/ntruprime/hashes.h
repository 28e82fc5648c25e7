/* The prefixed hashes that both KEMs use. */
#ifndef RB_PRIME_HASHES_H
#define RB_PRIME_HASHES_H

#include "namespace.h"
#include <stddef.h>
#include <stdint.h>

#define HASH_BYTES 32

enum hash_prefix { HASH_REJECTED, HASH_SESSION, HASH_CONFIRM, HASH_INPUT, HASH_KEY, HASH_SHORT };

/* The first half of SHA-512(prefix, data), for data no longer than a public key. */
#define hash_prefixed RB_NAME(hash_prefixed)
void hash_prefixed(uint8_t out[HASH_BYTES], enum hash_prefix prefix, const uint8_t *data,
                   size_t length);

/* What ends a ciphertext. */
#define hash_confirm RB_NAME(hash_confirm)
void hash_confirm(uint8_t out[HASH_BYTES], const uint8_t input[HASH_BYTES],
                  const uint8_t key_hash[HASH_BYTES]);

/* The shared secret of an encapsulation. */
#define hash_session RB_NAME(hash_session)
void hash_session(uint8_t *ss, const uint8_t input[HASH_BYTES], const uint8_t *ct);

/* The same if `ct` equals `expected`; otherwise a secret that derives from `fallback`. */
#define hash_session_or_reject RB_NAME(hash_session_or_reject)
void hash_session_or_reject(uint8_t *ss, const uint8_t input[HASH_BYTES],
                            const uint8_t fallback[HASH_BYTES], const uint8_t *ct,
                            const uint8_t *expected);

#endif
