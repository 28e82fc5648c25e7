/* The KEM interface: each call runs its operation, and then overwrites all the stack that it used.
 * That reaches what compilers spill, and what assembly keeps in its frames, as well as arrays. */
#include "kem.h"
#include "stack_depths.h"
#include "wipe.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define HAS_RED_ZONES
#endif
#endif

/* The depths were measured under GCC 12 at -O3. Other builds get more room. */
#if !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__) || defined(HAS_RED_ZONES)
#define WITH_ROOM(depth) (2 * (depth) + 16384)
#elif __GNUC__ != 12 || defined(__OPTIMIZE_SIZE__)
#define WITH_ROOM(depth) ((depth) + (depth) / 4 + 4 * STACK_MARGIN)
#else
#define WITH_ROOM(depth) ((depth) + STACK_MARGIN)
#endif

/* For a build that goes deeper still. A user's own hashes have frames of any size. */
#ifndef RB_EXTRA_WIPED_BYTES
#ifdef RB_OWN_HASHES
#define RB_EXTRA_WIPED_BYTES 4096
#else
#define RB_EXTRA_WIPED_BYTES 0
#endif
#endif

#define WIPED_BYTES(depth)                                                                         \
    ((WITH_ROOM(depth) + RB_EXTRA_WIPED_BYTES) / WIPE_STEP * WIPE_STEP + WIPE_STEP)

/* No array covers the very top of its frame, so the operation starts this much further down. */
#define GAP_BYTES (16 * sizeof(void *))

/* Registers matter too: a signal or the dynamic linker may write them to the stack later. */
#if __has_attribute(zero_call_used_regs)
#define CLEARS_REGISTERS __attribute__((zero_call_used_regs("all")))
#else
#define CLEARS_REGISTERS
#endif

#define RUNNING(name, operation, parameters, arguments)                                            \
    __attribute__((noinline)) CLEARS_REGISTERS static int name parameters {                        \
        int(*volatile never_inlined) parameters = operation;                                       \
        uint8_t gap[GAP_BYTES];                                                                    \
        keep(gap);                                                                                 \
        const int status = never_inlined arguments;                                                \
        keep(gap);                                                                                 \
        return status;                                                                             \
    }

#define WIPING(linkage, name, operation, depth, parameters, arguments)                             \
    RUNNING(run_##operation, operation, parameters, arguments)                                     \
    __attribute__((noinline)) static void wipe_after_##operation(void) {                           \
        uintptr_t used[WIPED_BYTES(depth) / sizeof(uintptr_t)];                                    \
        wipe(used, sizeof used);                                                                   \
    }                                                                                              \
    linkage int name parameters {                                                                  \
        const int status = run_##operation arguments;                                              \
        wipe_after_##operation();                                                                  \
        return status;                                                                             \
    }

WIPING(extern, crypto_kem_keypair, kem_keypair, STACK_KEYPAIR, (uint8_t *pk, uint8_t *sk), (pk, sk))

#ifdef KEM_OPEN_HASH
/* These two wipe while they finish the shared secret's hash. Its frames lie below the array, so
 * they get a wipe of their own. */
#define STACK_CLOSE_HASH 512

WIPING(static, close_and_wipe, close_hash, STACK_CLOSE_HASH,
       (uint8_t *ss, open_hash *hash, void *memory, size_t length), (ss, hash, memory, length))

#define WIPING_IN_HASH(name, operation, depth, parameters, open_parameters, arguments)             \
    RUNNING(run_##operation, operation, open_parameters, arguments)                                \
    __attribute__((noinline)) static void wipe_after_##operation(int status, uint8_t *ss,          \
                                                                 open_hash *hash) {                \
        _Alignas(32) uintptr_t used[WIPED_BYTES(depth) / sizeof(uintptr_t)];                       \
        if (status == 0)                                                                           \
            close_and_wipe(ss, hash, used, sizeof used);                                           \
        else                                                                                       \
            wipe(used, sizeof used);                                                               \
    }                                                                                              \
    int name parameters {                                                                          \
        open_hash hash[1];                                                                         \
        const int status = run_##operation arguments;                                              \
        wipe_after_##operation(status, ss, hash);                                                  \
        wipe(hash, sizeof hash);                                                                   \
        return status;                                                                             \
    }

WIPING_IN_HASH(crypto_kem_enc, kem_encapsulate, STACK_ENCAPS,
               (uint8_t *ct, uint8_t *ss, const uint8_t *pk),
               (uint8_t *ct, open_hash *hash, const uint8_t *pk), (ct, hash, pk))

WIPING_IN_HASH(crypto_kem_dec, kem_decapsulate, STACK_DECAPS,
               (uint8_t *ss, const uint8_t *ct, const uint8_t *sk),
               (open_hash * hash, const uint8_t *ct, const uint8_t *sk), (hash, ct, sk))
#else
WIPING(extern, crypto_kem_enc, kem_encapsulate, STACK_ENCAPS,
       (uint8_t *ct, uint8_t *ss, const uint8_t *pk), (ct, ss, pk))

WIPING(extern, crypto_kem_dec, kem_decapsulate, STACK_DECAPS,
       (uint8_t *ss, const uint8_t *ct, const uint8_t *sk), (ss, ct, sk))
#endif

#ifdef CRYPTO_BATCH_KEYS
/* A batch calls what these two do, under arrays of eight bytes a coefficient. */
#define STACK_BATCH                                                                                \
    ((STACK_KEYPAIR > STACK_DECAPS ? STACK_KEYPAIR : STACK_DECAPS) + 8 * RING_PADDED)

WIPING(extern, crypto_kem_keypair_batch, kem_keypair_batch, STACK_BATCH,
       (uint8_t *pks, uint8_t *sks, void *scratch), (pks, sks, scratch))
#endif
