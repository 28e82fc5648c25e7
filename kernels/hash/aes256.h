/* FIPS 197, in counter mode, without table look-ups. */
#ifndef RB_AES256_H
#define RB_AES256_H

#include "namespace.h"
#include <stddef.h>
#include <stdint.h>

/* The first `length` bytes of AES(0), AES(1), ..., each counter a big-endian block. */
#define aes256_stream RB_NAME(aes256_stream)
void aes256_stream(uint8_t *out, size_t length, const uint8_t key[32]);

#endif
