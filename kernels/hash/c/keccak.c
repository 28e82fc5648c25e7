/* Keccak-f[1600], two rounds a loop between two copies of the state. */
#include "hash/keccak_constants.h"
#include "hash/sha3.h"

#define KECCAK_INLINE static inline __attribute__((always_inline))

KECCAK_INLINE uint64_t keccak_rotate(uint64_t lane, unsigned bits) {
    return lane << bits | lane >> (-bits & 63);
}

/* Pi moves lane (x + 3y, x) to (x, y). */
#define KECCAK_COLUMN(x, y) (((x) + 3 * (y)) % 5)
#define KECCAK_SOURCE(x, y) (KECCAK_COLUMN(x, y) + 5 * (x))
#define KECCAK_MOVED(x, y)                                                                         \
    keccak_rotate(from[KECCAK_SOURCE(x, y)] ^ theta[KECCAK_COLUMN(x, y)],                          \
                  KECCAK_RHO[KECCAK_SOURCE(x, y)])
#define KECCAK_ROW(y)                                                                              \
    keccak_chi(to + 5 * (y), row, KECCAK_MOVED(0, y), KECCAK_MOVED(1, y), KECCAK_MOVED(2, y),      \
               KECCAK_MOVED(3, y), KECCAK_MOVED(4, y))

/* Without the barrier, compilers try to hold all 25 lanes in registers and spill at random. */
KECCAK_INLINE void keccak_chi(uint64_t to[5], uint64_t row[5], uint64_t a, uint64_t b, uint64_t c,
                              uint64_t d, uint64_t e) {
    to[0] = row[0] = a ^ (~b & c);
    to[1] = row[1] = b ^ (~c & d);
    to[2] = row[2] = c ^ (~d & e);
    to[3] = row[3] = d ^ (~e & a);
    to[4] = row[4] = e ^ (~a & b);
    __asm__("" : : : "memory");
}

#define KECCAK_PARITY(x) (row[x] ^ from[x] ^ from[(x) + 5] ^ from[(x) + 10] ^ from[(x) + 15])

/* `row` is a copy of the state's last five lanes, before and after. */
KECCAK_INLINE void keccak_round(uint64_t *to, const uint64_t *from, uint64_t row[5],
                                uint64_t iota) {
    const uint64_t parity[5] = {KECCAK_PARITY(0), KECCAK_PARITY(1), KECCAK_PARITY(2),
                                KECCAK_PARITY(3), KECCAK_PARITY(4)};
    const uint64_t theta[5] = {
        parity[4] ^ keccak_rotate(parity[1], 1), parity[0] ^ keccak_rotate(parity[2], 1),
        parity[1] ^ keccak_rotate(parity[3], 1), parity[2] ^ keccak_rotate(parity[4], 1),
        parity[3] ^ keccak_rotate(parity[0], 1),
    };
    __asm__("" : : "r"(to), "r"(from) : "memory");
    KECCAK_ROW(0);
    to[0] = row[0] ^ iota;
    KECCAK_ROW(1);
    KECCAK_ROW(2);
    KECCAK_ROW(3);
    KECCAK_ROW(4);
}

void keccak_permute(uint64_t state[25]) {
    uint64_t other[25], row[5] = {state[20], state[21], state[22], state[23], state[24]};
    for (int round = 0; round < KECCAK_ROUNDS; round += 2) {
        keccak_round(other, state, row, KECCAK_IOTA[round]);
        keccak_round(state, other, row, KECCAK_IOTA[round + 1]);
    }
}
