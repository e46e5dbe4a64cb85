"""The largest eigenvalue of a non-negative matrix, and its eigenvector."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, linalg

from ...compute.adjacency import label_components
from ...compute.blas import limit_blas_threads
from ...compute.block_diagonal import extract_diagonal_blocks
from ...compute.hop_counts import compute_eccentricity
from ...errors import EigencutError
from ...graph import Bools, Floats, Graph, Ints
from ...memo import memoize_on_graph
from .arc_list import ArcList
from .krylov import run_lanczos
from .neumann import solve_directly, sum_neumann_series

TIE_RTOL = 1e-10  # eigenvalues within this relative difference are equal
_RESIDUAL_RTOL = 1e-10
_MAX_DENSE_NODES = 64
_MIN_ACCURATE_FRACTION = 1e-6  # of the largest entry; solvers give smaller entries few correct digits
_MAX_PRODUCT_COUNTS = (240, 20_000)  # the first attempt, and a retry if the graph is not thin enough for LU
_MIN_THINNESS = 8  # diameter² / nodes, above which a graph is thinner than a square grid
_ARNOLDI_POWER, _ARNOLDI_VECTORS = 3, 12
_MAX_FACTORIZATIONS = 200


class Dominant(NamedTuple):
    """The largest eigenvalue (0 for an acyclic graph), and in `tied` the strong components that have it."""

    value: float
    labels: Ints  # each node's strong component
    tied: Ints
    vectors: dict[int, Floats]  # by label, for the components whose eigenvector is already computed


def find_dominant(graph: Graph, matrix: ArcList, direction: str) -> Dominant:
    """`matrix` is the graph's `ArcList` for this direction."""
    return _solve_components(graph, direction if graph.directed else "in", matrix=matrix)


@memoize_on_graph
def _solve_components(graph: Graph, direction: str, /, *, matrix: ArcList) -> Dominant:
    """A matrix's eigenvalues are those of its strong components, so each is solved separately."""
    if graph.directed:
        labels = csgraph.connected_components(graph.arcs, connection="strong")[1]
    else:
        labels = label_components(len(graph), *graph.edges[:2], compiled=True)
    sizes = np.bincount(labels)
    largest, values = int(sizes.argmax()), np.zeros(len(sizes))
    values[largest], vector = find_perron_pair(matrix.select_nodes(labels == largest))
    if len(sizes) > 1:
        # No eigenvalue of a component exceeds all its row sums.
        is_candidate = np.zeros(len(sizes), dtype=bool)
        is_candidate[labels[matrix.sum_rows() >= values[largest] * (1 - TIE_RTOL)]] = True
        is_candidate[largest] = False
        if (mask := (is_candidate & (sizes > 1))[labels]).any():
            _add_eigenvalues(matrix.select_nodes(mask), labels[mask], values)
    tied = np.flatnonzero(values >= values.max() * (1 - TIE_RTOL))
    return Dominant(float(values.max()), labels, tied, {largest: vector})


def _add_eigenvalues(matrix: ArcList, labels: Ints, values: Floats) -> None:
    """Store each component's largest eigenvalue in `values`. Small components are batched by size."""
    sizes = np.bincount(labels)
    order = np.lexsort((labels, sizes[labels]))
    ordered = matrix.to_scipy()[order][:, order]
    for size in np.unique(sizes[sizes > 1]):
        first, last = np.searchsorted(sizes[labels[order]], [size, size + 1])
        block_labels = labels[order[first:last:size]]
        if size <= _MAX_DENSE_NODES:
            blocks = extract_diagonal_blocks(ordered[first:last, first:last], size)
            eigenvalues = np.linalg.eigvalsh(blocks) if matrix.symmetric else np.linalg.eigvals(blocks)
            values[block_labels] = eigenvalues.real.max(axis=1)
            continue
        for label, start in zip(block_labels, range(first, last, size), strict=True):
            block = ordered[start : start + size, start : start + size]
            if block.sum(axis=1).max() >= values.max() * (1 - TIE_RTOL):
                values[label] = find_perron_pair(ArcList.from_matrix(block, matrix.symmetric))[0]


