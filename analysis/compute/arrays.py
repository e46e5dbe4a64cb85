"""Array types, and conversions to the dtypes that the kernels are compiled for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Index = np.uint32  # unsigned, so that numba omits its check for a negative index


def as_read_only(array: NDArray[Any], dtype: type) -> NDArray[Any]:
    """Numba compiles once per argument type, and read-only and writable arrays are different types."""
    view: NDArray[Any] = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


def as_indices(array: Ints) -> Ints:
    return as_read_only(array, np.int32).view(Index)
