/* What a family defines. api.c calls these, and then wipes the stack that they used. */
#ifndef RB_KEM_H
#define RB_KEM_H

#include "api.h"

#if defined(KEM_OPEN_HASH) && defined(RB_OWN_HASHES)
#undef KEM_OPEN_HASH
#endif

/* The shared secret's bytes, or else the hash that api.c finishes into them. */
#ifdef KEM_OPEN_HASH
#include "hash/x86/open_hash.h"
typedef open_hash kem_secret;
#else
typedef uint8_t kem_secret;
#endif

#define kem_keypair RB_NAME(kem_keypair)
int kem_keypair(uint8_t *pk, uint8_t *sk);

#define kem_encapsulate RB_NAME(kem_encapsulate)
int kem_encapsulate(uint8_t *ct, kem_secret *ss, const uint8_t *pk);

#define kem_decapsulate RB_NAME(kem_decapsulate)
int kem_decapsulate(kem_secret *ss, const uint8_t *ct, const uint8_t *sk);

#ifdef CRYPTO_BATCH_KEYS
/* It wipes its scratch space itself. */
#define kem_keypair_batch RB_NAME(kem_keypair_batch)
int kem_keypair_batch(uint8_t *pks, uint8_t *sks, void *scratch);
#endif

#endif
