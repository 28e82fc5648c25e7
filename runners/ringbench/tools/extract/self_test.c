/* Checks the library as your compiler built it. The exit status is 0, or the number of the first
 * check that failed. Without RB_SELF_TEST this file is empty, so a build may take every file. */
#ifdef RB_SELF_TEST
#include "self_test.h"
#include "api.h"
#include <string.h>

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], ct[CRYPTO_CIPHERTEXTBYTES];
static uint8_t sent[CRYPTO_BYTES], received[CRYPTO_BYTES];

/* NIST's known-answer generator, over an AES of its own that is fit for a test only. */

static uint8_t sbox[256], drbg_key[32], drbg_counter[16];

static uint8_t doubled(uint8_t x) {
    return (uint8_t)(x << 1 ^ (x >> 7) * 0x1b);
}

static void make_sbox(void) {
    uint8_t powers[256] = {1};
    for (int i = 1; i < 256; i++)
        powers[i] = powers[i - 1] ^ doubled(powers[i - 1]);
    sbox[0] = 0x63;
    for (int i = 0; i < 255; i++) {
        const unsigned x = powers[255 - i], spread = x ^ x << 1 ^ x << 2 ^ x << 3 ^ x << 4;
        sbox[powers[i]] = (uint8_t)(spread ^ spread >> 8 ^ 0x63);
    }
}

static void next_block(uint8_t out[16]) {
    uint8_t keys[240], shifted[16];
    for (int i = 15; i >= 0 && ++drbg_counter[i] == 0; i--)
        ;
    memcpy(keys, drbg_key, 32);
    for (int i = 32; i < 240; i++) {
        const int word = i / 4 % 8;
        const uint8_t last = keys[word ? i - 4 : (i & ~3) - 4 + (i + 1) % 4];
        keys[i] = keys[i - 32] ^ (word % 4 ? last : sbox[last]) ^ (i % 32 ? 0 : 1 << (i / 32 - 1));
    }
    for (int i = 0; i < 16; i++)
        out[i] = drbg_counter[i] ^ keys[i];
    for (int round = 1; round <= 14; round++) {
        for (int i = 0; i < 16; i++)
            shifted[i] = sbox[out[5 * i % 16]];
        for (int i = 0; i < 16; i++) {
            const uint8_t *column = shifted + (i & 12), next = column[(i + 1) % 4];
            const uint8_t mixed =
                doubled(shifted[i] ^ next) ^ next ^ column[(i + 2) % 4] ^ column[(i + 3) % 4];
            out[i] = (round < 14 ? mixed : shifted[i]) ^ keys[16 * round + i];
        }
    }
}

static void update_generator(const uint8_t *seed) {
    uint8_t state[48];
    for (int i = 0; i < 48; i += 16)
        next_block(state + i);
    for (int i = 0; seed && i < 48; i++)
        state[i] ^= seed[i];
    memcpy(drbg_key, state, 32);
    memcpy(drbg_counter, state + 32, 16);
}

static void seed_generator(const uint8_t seed[48]) {
    memset(drbg_key, 0, sizeof drbg_key);
    memset(drbg_counter, 0, sizeof drbg_counter);
    update_generator(seed);
}

static int generator_fails;

int randombytes(uint8_t *out, size_t length) {
    uint8_t block[16];
    for (size_t done = 0; done < length; done += 16) {
        next_block(block);
        memcpy(out + done, block, length - done < 16 ? length - done : 16);
    }
    update_generator(NULL);
    return generator_fails;
}

/* SHA-256 of the known-answer record, a byte at a time. */

static uint32_t digest[8], schedule[64], hashed;

static uint32_t turned(uint32_t x, int bits) {
    return x >> bits | x << (32 - bits);
}

static void hash_byte(uint8_t byte) {
    static const uint32_t constants[64] = {SHA256_ROUND};
    uint32_t *const w = schedule, v[8];
    w[hashed / 4 % 16] = w[hashed / 4 % 16] << 8 | byte;
    if (++hashed % 64)
        return;
    memcpy(v, digest, sizeof v);
    for (int i = 0; i < 64; i++) {
        if (i >= 16)
            w[i] = w[i - 16] + (turned(w[i - 15], 7) ^ turned(w[i - 15], 18) ^ w[i - 15] >> 3) +
                   w[i - 7] + (turned(w[i - 2], 17) ^ turned(w[i - 2], 19) ^ w[i - 2] >> 10);
        const uint32_t a = v[0], e = v[4], majority = (a & v[1]) | (v[2] & (a | v[1]));
        const uint32_t sum = v[7] + (turned(e, 6) ^ turned(e, 11) ^ turned(e, 25)) +
                             ((e & v[5]) | (~e & v[6])) + constants[i] + w[i];
        memmove(v + 1, v, 7 * sizeof *v);
        v[4] += sum;
        v[0] = sum + (turned(a, 2) ^ turned(a, 13) ^ turned(a, 22)) + majority;
    }
    for (int i = 0; i < 8; i++)
        digest[i] += v[i];
}