@limit_blas_threads()
def find_perron_pair(matrix: ArcList) -> tuple[float, Floats]:
    """The Perron value and unit vector of a strongly connected graph, verified by their residual."""
    if not len(matrix.tails):
        return 0.0, np.ones(1)
    scale = matrix.weights.max() if len(matrix.weights) else 1
    matrix = replace(matrix, weights=matrix.weights / scale)
    for value, vector in _iter_candidate_pairs(matrix):
        vector = np.abs(vector) / np.abs(vector).max()
        # Tiny entries are rounding noise, so they are solved from the others. The unrefined vector is a
        # fallback only for a symmetric matrix: otherwise the noise can hide a wrong eigenvalue.
        refined = solve_entries(matrix, value, vector, vector < _MIN_ACCURATE_FRACTION)
        for x in (refined, vector if matrix.symmetric else None):
            if x is not None and np.abs(matrix @ x - value * x).max() <= _RESIDUAL_RTOL * value:
                return float(value * scale), x / np.linalg.norm(x)
    raise EigencutError(
        "The largest eigenvalue of this graph did not converge to a relative residual of "
        f"{_RESIDUAL_RTOL:g}. Use PageRank, which needs no eigenvalue.",
        {"Use PageRank": {"measure": "pagerank"}},
    )


def solve_entries(matrix: ArcList, value: float, vector: Floats, unknown: Bools) -> Floats | None:
    """`vector` with its `unknown` entries solved from Ax = λx, or None on overflow or no convergence."""
    if not unknown.any():
        return vector
    vector, block = np.where(unknown, 0, vector), matrix.select_nodes(unknown)
    solution = sum_neumann_series(block, np.full(block.size, 1 / value), (matrix @ vector)[unknown] / value)
    if solution is None:
        return None
    vector[unknown] = solution
    return vector


def normalize_l2(vector: Floats) -> Floats:
    if not vector.any():
        return vector
    vector = vector / vector.max()  # so that the squares cannot overflow
    return vector / np.sqrt(np.square(vector).sum())  # np.linalg.norm would start BLAS threads


def _iter_candidate_pairs(matrix: ArcList) -> Iterator[tuple[float, Floats]]:
    """Cheapest solver first. Each starts from all ones, so that automorphic nodes get equal scores."""
    ones, degrees = np.ones(matrix.size), matrix.sum_rows()
    if np.ptp(degrees) <= _RESIDUAL_RTOL * degrees.max():  # Krylov methods break down on a regular graph
        yield degrees.mean(), ones
    if matrix.symmetric and matrix.size <= _MAX_DENSE_NODES:
        values, vectors = np.linalg.eigh(matrix.to_scipy().toarray())
        eigenspace = vectors[:, values >= values[-1] * (1 - TIE_RTOL)]
        yield values[-1], eigenspace @ (ones @ eigenspace)
    elif matrix.size > _MAX_DENSE_NODES:
        solver = run_lanczos if matrix.symmetric else _run_arnoldi
        pair = solver(matrix, _MAX_PRODUCT_COUNTS[0])
        if pair is None and compute_eccentricity(matrix.to_scipy(), 0) ** 2 < _MIN_THINNESS * matrix.size:
            pair = solver(matrix, _MAX_PRODUCT_COUNTS[1])
        if pair is not None:
            yield pair
    yield _run_noda_iteration(matrix.to_scipy(), matrix.symmetric)


def _run_arnoldi(matrix: ArcList, max_products: int) -> tuple[float, Floats] | None:
    """ARPACK on a power of M + σI, since products cost less than its orthogonalizations.

    The shift σ, which is below λ, makes λ + σ the only eigenvalue of maximum modulus.
    """
    shift = matrix.sum_rows().min()

    def apply_power(vector: Floats) -> Floats:
        for _ in range(_ARNOLDI_POWER):
            vector = matrix @ vector + shift * vector
        return vector

    operator = linalg.LinearOperator((matrix.size, matrix.size), apply_power, dtype=float)
    restarts = 2 * max_products // (_ARNOLDI_POWER * _ARNOLDI_VECTORS)
    with suppress(linalg.ArpackError):
        ones = np.ones(matrix.size)
        _, vectors = linalg.eigs(
            operator, 1, which="LR", v0=ones, ncv=_ARNOLDI_VECTORS, maxiter=restarts, tol=1e-14, rng=0
        )
        vector = np.abs(vectors[:, 0])
        return float(vector @ (matrix @ vector)), vector
    return None


def _run_noda_iteration(matrix: sparse.csr_array, symmetric: bool) -> tuple[float, Floats]:
    """Noda's iteration (1971), for paths, grids and rings, with small eigengaps but sparse LU factors.

    The ratios (Ax)ᵢ / xᵢ of a positive x enclose the eigenvalue, and the largest is the next shift.
    """
    vector = np.ones(matrix.shape[0])
    for _ in range(_MAX_FACTORIZATIONS):
        ratios = matrix @ vector / vector
        shift = ratios.max()
        weights = vector if symmetric else vector > 1e-200
        if not ((shift - ratios) * weights).max() > 1e-13 * shift:
            break
        vector = solve_directly(matrix / (shift * (1 + 1e-14)), vector)
        vector = np.maximum(vector / vector.max(), 1e-280)
    return shift, vector
