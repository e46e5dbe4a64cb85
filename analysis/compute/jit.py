"""The decorator for kernels. Small input is interpreted until that has cost as much as machine code would."""

import hashlib
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, update_wrapper
from importlib import import_module
from pathlib import Path
from types import FunctionType
from typing import Any, cast

from . import simd
from .interpreter import INEXACT_NAMES, NUMPY, is_small_input, run_interpreted
from .parallel import may_interpret

_IMPORT_SECONDS = 0.5  # to import numba and load a process's first kernel
_COMPILE_SECONDS = 2.0  # to compile a large kernel
_CACHE_POLL_SECONDS = 0.05  # of interpretation, after which another process may have compiled the kernel
_kernels: list[Kernel] = []


class Kernel:
    total_seconds = 0.0  # interpreted by all kernels, or infinity once numba is imported

    def __init__(self, function: Any) -> None:
        update_wrapper(self, function)
        self._function, self._seconds, self._next_poll_seconds = function, 0.0, 0.0
        _kernels.append(self)

    def __call__(self, *arguments: Any) -> Any:
        if Kernel.total_seconds < _IMPORT_SECONDS and self._can_interpret(arguments):
            return self._interpret(*arguments)
        return self.dispatcher(*arguments)

    def __reduce__(self) -> str:
        return str(self._function.__name__)

    @cached_property
    def dispatcher(self) -> Any:
        dispatcher = import_numba().njit(self._function, nogil=True, error_model="numpy")
        with suppress(RuntimeError):  # no writable directory
            dispatcher.enable_caching()
        compile_for = dispatcher._compile_for_args  # returns the function to call for new argument types
        dispatcher._compile_for_args = lambda *arguments: (
            compile_for(*arguments) if self._should_use_machine_code(arguments) else self._interpret
        )
        return dispatcher

    @property
    def _numba_type_(self) -> Any:  # lets compiled kernels call this one
        return self.dispatcher._numba_type_

    @cached_property
    def _interpreted_function(self) -> Any:
        """A copy of the function whose callees are interpreted too, or None if its results would differ."""
        code, namespace = self._function.__code__, self._function.__globals__ | {"np": NUMPY}
        names = [name for name in code.co_names if isinstance(namespace.get(name), Kernel)]
        callees = {name: namespace[name]._interpreted_function for name in names}
        is_exact = INEXACT_NAMES.isdisjoint(code.co_names) and all(callees.values())
        return FunctionType(code, namespace | callees) if is_exact else None

    def _can_interpret(self, arguments: tuple[Any, ...]) -> bool:
        is_enabled = may_interpret.get() and os.environ.get("EIGENCUT_INTERPRET") != "0"
        return is_enabled and is_small_input(arguments) and self._interpreted_function is not None

    def _should_use_machine_code(self, arguments: tuple[Any, ...]) -> bool:
        if self._seconds >= _COMPILE_SECONDS or not self._can_interpret(arguments):
            return True
        disk_cache = self.dispatcher._cache
        if self._seconds < self._next_poll_seconds or not disk_cache.cache_path:
            return False
        signature = tuple(map(self.dispatcher.typeof_pyval, arguments))
        key = disk_cache._index_key(signature, self.dispatcher.targetctx.codegen())
        if not (is_cached := key in disk_cache._cache_file._load_index()):
            self._next_poll_seconds = self._seconds + _CACHE_POLL_SECONDS
        return is_cached

    def _interpret(self, *arguments: Any) -> Any:
        start = time.thread_time()
        result = run_interpreted(self._interpreted_function, arguments)
        self._seconds += (seconds := time.thread_time() - start)
        Kernel.total_seconds += seconds
        return result


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Make a kernel, which takes positional arguments. Its machine code releases the GIL, and is cached.

    The cache is in `NUMBA_CACHE_DIR`, the package or the user's cache directory. If none of them is
    writable, every process recompiles.
    """
    # Numba names its cache index after the function. It ignores changes to other files, and unpickles a stale
    # index before it checks the timestamp, which fails if an argument's class has been renamed.
    function.__qualname__ += _hash_sources(function.__module__)
    return cast(F, Kernel(function))


def import_numba() -> Any:
    """From this call on, kernels use their cached machine code for small input too."""
    import_module(".intrinsics", __package__)
    Kernel.total_seconds = float("inf")
    return import_module("numba")


def load_cached_kernels() -> None:
    """Load the machine code that is on disk for the imported kernels. Nothing is compiled."""
    for dispatcher in (item.dispatcher for item in _kernels):
        disk_cache, codegen = dispatcher._cache, dispatcher.targetctx.codegen()
        with suppress(Exception):  # a kernel that fails to load here is compiled when it is needed
            for key, name in disk_cache._cache_file._load_index().items():
                if (
                    key == disk_cache._index_key(key[0], codegen)
                    and Path(disk_cache.cache_path, name).exists()
                ):
                    dispatcher.compile(key[0])


@cache
def _hash_sources(module: str) -> str:
    """A hash of a module and of those whose kernels, intrinsics or named tuples it imports, transitively."""
    modules = [module]
    for name in modules:
        for value in vars(sys.modules[name]).values():
            is_named_tuple = isinstance(value, type) and issubclass(value, tuple)
            is_intrinsic = isinstance(value, FunctionType) and value.__module__ == simd.__name__
            is_compiled = is_named_tuple or is_intrinsic or isinstance(value, Kernel)
            if is_compiled and value.__module__ not in modules:
                modules.append(value.__module__)
    paths = [Path(str(sys.modules[name].__file__)) for name in modules]
    if simd.__name__ in modules:
        paths.append(Path(__file__).with_name("intrinsics.py"))
    return "_" + hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()[:8]
