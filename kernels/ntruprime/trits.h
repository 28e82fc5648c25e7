/* The steps of a Streamlined NTRU Prime decryption around its product modulo 3. */
#ifndef RB_PRIME_TRITS_H
#define RB_PRIME_TRITS_H

#include "ring.h"

/* Centring 3a takes off q if a is above this, and adds q if it is below its negative. */
#define TRIPLE_LIMIT ((RING_Q - 1) / 6)

_Static_assert(RING_Q % 6 == 1, "so the centred triple is -1, 1 or else 0 modulo 3");

/* 3a for a centred a: centred modulo q, and then modulo 3. */
#define triple_mod_3 RB_NAME(triple_mod_3)
void triple_mod_3(int8_t *out, const int16_t *a);

/* A ternary r of the wrong weight becomes 1 + x + ... + x^(w-1). */
#define force_weight RB_NAME(force_weight)
void force_weight(int8_t *r);

#endif
