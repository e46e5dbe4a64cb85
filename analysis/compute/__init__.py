"""Shared numeric routines and their execution: JIT compilation, SIMD, threads and Dask."""
