"""Split formulas (Toom-Cook, Karatsuba, Toeplitz), plans that chain them, and C for those plans."""
