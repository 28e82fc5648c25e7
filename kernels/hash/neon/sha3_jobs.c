/* Two sponges side by side take fewer instructions than one after the other. */
#include "keccak_pair.h"

#define COLUMNS 2
#define permute_columns keccak_permute_pair
#include "hash/sha3_columns.h"
