#include "ntru/sample.h"
#include "sort/sort.h"
#include <string.h>

/* Four sort keys fill fifteen bytes. */
#define GROUP 4
#define GROUP_BYTES (GROUP * NTRU_SORT_KEY_BITS / 8)

_Static_assert(NTRU_STORED % GROUP == 0, "whole groups");

static inline uint32_t load32(const uint8_t *in) {
    return in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16 | (uint32_t)in[3] << 24;
}

void sample_fixed(int8_t *t, const uint8_t bytes[NTRU_FIXED_BYTES]) {
    RB_ALIGNED int32_t words[(NTRU_STORED + 31) / 32 * 32];
    /* Each key takes the upper 30 bits of a word, and the base-3 digit the lower two. */
    for (int i = 0; i < NTRU_STORED; i += GROUP, bytes += GROUP_BYTES) {
        words[i] = (int32_t)(load32(bytes) << 2);
        words[i + 1] = (int32_t)(load32(bytes + 4) << 4 | (bytes[3] >> 6) << 2);
        words[i + 2] = (int32_t)(load32(bytes + 8) << 6 | (bytes[7] >> 4) << 2);
        words[i + 3] = (int32_t)(load32(bytes + 11) & ~3u);
    }
    for (int i = 0; i < NTRU_WEIGHT / 2; i++) {
        words[i] |= 1;
        words[NTRU_WEIGHT / 2 + i] |= 2;
    }
    sort_int32(words, NTRU_STORED);
    for (int i = 0; i < NTRU_STORED; i++)
        t[i] = (int8_t)((words[i] & 1) - (words[i] >> 1 & 1));
    memset(t + NTRU_STORED, 0, RING_PADDED - NTRU_STORED);
}
