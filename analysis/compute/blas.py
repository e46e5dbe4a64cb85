"""Limits BLAS to one thread during a solve.

Its idle threads busy-wait on the cores that the kernels need, and the thread count affects rounding.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_get_controller = cache(ThreadpoolController)
_lock, _limit = Lock(), ExitStack()
_active_count = 0


@contextmanager
def limit_blas_threads() -> Iterator[None]:
    """The limit is process-wide, so it is reference-counted: the last concurrent caller removes it."""
    global _active_count
    with _lock:
        if not _active_count:
            _limit.enter_context(_get_controller().limit(limits=1, user_api="blas"))
        _active_count += 1
    try:
        yield
    finally:
        with _lock:
            _active_count -= 1
            if not _active_count:
                _limit.close()
