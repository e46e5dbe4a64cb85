"""Stops glibc's allocator from retaining freed memory. With other C libraries these are no-ops."""

import ctypes
import sys

_M_ARENA_MAX = -8
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def limit_arenas() -> None:
    """Use one malloc arena instead of one per thread."""
    if _LIBC and hasattr(_LIBC, "mallopt"):
        _LIBC.mallopt(_M_ARENA_MAX, 1)


def trim_heap() -> None:
    if _LIBC and hasattr(_LIBC, "malloc_trim"):
        _LIBC.malloc_trim(0)
