/* The slot `message`: NTRU LPRime's bits in the first centred coefficients of a shared product. */
#ifndef RB_PRIME_MESSAGE_H
#define RB_PRIME_MESSAGE_H

#include "ntruprime/arithmetic.h"

#define MESSAGE_BYTES (PRIME_MESSAGE_BITS / 8)

/* Adds q/2 to the coefficients that the message marks, and keeps the top four bits of each. */
#define hide_message RB_NAME(hide_message)
void hide_message(uint8_t *tops, const int16_t *shared, const uint8_t *message);

/* The inverse, for any bytes. */
#define recover_message RB_NAME(recover_message)
void recover_message(uint8_t *message, const int16_t *shared, const uint8_t *tops);

#endif
