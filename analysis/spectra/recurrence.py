"""A three-term recurrence in a sparse matrix, on a panel of sixteen vectors."""

import numpy as np
from numpy.typing import NDArray

from ..compute.csr import CSR
from ..compute.jit import kernel
from ..compute.prefetch import MAX_CACHED_NODES, prefetch
from ..compute.simd import load, multiply_add, store

Singles = NDArray[np.float32]
_PREFETCH_ENTRIES, _ONE = 48, np.uint64(1)


@kernel
def run_recurrence(
    matrix: CSR,
    diagonal: Singles,
    inverse_mass: Singles,
    coefficients: Singles,
    residual: Singles,
    current: Singles,
    previous: Singles,
) -> tuple[Singles, Singles]:
    """Each step overwrites the older of two panels (n, 16), by four rows s, a, b, c of `coefficients`:

    previous ← a B⁻¹((M + s) current + residual) + b current + c previous, and the two are swapped.
    Returns `current` and `previous` after the last step.
    """
    indptr, indices, data = matrix
    ahead = indices[_PREFETCH_ENTRIES:] if len(diagonal) > MAX_CACHED_NODES else indices[:0]
    for step in range(0, len(coefficients), 4):
        shift, step_size = load(coefficients, step), load(coefficients, step + 1)
        of_current, of_previous = load(coefficients, step + 2), load(coefficients, step + 3)
        for node in range(len(diagonal)):
            row = load(current, node)
            total = multiply_add(multiply_add(diagonal[node], 1, shift), row, load(residual, node))
            carried = multiply_add(of_current, row, multiply_add(of_previous, load(previous, node), -0.0))
            other = multiply_add(0, shift, -0.0)  # two alternating sums hide the latency of an addition
            entry, end = np.uint64(indptr[node]), np.uint64(indptr[node + 1])
            while entry + _ONE < end:
                if entry + _ONE < len(ahead):
                    prefetch(current, ahead[entry])
                    prefetch(current, ahead[entry + _ONE])
                total = multiply_add(data[entry], load(current, indices[entry]), total)
                other = multiply_add(data[entry + _ONE], load(current, indices[entry + _ONE]), other)
                entry += _ONE + _ONE
            if entry < end:
                total = multiply_add(data[entry], load(current, indices[entry]), total)
            scaled_step = multiply_add(step_size, inverse_mass[node], -0.0)
            store(previous, node, multiply_add(scaled_step, multiply_add(1, total, other), carried))
        current, previous = previous, current
    return current, previous
