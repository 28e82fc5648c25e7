/* FIPS 180-4. */
#ifndef RB_SHA512_H
#define RB_SHA512_H

#include "namespace.h"
#include <stddef.h>
#include <stdint.h>

#define sha512 RB_NAME(sha512)
void sha512(uint8_t out[64], const uint8_t *in, size_t length);

#endif
