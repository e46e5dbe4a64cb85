"""Solves x = Mx + b for a non-negative M, which is the Neumann series b + Mb + M²b + …"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from ...compute.blas import limit_blas_threads
from ...compute.hop_counts import is_small_world
from ...graph import Floats
from .arc_list import ArcList
from .krylov import solve_fixed_point

TOLERANCE = 1e-13
_MAX_TERM_COUNT = 400
_MAX_RESTARTS = 20
_MAX_DENSE_CYCLES, _MAX_DENSE_NODES = 200_000, 10_000  # up to either, dense LU factors are affordable


@limit_blas_threads()
def sum_neumann_series(matrix: ArcList, factors: Floats, start: Floats, floor: float = 0) -> Floats | None:
    """For M = matrix · diag(factors), with eigenvalues below 1. None on overflow or no convergence.

    Entries that are not well above `floor` · `TOLERANCE` may be rounding noise.
    """
    if (vector := solve_fixed_point(matrix, factors, start, TOLERANCE, floor)) is not None:
        return np.maximum(vector, 0)
    scaled = matrix.to_scipy()
    with np.errstate(all="ignore"):
        scaled.data *= factors[scaled.indices]
        for vector in _iter_candidate_sums(scaled, start):
            residual = np.abs(scaled @ vector + start - vector).max()
            if np.isfinite(residual) and residual <= 10 * TOLERANCE * vector.max():
                return np.maximum(vector, 0)
    return None


def _iter_candidate_sums(matrix: sparse.csr_array, start: Floats) -> Iterator[Floats]:
    """The truncated series keeps small entries accurate; LGMRES and LU handle an eigenvalue near 1."""
    vector, term = start.copy(), start
    for _ in range(_MAX_TERM_COUNT):
        term = matrix @ term
        vector += term
        if not (term > 1e-14 * vector).any():
            break
    yield vector
    if np.isfinite(vector).all():
        system = sparse.eye_array(len(start)) - matrix
        yield linalg.lgmres(system, start, vector, rtol=1e-14, maxiter=_MAX_RESTARTS)[0]
        yield solve_directly(matrix, start)


def solve_directly(matrix: sparse.csr_array, rhs: Floats) -> Floats:
    """Solve (I − M)x = rhs by sparse LU. An M-matrix needs no pivoting, and without it x stays positive.

    Returns NaN, which fails every residual check, if the factors would be dense or the matrix is singular.
    """
    if _has_dense_factors(matrix):
        return np.full(len(rhs), np.nan)
    system = (sparse.eye_array(len(rhs)) - matrix).tocsc()
    try:
        factors = linalg.splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    except RuntimeError:
        return np.full(len(rhs), np.nan)
    return factors.solve(rhs)


def _has_dense_factors(matrix: sparse.csr_array) -> bool:
    """A small world with many cycles has no small separators, so its factors are dense."""
    size = matrix.shape[0]
    if matrix.nnz <= _MAX_DENSE_CYCLES:
        return False
    symmetric = (matrix + matrix.T).tocsr()
    hub = np.diff(symmetric.indptr).argmax(keepdims=True)
    is_large = size > _MAX_DENSE_NODES and symmetric.nnz / 2 - size > _MAX_DENSE_CYCLES
    return bool(is_large and is_small_world(symmetric, hub, size, by_max=True))
