"""The numba kernels of clustering."""
