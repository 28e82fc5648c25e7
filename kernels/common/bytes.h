/* Words at any address. The builtins stay inline in freestanding builds, where memcpy would not. */
#ifndef RB_BYTES_H
#define RB_BYTES_H

#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the kernels need a little-endian processor"
#endif

static inline uint32_t load_le32(const uint8_t *from) {
    uint32_t word;
    __builtin_memcpy(&word, from, sizeof word);
    return word;
}

static inline uint64_t load_le64(const uint8_t *from) {
    uint64_t word;
    __builtin_memcpy(&word, from, sizeof word);
    return word;
}

static inline void store_le32(uint8_t *to, uint32_t word) {
    __builtin_memcpy(to, &word, sizeof word);
}

static inline void store_le64(uint8_t *to, uint64_t word) {
    __builtin_memcpy(to, &word, sizeof word);
}

#endif
