/* Inversion modulo 2 and Phi as the power 2^(n-1) - 2, by Itoh and Tsujii's addition chain.
 * Modulo x^n - 1, any number of squarings is one permutation of the coefficients.
 *
 * The includer defines the type `binary`, `lowest_bits` and `spread_bits` to and from it,
 * `multiply`, and `permute`, which takes coefficient i * step mod n to i. For step = 2^-k that is
 * a^(2^k). */

void poly_invert_2(int16_t *out, const int16_t *a) {
    enum { TARGET = RING_N - 2, HALF = (RING_N + 1) / 2 };
    binary base, raised;
    lowest_bits(&base, a);
    /* power = a^(2^k - 1) and step = 2^-k, while k takes on the bits of TARGET from the top. */
    binary power = base;
    unsigned step = HALF;
    for (int bit = 30 - __builtin_clz(TARGET); bit >= 0; bit--) {
        permute(&raised, &power, step);
        multiply(&power, &power, &raised);
        step = step * step % RING_N;
        if (TARGET >> bit & 1) {
            permute(&raised, &power, HALF);
            multiply(&power, &raised, &base);
            step = step * HALF % RING_N;
        }
    }
    permute(&raised, &power, HALF);
    spread_bits(out, &raised);
}

void poly_mul_2(int16_t *out, const int16_t *a, const int16_t *b) {
    binary left, right;
    lowest_bits(&left, a);
    lowest_bits(&right, b);
    multiply(&left, &left, &right);
    spread_bits(out, &left);
}
