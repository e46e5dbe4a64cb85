"""Stress majorization for small graphs, in NumPy to avoid numba's compilation time.

Functions take a stack of connected graphs of one size: matrices are (graphs, n, n) and points (graphs, n).
"""

import numpy as np
from numpy.typing import NDArray

from .geometry import Points, sample_disk

Matrices = NDArray[np.float32]
_MOMENTUM = 0.8
_EPSILON = 1e-6


def scale_by_jaccard(lengths: Matrices) -> Matrices:
    """Shorten edges by their endpoints' Jaccard similarity, which contracts communities. 0 is no edge."""
    linked = (lengths > 0).astype(np.float32)
    shared, degree = linked @ linked, linked.sum(-1, keepdims=True)
    return np.divide(lengths, 1 + 2 * shared / (degree + degree.mT - shared))


def minimize_stress(lengths: Matrices, steps: int, starts: int, random: np.random.Generator) -> Points:
    """Points that minimize Σ (|pᵢ − pⱼ| − dᵢⱼ)² / dᵢⱼ², where d is the shortest-path length.

    The best of several starts, after Gansner, Koren and North, "Graph Drawing by Stress Majorization" (2004).
    """
    distance = np.tile(_compute_path_lengths(lengths), (starts, 1, 1))
    inverse = np.divide(1, distance, out=np.zeros_like(distance), where=distance > 0)
    # Edges get a second spring of rest length 0: stress alone lets communities overlap.
    weight = inverse**2 * np.where(np.tile(lengths, (starts, 1, 1)) > 0, np.float32(2), np.float32(1))
    rate = 1 / weight.sum(-1)
    initial = _draw_classical_mds(distance, random) + 0.2 * sample_disk(rate.shape, random)
    points = initial.astype(np.complex64)
    velocity = np.zeros_like(points)
    for _ in range(steps):
        force = _sum_forces(inverse / _compute_distances(points) - weight, points)
        velocity = _MOMENTUM * velocity + rate * force
        points += velocity
    stress = (weight * (_compute_distances(points) - distance) ** 2).sum((1, 2))
    best = stress.reshape(starts, -1).argmin(0)
    return points.reshape(starts, *lengths.shape[:2])[best, np.arange(len(best))]


def _compute_path_lengths(lengths: Matrices) -> Matrices:
    """The Floyd–Warshall algorithm, vectorized over the stack."""
    distance = np.where(lengths > 0, lengths, np.float32(np.inf))
    nodes = np.arange(lengths.shape[-1])
    distance[:, nodes, nodes] = 0
    for via in nodes:
        np.minimum(distance, distance[:, :, via, None] + distance[:, None, via, :], out=distance)
    return distance


def _draw_classical_mds(distance: Matrices, random: np.random.Generator) -> Points:
    """Approximate the two main axes of `distance`. With few iterations, each start stays different."""
    gram = distance**2 / -2
    gram -= gram.mean(-1, keepdims=True)
    gram -= gram.mean(-2, keepdims=True)
    axes: NDArray[np.floating] = random.standard_normal((*gram.shape[:2], 2), dtype=np.float32)
    for _ in range(3):
        axes, triangle = np.linalg.qr(gram @ axes)
    axes *= np.sqrt(np.abs(np.diagonal(triangle, axis1=1, axis2=2)))[:, None, :]
    return axes[..., 0] + 1j * axes[..., 1]


def _compute_distances(points: Points) -> Matrices:
    return np.abs(points[:, :, None] - points[:, None, :]) + np.float32(_EPSILON)


def _sum_forces(strength: Matrices, points: Points) -> Points:
    """Σⱼ strengthᵢⱼ (pᵢ − pⱼ) for every i."""
    product = strength @ points[..., None].view(np.float32)
    return strength.sum(-1) * points - product.view(np.complex64)[..., 0]
