"""The lowest eigenpairs of one connected component."""

from itertools import pairwise

import numpy as np
from scipy.linalg import eigh, lapack

from ..compute.blas import limit_blas_threads
from ..compute.progress import report_progress
from ..graph import Floats
from .iterative import solve_iterative
from .matrices import Operator

MAX_DENSE_NODES = 500
_MIN_DENSITY, _MAX_LAPACK_NODES = 0.25, 4000  # within both, LAPACK is faster than the sparse solvers
REPEATED_RTOL = 1e-9  # eigenvalues within this relative difference count as equal
_TINY_VALUE_RTOL = 1e-7
_LOW_DEGREE_FRACTION = 1e-8  # of the largest degree
_LOW_DEGREE_SWEEPS = 3  # the longest path of low-degree nodes that is restored


@limit_blas_threads()
def solve_lowest(operator: Operator, count: int) -> tuple[Floats, Floats, str]:
    """Ascending eigenvalues with the next one if there is any, `count` unit eigenvectors, and the solver."""
    report_progress("Finding eigenvectors")
    if pairs := _solve_dense_subset(operator, count):
        (values, vectors), solver = pairs, "dense"
    elif len(operator) > max(MAX_DENSE_NODES, 10 * count):
        values, vectors, solver = solve_iterative(operator, count)
    else:
        (values, vectors), solver = _solve_dense(operator), "dense"
    _rotate_eigenspaces(values[: vectors.shape[1]] - operator.lower_bound, vectors, count)
    vectors = np.ascontiguousarray(vectors[:, :count])
    _restore_low_degree_rows(operator, values[:count], vectors)
    return values[: count + 1], vectors, solver


def _restore_low_degree_rows(operator: Operator, values: Floats, vectors: Floats) -> None:
    """Under normalization a node's entries scale with √degree, and can fall below the solver's error.

    Recompute them from the neighbors' entries: (1 − λ)xᵢ = Σⱼ Aᵢⱼxⱼ / √(dᵢdⱼ).
    """
    nodes = np.flatnonzero(operator.degrees < _LOW_DEGREE_FRACTION * operator.degrees.max())
    if operator.kind in ("normalized", "regularized") and nodes.size:
        rows, columns = operator.off_diagonal[nodes], np.flatnonzero(values < 0.5)
        for _ in range(_LOW_DEGREE_SWEEPS):
            vectors[np.ix_(nodes, columns)] = rows @ vectors[:, columns] / (1 - values[columns])


def _rotate_eigenspaces(shifted: Floats, vectors: Floats, count: int) -> None:
    """Give each repeated eigenvalue a basis independent of rounding, first aligned with the node order."""
    ends = np.flatnonzero(np.diff(shifted, append=np.inf) > REPEATED_RTOL * shifted) + 1
    for first, end in pairwise([0, *ends]):
        if end - first > 1 and first < count:
            probes = np.random.default_rng(0).normal(size=(min(end, count) - first, len(vectors)))
            probes[0] += np.linspace(-1e4, 1e4, len(vectors))
            if not first:  # the lowest vector has one sign (Perron), however small its eigengap
                probes = np.vstack([np.ones(len(vectors)), probes[:-1]])
            rotation = np.linalg.qr((probes @ vectors[:, first:end]).T).Q
            vectors[:, first : first + len(probes)] = vectors[:, first:end] @ rotation


def _solve_dense_subset(operator: Operator, count: int) -> tuple[Floats, Floats] | None:
    """The lowest pairs by LAPACK, for a small `count` and a small or dense matrix.

    None if the lowest eigenvalues are below rounding error, or if a small matrix repeats the last one.
    """
    size = len(operator)
    is_dense = size <= _MAX_LAPACK_NODES and operator.adjacency.nnz >= _MIN_DENSITY * size**2
    if size <= 10 * count or not (size <= MAX_DENSE_NODES or is_dense):
        return None
    matrix = operator.adjacency.toarray()
    matrix *= -operator.scale
    matrix *= operator.scale[:, None]
    np.fill_diagonal(matrix, operator.diagonal)
    values, vectors = eigh(matrix.T, subset_by_index=(0, count), overwrite_a=True, check_finite=False)
    if operator.singular:
        values[0], vectors[:, :1] = 0, operator.null
        if values[1] < 2 * _TINY_VALUE_RTOL * operator.diagonal.max():
            return None
    ends_in_tie = values[-1] - values[-2] <= REPEATED_RTOL * (values[-1] - operator.lower_bound)
    if size <= MAX_DENSE_NODES and ends_in_tie:
        return None
    return values, vectors


def _solve_dense(operator: Operator) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(operator.matrix.toarray())
    if operator.singular:
        tiny = int((values[1:] < _TINY_VALUE_RTOL * values[-1]).sum())
        values[0], vectors[:, :1] = 0, operator.null
        if tiny:
            values[1 : tiny + 1], vectors[:, 1 : tiny + 1] = _solve_tiny_pairs(operator, tiny)
    return values, vectors


def _solve_tiny_pairs(operator: Operator, count: int) -> tuple[Floats, Floats]:
    """Eigenvalues below the matrix's rounding error, computed as the largest of its inverse.

    The inverse comes from an elimination that never subtracts (Grassmann, Taksar and Heyman, 1985).
    The last node is grounded, and must have the highest degree: the inverse holds the resistances to it.
    """
    order = np.argsort(operator.degrees, kind="stable")
    weights = operator.adjacency.toarray()[np.ix_(order, order)]
    root = np.eye(len(weights))  # ends with root @ root.T as an inverse of L
    for node in range(len(weights) - 1):
        row = weights[node, node + 1 :]
        fractions = row / row.sum()
        weights[node + 1 :, node + 1 :] += np.outer(fractions, row)
        root[:, node + 1 :] += np.outer(root[:, node], fractions)
        root[:, node] /= np.sqrt(row.sum())
    root = root[np.argsort(order), :-1] / operator.scale[:, None]
    # Jacobi's SVD has high relative accuracy for each singular value, whatever the column scaling.
    singular_values, vectors, _, scale, *_ = lapack.dgejsv(
        root - operator.null @ (operator.null.T @ root), joba=0, jobv=3, jobr=0, jobp=0
    )
    return (singular_values[:count] * scale[0] / scale[1]) ** -2, vectors[:, :count]
