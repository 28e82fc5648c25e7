"""Builds, checks and measures lattice-cryptography kernels."""