static void hash_line(const char *start, const uint8_t *data, size_t length) {
    while (*start)
        hash_byte((uint8_t)*start++);
    for (size_t i = 0; i < 2 * length; i++)
        hash_byte((uint8_t)"0123456789ABCDEF"[data[i / 2] >> (i % 2 ? 0 : 4) & 15]);
    hash_byte('\n');
}

static int digest_is(const char *expected) {
    const uint64_t bits = UINT64_C(8) * hashed;
    for (uint8_t padding = 0x80; padding || hashed % 64 != 56; padding = 0)
        hash_byte(padding);
    for (int shift = 56; shift >= 0; shift -= 8)
        hash_byte((uint8_t)(bits >> shift));
    for (int i = 0; i < 64; i++)
        if (expected[i] != "0123456789abcdef"[digest[i / 8] >> (28 - i % 8 * 4) & 15])
            return 0;
    return 1;
}

/* The checks. */

static int exchanges_keys(void) {
    return !crypto_kem_keypair(pk, sk) && !crypto_kem_enc(ct, sent, pk) &&
           !crypto_kem_dec(received, ct, sk) && !memcmp(sent, received, sizeof sent);
}

static int gives_the_known_answer(void) {
    static const uint32_t start[8] = {SHA256_START};
    uint8_t seed[48];
    for (int i = 0; i < 48; i++)
        seed[i] = (uint8_t)i;
    seed_generator(seed);
    randombytes(seed, sizeof seed);
    seed_generator(seed);
    if (!exchanges_keys())
        return 0;
    memcpy(digest, start, sizeof start);
    hash_line("count = 0", NULL, 0);
    hash_line("seed = ", seed, sizeof seed);
    hash_line("pk = ", pk, sizeof pk);
    hash_line("sk = ", sk, sizeof sk);
    hash_line("ct = ", ct, sizeof ct);
    hash_line("ss = ", sent, sizeof sent);
    return digest_is(FIRST_RECORD);
}

static int rejects_damage(void) {
    for (size_t i = 0; i < sizeof ct; i += (sizeof ct - 1) / 4) {
        ct[i] ^= 1;
        const int status = crypto_kem_dec(received, ct, sk);
        ct[i] ^= 1;
        if (status || !memcmp(sent, received, sizeof sent))
            return 0;
    }
    return 1;
}

static int reports_a_failing_generator(void) {
    generator_fails = -1;
    const int reported = crypto_kem_enc(ct, sent, pk) && crypto_kem_keypair(pk, sk);
    generator_fails = 0;
    return reported;
}

/* Reading what the last call left is undefined in C, so the compiler is told that it was written.
 */
__attribute__((noinline)) static uint32_t take_stack(void) {
    uint32_t stack[(256 << 10) / sizeof(uint32_t)], sum = 0;
    __asm__ volatile("" : "=m"(stack));
    for (size_t i = 0; i < sizeof stack / sizeof *stack; i++) {
        sum = (turned(sum, 5) ^ stack[i]) * 0x9e3779b1u;
        ((volatile uint32_t *)stack)[i] = 0;
    }
    return sum;
}

__attribute__((noinline)) static uint32_t stack_after(int operation) {
    static volatile uint32_t sum; /* so that the last call is no jump from a frame that is gone */
    take_stack();
    if (operation == 0)
        crypto_kem_keypair(pk, sk);
    else if (operation == 1)
        crypto_kem_enc(ct, sent, pk);
    else
        crypto_kem_dec(received, ct, sk);
    sum = take_stack();
    return sum;
}

static int wipes_its_stack(void) {
    /* Static, since a register that holds one of these might be saved on the stack. */
    static volatile uint32_t sums[9], i;
    for (i = 0; i < 9; i++) {
        const uint32_t sum = stack_after(i % 3);
        sums[i] = sum;
    }
    return sums[3] == sums[6] && sums[4] == sums[7] && sums[5] == sums[8];
}

#if __STDC_HOSTED__ && !defined(RB_TEST_UNDER_QEMU)
#include <stdio.h>
#define SAY(...) printf(__VA_ARGS__)
#else
#define SAY(...) (void)0
#endif

int main(void) {
    static const struct {
        int (*passes)(void);
        const char *name;
    } checks[] = {
        {exchanges_keys, "both sides get the same secret"},
        {gives_the_known_answer, "the first record of NIST's known answers"},
        {rejects_damage, "a damaged ciphertext gives another secret"},
        {reports_a_failing_generator, "a failure of randombytes is reported"},
        {wipes_its_stack, "no secret is left on the stack"},
    };
    make_sbox();
    SAY("%s, %s\n", CRYPTO_ALGNAME, IMPL_NAME);
    for (int i = 0; i < 4 + WIPES; i++) {
        const int passed = checks[i].passes();
        SAY("%s: %s\n", passed ? "ok" : "FAILED", checks[i].name);
        if (!passed)
            return i + 1;
    }
    return 0;
}

/* QEMU's user mode runs a microcontroller's code as a Linux process, which ends by a system call.
 */
#ifdef RB_TEST_UNDER_QEMU
__attribute__((naked)) void _start(void) {
#ifdef __riscv
    __asm__("call main; li a7, 93; ecall");
#else
    __asm__("bl main; movs r7, #1; svc 0");
#endif
}
#endif
#endif
