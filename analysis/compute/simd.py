"""SIMD operations for kernels, as the interpreter runs them. `intrinsics` has their machine code.

A vector is `LANES` floats or `BITS` bits, and is stored as a row of an array. A mask is an integer with one
bit per lane. float64 vectors support all the arithmetic operations, and float32 vectors only `multiply_add`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

LANES = 16
BITS = 512
_CACHE_LINE_BYTES = 64
_LANE_BITS = 1 << np.arange(LANES)


def allocate_vectors(count: int, fill: float = 0, dtype: type[np.number[Any]] = np.float64) -> NDArray[Any]:
    """`count` rows aligned to cache lines: `LANES` floats each, or `BITS` bits as `np.uint64` words."""
    width = BITS // 64 if dtype is np.uint64 else LANES
    buffer = np.full(count * width + _CACHE_LINE_BYTES, fill, dtype)
    start = -buffer.ctypes.data % _CACHE_LINE_BYTES // buffer.itemsize
    return buffer[start : start + count * width].reshape(count, width)


def load(rows: NDArray[Any], index: Any) -> Any:
    return rows[index].copy()


def store(rows: NDArray[Any], index: Any, value: Any) -> None:
    rows[index] = value


def prefetch(rows: NDArray[Any], index: Any) -> None:
    """Prefetch `rows[index]` of a contiguous array. An out-of-bounds `index` is safe."""


def broadcast(value: float) -> Any:
    return np.full(LANES, value, np.float64)


def multiply_add(first: Any, second: Any, addend: Any) -> Any:
    """`first * second + addend` in float32. Scalar operands are broadcast."""
    raise NotImplementedError("multiply_add has only machine code, since its rounding depends on the CPU.")


def select(mask: Any, if_true: Any, if_false: Any) -> Any:
    """`if_true` in the lanes set in `mask`, and `if_false` in the others."""
    return np.where(int(mask) & _LANE_BITS, if_true, if_false)


def less_than(left: Any, right: Any) -> int:
    """The mask of the lanes where `left < right`."""
    return int(_LANE_BITS.dot(left < right))


def reduce_min(value: Any) -> Any:
    """The smallest lane of a vector without NaN."""
    return value.min()


def reduce_add(value: Any) -> Any:
    """The sum of the lanes, by pairwise reduction so that rounding is the same on every CPU."""
    while half := len(value) // 2:
        value = value[:half] + value[half:]
    return value[0]


def popcount(bits: Any) -> int:
    return int.from_bytes(bits).bit_count()
