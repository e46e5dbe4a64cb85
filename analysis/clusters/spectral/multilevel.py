"""Approximate eigenvectors for clustering large graphs.

They are solved exactly on a contracted graph, interpolated to the nodes, and improved by a few iterations of
Chebyshev filtering. The contraction contributes most on a mesh, and the filter on a social network.
"""

import numpy as np
from scipy import linalg

from ...compute.csr import CSR
from ...compute.simd import LANES, allocate_vectors
from ...graph import Floats, Ints
from ...spectra.recurrence import Singles, run_recurrence
from ..kernels.local_moving import refine_communities, renumber_labels
from ..network import Network

_MAX_NODES_PER_VECTOR = 16  # in the contracted graph
_CHUNK_ROW_COUNT = 4096
_MAX_ITERATIONS = 6
_MAX_FILTER_DEGREE = 8
_MAX_AMPLIFICATION = 1e3  # caps the filter degree, to preserve float32 precision
_EIGENVALUE_TOLERANCE = 0.004  # stop when the requested eigenvalues' mean change is smaller


def _choose_block_width(count: int) -> int:
    """At least 4 more than `count`, rounded up to a multiple of `LANES`."""
    return LANES * ((count + 3) // LANES + 1)


def coarsen_network(network: Network, count: int) -> tuple[Network, Ints]:
    """A graph small enough for a dense solve of `count` vectors, and each node's index in it."""
    size = int(np.clip(len(network) / 500, 8, _MAX_NODES_PER_VECTOR) * _choose_block_width(count))
    rng = np.random.default_rng(0)
    parts: Ints = np.arange(len(network), dtype=np.uint32)
    resolution = size / 2  # limits a part to about 1 / `size` of the volume
    while len(network) > size and resolution > 1e-3:
        labels, order = np.zeros(len(network), np.uint32), network.shuffle_nodes(rng)
        penalty = resolution / network.volume
        merged = refine_communities(network.matrix, network.degrees, penalty, order, labels)
        part_count = renumber_labels(merged)
        if part_count < 2 * _choose_block_width(count):  # contracted too far, as in a star: split evenly
            merged = (np.argsort(np.argsort(merged, kind="stable")) * size // len(merged)).astype(np.uint32)
        elif part_count > 0.7 * len(network):
            resolution /= 2
        network, parts = network.contract_nodes(merged), merged.take(parts)
    return network, parts


def estimate_eigenpairs(
    network: Network, coarse: Network, parts: Ints, tau: float, count: int
) -> tuple[Floats, Floats]:
    """The lowest `count` + 1 eigenvalues of I − (D + τI)^(−1/2) A (D + τI)^(−1/2), and `count` vectors."""
    width, scale = _choose_block_width(count), 1 / np.sqrt(network.degrees + tau)
    masses = coarse.degrees + tau * np.bincount(parts)
    weights = coarse.adjacency.toarray()
    np.fill_diagonal(weights, coarse.degrees - weights.sum(axis=1))
    index_range = len(coarse) - width, len(coarse) - 1
    roots = np.sqrt(masses)[:, None]
    values, vectors = linalg.eigh(weights / roots / roots.T, subset_by_index=index_range)
    values, vectors = values[::-1], (vectors[:, ::-1] / roots).astype(np.float32)
    indptr, indices, data = network.matrix
    scaled = data * np.repeat(scale, np.diff(indptr)) * scale[indices]
    matrix = CSR(indptr, indices, scaled.astype(np.float32))
    block = vectors[parts]
    block *= (1 / scale[:, None]).astype(np.float32)
    images = np.empty_like(block)
    for _ in range(_MAX_ITERATIONS):
        previous = values
        _apply_filter(matrix, block, images, values[-1])
        values, rotation = _compute_ritz_pairs(block, images)
        block, images = np.matmul(block, rotation, out=images), block
        if (values - previous)[:count].mean() < _EIGENVALUE_TOLERANCE:
            break
    return 1 - values[: count + 1], block[:, :count].astype(float)


def _apply_filter(matrix: CSR, block: Singles, images: Singles, cutoff: float) -> None:
    """block ← Tₛ((M − c) / r) · block, where c ± r spans the eigenvalues from −1 to `cutoff`.

    Then images ← M · block.
    """
    center, radius = (cutoff - 1) / 2, max((cutoff + 1) / 2, 0.1)
    rate = np.arccosh(max((1 - center) / radius, 1 + 1e-9))
    degree = int(np.clip(np.log(2 * _MAX_AMPLIFICATION) / rate, 1, _MAX_FILTER_DEGREE))
    current, previous = (allocate_vectors(len(block), dtype=np.float32) for _ in range(2))
    rows = matrix, np.zeros(len(block), np.float32), np.ones(len(block), np.float32)
    terms = [(-center, 1 / radius, 0, 0), *[(-center, 2 / radius, 0, -1)] * (degree - 1), (0, 1, 0, 0)]
    coefficients = np.repeat(np.array(terms, np.float32).reshape(-1, 1), LANES, axis=1)
    no_residual = np.zeros(current.shape, np.float32)
    for start in range(0, block.shape[1], LANES):
        current[:] = block[:, start : start + LANES]
        image, filtered = run_recurrence(*rows, coefficients, no_residual, current, previous)
        block[:, start : start + LANES], images[:, start : start + LANES] = filtered, image


def _compute_ritz_pairs(block: Singles, images: Singles) -> tuple[Floats, Singles]:
    """Descending Ritz values of `block`'s span, and their coordinates. The sums need float64."""
    gram, projected = np.zeros((2, block.shape[1], block.shape[1]))
    for start in range(0, len(block), _CHUNK_ROW_COUNT):
        basis = block[start : start + _CHUNK_ROW_COUNT].astype(float)
        gram += basis.T @ basis
        projected += basis.T @ images[start : start + _CHUNK_ROW_COUNT]
    values, rotation = linalg.eigh(projected, gram + 1e-12 * np.trace(gram) * np.eye(len(gram)))
    return values[::-1], rotation[:, ::-1].astype(np.float32)
