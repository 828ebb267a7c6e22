"""The network in 8-bit integers, for a processor with AVX2: layers written for Numba."""
