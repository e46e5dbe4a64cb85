"""Runs a kernel as Python, with the same results as its machine code, bit for bit.

`NUMPY` replaces the functions that round unlike numba's. A kernel must avoid the other operations that do:
`.sum()`, `**` on floats, and a float literal in float32 arithmetic.
"""

import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy.linalg import blas

MAX_ELEMENTS = 25_000  # in all the arrays of one call, which cannot be interrupted
INEXACT_NAMES = {"argsort", "multiply_add"}  # their ties and rounding cannot be reproduced


def _wrap_libm(function: Callable[[float], float], ufunc: np.ufunc) -> Callable[[float], np.float64]:
    """Numba calls the C library, as `math` does, whereas `ufunc` rounds differently on AVX-512."""
    return lambda x: np.float64(function(x)) if math.isfinite(ufunc(x)) else ufunc(x)  # `math` would raise


def _wrap_cast(dtype: type[np.integer[Any]]) -> Any:
    """`dtype`, as a cast or as an array's dtype, but ten times faster at casting a boolean."""
    zero, one = dtype(0), dtype(1)
    cast: Any = lambda x: one if x is np.True_ else zero if x is np.False_ else dtype(x)  # noqa: E731
    cast.dtype = np.dtype(dtype)
    return cast


NUMPY = SimpleNamespace(
    vars(np),
    uint32=_wrap_cast(np.uint32),
    uint64=_wrap_cast(np.uint64),
    exp=_wrap_libm(math.exp, np.exp),
    log=_wrap_libm(math.log, np.log),
    log10=_wrap_libm(math.log10, np.log10),
    sum=lambda values: np.cumsum(np.append(0, values))[-1],  # in order, not pairwise
    dot=lambda left, right: np.float64(blas.ddot(left, right) if len(left) else 0),  # SciPy's BLAS
)


def is_small_input(arguments: tuple[Any, ...]) -> bool:
    """False also for complex arrays and narrow integers, which NumPy promotes unlike numba."""
    values = [item for value in arguments for item in (value if isinstance(value, tuple) else [value])]
    arrays = [value for value in values if isinstance(value, np.ndarray)]
    return sum(x.size for x in arrays) <= MAX_ELEMENTS and all(x.dtype.char in "?iIlLqQfd" for x in arrays)


def run_interpreted(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Call `function` with division by zero allowed, and return Python scalars as numba does."""
    with np.errstate(all="ignore"):
        return _unbox_scalars(function(*(np.float64(x) if isinstance(x, float) else x for x in arguments)))


def _unbox_scalars(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_unbox_scalars, value))
    return value.item() if isinstance(value, np.generic) else value
