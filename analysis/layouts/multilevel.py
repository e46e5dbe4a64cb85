"""The multilevel spring-electrical layout of large graphs.

After Hu, "Efficient and High Quality Force-Directed Graph Drawing" (2005).
"""

from collections.abc import Callable
from operator import call
from typing import Any

import numpy as np
from scipy import sparse

from ..compute.hop_counts import count_hops
from ..compute.jit import kernel
from ..compute.parallel import map_on_threads
from ..compute.progress import report_progress
from ..graph import Floats, Ints
from .geometry import Points, rotate_to_main_axis, sample_disk
from .repulsion import compute_repulsion
from .stress import minimize_stress

_MAX_COARSEST_NODES = 100
_SOURCE_COUNT = 8
_MIN_THREADED_ENTRIES = 200_000
_MIN_STEPS, _FINEST_STEPS, _MAX_STEPS = 4, 40, 150
_MAX_LEVEL_WORK = 3e6  # steps times nodes: in a larger level, most moves are smaller than a pixel
_MOMENTUM, _RATE = 0.8, 0.4  # at a higher rate, long paths become unstable


def draw_multilevel(lengths: sparse.csr_array, random: np.random.Generator) -> Points:
    """Lay out one connected graph, given each edge's target length."""
    springs = lengths.power(-2)
    points = _rescale_main_axis(lengths, _solve_level(springs, np.ones(springs.shape[0]), random), random)
    return points / _compute_mean_length(springs, points)


def _rescale_main_axis(lengths: sparse.csr_array, points: Points, random: np.random.Generator) -> Points:
    """Repulsion stretches the main axis. Shrink it to best match the hop counts from a few sampled nodes."""
    sources = random.choice(len(points), _SOURCE_COUNT, replace=False)
    sample = slice(None, None, 1 + len(points) // 2000)
    hops = count_hops(lengths, sources)[:, sample]
    points = rotate_to_main_axis(points)
    ratios = (points[sources, None] - points[sample])[hops > 0] / hops[hops > 0]
    factors = np.linspace(1, 0.6, 9)
    fits = np.hypot(factors[:, None] * ratios.real, ratios.imag)
    return factors[np.argmin(fits.std(1) / fits.mean(1))] * points.real + 1j * points.imag


def _solve_level(springs: sparse.csr_array, mass: Floats, random: np.random.Generator) -> Points:
    """Lay out one level, whose nodes each represent `mass` nodes of the finest graph."""
    count = len(mass)
    if count == 1:
        return np.zeros(1, dtype=complex)
    if count <= _MAX_COARSEST_NODES:
        radius = np.sqrt(mass / mass.mean()) / 2
        lengths = (springs.toarray() > 0) * (radius + radius[:, None])
        points = minimize_stress(lengths[None].astype(np.float32), 100, 2, random)[0].astype(complex)
    else:
        order = random.permutation(count)
        parent = _merge_neighbors(springs.indptr, springs.indices, springs.data, mass, order)
        merge = sparse.csr_array((np.ones(count), parent, np.arange(count + 1, dtype=np.int32)))
        coarse = merge.T.tocsr() @ springs @ merge
        coarse.setdiag(0)
        coarse.eliminate_zeros()
        points = _solve_level(coarse, merge.T @ mass, random)[parent]
        # A large group, such as a hub's leaves, needs more initial spread than a merged pair.
        jitter = np.sqrt(np.bincount(parent))[parent] * (_compute_max_move(springs, points) / 16 or 1)
        for _ in range(2):
            points = (points + springs @ points / springs.sum(1)) / 2
        points += sample_disk(count, random) * jitter
    return _relax_springs(springs, mass, points)


def _compute_mean_length(springs: sparse.csr_array, points: Points) -> float:
    return float(np.abs(np.repeat(points, np.diff(springs.indptr)) - points[springs.indices]).mean())


def _compute_max_move(springs: sparse.csr_array, points: Points) -> float:
    """The largest move per step that preserves the arrangement from the coarser level."""
    return float(min(8 * points.std() / np.sqrt(len(points)), 2 * _compute_mean_length(springs, points)))


def _relax_springs(springs: sparse.csr_array, mass: Floats, points: Points) -> Points:
    """Move each node by its force over its springs' stiffness, with momentum and a decreasing step limit."""
    fraction = 1 / mass.mean()
    steps = min(
        int(_FINEST_STEPS / fraction**0.5), _MAX_STEPS, max(int(_MAX_LEVEL_WORK / len(mass)), _MIN_STEPS)
    )
    max_move = _compute_max_move(springs, points)
    velocity = np.zeros_like(points)
    for step in range(steps):
        report_progress("Placing the nodes", fraction * (1 + step / steps) / 2)
        repulsion, (attraction, stiffness) = _compute_forces(springs, mass, points, bool(fraction < 1))
        # Scale the repulsion to balance the attraction, so that the drawing keeps its size.
        centered = (points - points.mean()).conj()
        repulsion *= -(centered * attraction).real.sum() / (centered * repulsion).real.sum()
        velocity = _MOMENTUM * velocity + _RATE * (repulsion + attraction) / stiffness
        limit = max_move * (1 - step / steps) ** 2
        velocity *= limit / np.maximum(np.abs(velocity), limit)
        points = points + velocity
    return points


def _compute_forces(springs: sparse.csr_array, mass: Floats, points: Points, hardening: bool) -> list[Any]:
    """The repulsion and the attraction, computed concurrently above `_MIN_THREADED_ENTRIES`."""
    tasks: list[Callable[[], Any]] = [
        lambda: compute_repulsion(points, mass),
        lambda: _compute_attraction(springs.indptr, springs.indices, springs.data, points, hardening),
    ]
    return map_on_threads(call, tasks) if springs.nnz > _MIN_THREADED_ENTRIES else [*map(call, tasks)]


@kernel
def _compute_attraction(
    indptr: Ints, indices: Ints, data: Floats, points: Points, hardening: bool
) -> tuple[Points, Floats]:
    """Each node's spring force, and its stiffness: the force's derivative with respect to the position.

    With `hardening` the force is w·d², which keeps the coarse levels in proportion. Without, it is w·d,
    which separates communities on the finest level.
    """
    force = np.empty(len(points), np.complex128)
    stiffness = np.empty(len(points))
    for node in range(len(points)):
        total, total_tension = 0j, 1e-12
        for edge in range(indptr[node], indptr[node + 1]):
            offset = points[indices[edge]] - points[node]
            tension = data[edge] * (np.sqrt(offset.real**2 + offset.imag**2) if hardening else 1.0)
            total += tension * offset
            total_tension += tension
        force[node], stiffness[node] = total, total_tension * (2 if hardening else 1)
    return force, stiffness


@kernel
def _merge_neighbors(indptr: Ints, indices: Ints, data: Floats, mass: Floats, order: Ints) -> Ints:
    """Each node's group: that of its best-scoring neighbor. Unmatched neighbors are preferred."""
    parent = np.empty(len(order), np.int32)
    parent[:] = -1
    group_count = 0
    for node in order:
        if parent[node] >= 0:
            continue
        best, best_score = -1, -1.0
        for edge in range(indptr[node], indptr[node + 1]):
            other = indices[edge]
            score = data[edge] / mass[other] / np.sqrt(indptr[other + 1] - indptr[other])
            if parent[other] >= 0:
                score /= 4
            if score > best_score:
                best, best_score = other, score
        if parent[best] < 0:
            parent[best] = group_count
            group_count += 1
        parent[node] = parent[best]
    return parent
