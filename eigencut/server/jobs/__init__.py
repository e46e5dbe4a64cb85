"""Computations on worker processes, and the cache of their results."""
