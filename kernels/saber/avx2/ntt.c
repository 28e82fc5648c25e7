/* Products with secrets by NTTs modulo two 13-bit primes at once. The transforms stop at blocks of
 * four coefficients, whose products a row adds up in 32 bits. generator/methods/two_prime_ntt.py
 * proves that nothing overflows and that the two residues settle each coefficient. */
#include "saber/avx2/layers.h"
#include "saber/x86/blocks.h"

enum { PASSES = VECTORS / REGISTERS };

INLINE void copy_registers(__m256i *to, int to_step, const __m256i *from, int from_step) {
    UNROLLED
    for (int i = 0; i < REGISTERS; i++)
        to[i * to_step] = from[i * from_step];
}

INLINE void forward(polynomial out[SABER_RANK], const __m256i *coefficients, int secret) {
    __m256i v[REGISTERS];
    for (int j = 0; j < SABER_RANK; j++) {
        const __m128i *in = (const __m128i *)coefficients + j * VECTORS;
#pragma GCC unroll 1
        for (int pass = 0; pass < PASSES; pass++) {
            UNROLLED
            for (int i = 0; i < REGISTERS; i++)
                v[i] = _mm256_broadcastsi128_si256(in[pass + PASSES * i]);
            if (secret)
                split_secret_outer(v, afresh(ROOTS));
            else
                split_outer(v, afresh(ROOTS));
            copy_registers(out[j].vector + pass, PASSES, v, 1);
        }
    }
#pragma GCC unroll 1
    for (int i = 0; i < SABER_RANK * PASSES; i++) {
        __m256i *neighbours = out[i / PASSES].vector + i % PASSES * REGISTERS;
        copy_registers(v, 1, neighbours, 1);
        split_inner(v, ROOTS, i % PASSES);
        copy_registers(neighbours, 1, v, 1);
    }
}

INLINE void backward(polynomial *values) {
    __m256i v[REGISTERS];
#pragma GCC unroll 1
    for (int pass = 0; pass < PASSES; pass++) {
        copy_registers(v, 1, values->vector + pass * REGISTERS, 1);
        merge_inner(v, INVERSE_ROOTS, pass);
        copy_registers(values->vector + pass * REGISTERS, 1, v, 1);
    }
#pragma GCC unroll 1
    for (int pass = 0; pass < PASSES; pass++) {
        copy_registers(v, 1, values->vector + pass, PASSES);
        merge_outer(v, afresh(INVERSE_ROOTS));
        copy_registers(values->vector + pass, PASSES, v, 1);
    }
}

void saber_prepare(saber_prepared *prepared, const int8_t *s) {
    __m256i wide[SABER_VECTOR_N / 16];
    polynomial values[SABER_RANK];
    for (int i = 0; i < SABER_VECTOR_N / 16; i++)
        wide[i] = _mm256_cvtepi8_epi16(((const __m128i *)s)[i]);
    forward(values, wide, 1);
    lay_out(prepared, values);
}

void saber_dot(int16_t *c, const int16_t *a, const saber_prepared *prepared) {
    const __m256i half = _mm256_set1_epi16(RING_Q / 2);
    __m256i centred[SABER_VECTOR_N / 16];
    polynomial values[SABER_RANK];
    for (int i = 0; i < SABER_VECTOR_N / 16; i++)
        centred[i] = _mm256_sub_epi16(((const __m256i *)a)[i] ^ half, half);
    forward(values, centred, 0);
    multiply_blocks(values, values, prepared);
    backward(values);
    for (int i = 0; i < PAIRS; i++) {
        const __m256i *residues = values->vector + 2 * i;
        ((__m256i *)c)[i] = recombine(_mm256_permute2x128_si256(residues[0], residues[1], 0x20),
                                      _mm256_permute2x128_si256(residues[0], residues[1], 0x31));
    }
}
