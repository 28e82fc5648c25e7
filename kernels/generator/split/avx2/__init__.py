"""The AVX2 back end for Toeplitz plans."""
