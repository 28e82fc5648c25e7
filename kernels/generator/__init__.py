"""Derives the kernels' formulas, constants and code. Standard library only."""
