/* The slot `products` by the generated NTT. */
#include "saber/products.h"
#include "saber_ntt.h"

void saber_prepare(saber_prepared *prepared, const int8_t *s) {
    RB_ALIGNED int32_t partial[SABER_VECTOR_N];
    saber_ntt_secret(partial, s);
    saber_ntt_columns(prepared->columns, partial);
}

void saber_dot(int16_t *c, const int16_t *a, const saber_prepared *prepared) {
    RB_ALIGNED int32_t partial[SABER_VECTOR_N];
    saber_ntt_public(partial, a);
    saber_ntt_accumulate(partial, prepared->columns);
    saber_ntt_finish(c, partial);
}
