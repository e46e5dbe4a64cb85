"""The numba kernels of the cuts."""
