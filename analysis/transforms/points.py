"""The nearest-neighbor graph of a set of points."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..compute.progress import report_progress
from ..compute.resources import count_cores
from ..edges import Edges
from ..errors import EigencutError
from ..graph import Floats, Graph, Ints
from .merging import build_graph
from .pair_search import search_all_pairs

if TYPE_CHECKING:
    from sklearn.neighbors import KDTree

Search = Callable[[Floats], tuple[Floats, Ints]]
METRICS = ("euclidean", "manhattan", "cosine", "correlation")
SCALINGS = ("range", "standard", "none")
SCALE_NEIGHBOR = 7  # a point's local scale is the distance to this neighbor (Zelnik-Manor and Perona, 2004)
_TAIL_FRACTION, _OUTLIER_RANGE_FACTOR = 0.01, 3  # outliers are over 3 ranges beyond the central 98%
_ROUNDING_RTOL = 1e-12  # a column with a smaller relative spread is constant up to rounding
_MIN_STRENGTH = 1e-6  # keeps an outlier joined to its neighbors, where its weights would underflow
_LEAF_SIZE, _MAX_TREE_COLUMNS, _TRIAL_QUERIES, _BLOCK_ROWS = 60, 30, 200, 4096
_MAX_PAIR_NEIGHBORS = 100  # above this, the insertion sort of `search_all_pairs` costs more than it saves
_MAX_OPERATIONS = 10**12  # coordinate comparisons in a tree: about ten minutes


def choose_neighbor_count(count: int) -> int:
    return int(np.clip(count // 4, 2, 10))


def choose_scaling(metric: str) -> str:
    """Angles compare the profiles of rows, which scaling each column would distort."""
    return "none" if metric in ("cosine", "correlation") else "range"


def scale_points(measurements: Floats, scaling: str, metric: str) -> Floats:
    """The points as compared. For angles they are unit vectors, whose distance grows with the angle."""
    points = measurements
    if scaling != "none":
        spread = _compute_robust_ranges(points) if scaling == "range" else points.std(axis=0)
        is_constant = spread <= _ROUNDING_RTOL * abs(np.median(points, axis=0))
        points = points - points.mean(axis=0)
        points /= np.where(is_constant, np.inf, spread)
    if metric == "correlation":
        points = points - points.mean(axis=1, keepdims=True)
    if metric in ("cosine", "correlation"):
        lengths = np.linalg.norm(points, axis=1, keepdims=True)
        points = points / np.where(lengths > 0, lengths, 1)
    return points


def _compute_robust_ranges(points: Floats) -> Floats:
    """Each column's range without outliers, since one typo would compress the rest of its column."""
    ordered = np.sort(points, axis=0)
    tail = math.ceil(_TAIL_FRACTION * len(points)) if len(points) >= 20 else 0
    low, high = ordered[tail], ordered[-1 - tail]
    margin = np.where(high > low, _OUTLIER_RANGE_FACTOR * (high - low), np.inf)
    inliers = (low - margin <= ordered) & (ordered <= high + margin)
    return ordered.max(0, where=inliers, initial=-np.inf) - ordered.min(0, where=inliers, initial=np.inf)


def build_neighbor_graph(points: Floats, neighbors: int, metric: str = "euclidean") -> Graph:
    """The graph of `build_neighbor_edges`, with the rows' numbers as its nodes."""
    edges = build_neighbor_edges(points, neighbors, metric)
    graph = build_graph(pd.RangeIndex(len(points)), edges.source, edges.target, edges.weight)
    return replace(graph, points=points, is_neighbor_graph=True, is_derived=True)


def build_neighbor_edges(points: Floats, neighbors: int, metric: str) -> Edges:
    """Join i and j if either is among the other's nearest, with strength exp(−d(i, j)² / (σᵢσⱼ)).

    σᵢ is i's regularized distance to its seventh neighbor. A non-mutual edge gets half the strength.
    Copies of one point count as one neighbor, or else they would have no neighbors but one another.
    """
    first, inverse, copies = _find_unique_rows(points)
    nearest, distance = _find_nearest(points[first], min(neighbors, len(first) - 1), metric)
    scale = regularize_scales(distance[:, :SCALE_NEIGHBOR].max(axis=1, initial=np.finfo(float).tiny))
    strength = compute_affinity(distance, scale[:, None], scale[nearest])

    # Join each duplicate to a random duplicate of each neighbor, and to its own next duplicates.
    rows, start = np.argsort(inverse, kind="stable"), np.cumsum(copies) - copies
    point, others = inverse[rows], nearest[inverse[rows]]
    picks = start[others] + np.random.default_rng(0).integers(copies[others])
    copy, step = np.nonzero(np.arange(1, neighbors + 1) < copies[point, None])
    following = start[point[copy]] + (copy - start[point[copy]] + step + 1) % copies[point[copy]]
    source = rows[np.concatenate([np.repeat(np.arange(len(rows)), nearest.shape[1]), copy])]
    target = rows[np.concatenate([picks.ravel(), following])]
    weight = np.concatenate([strength[point].ravel(), np.ones(len(copy))])
    keys = Edges(source, target, weight, np.ones(len(weight), bool)).compute_keys()
    order = np.argsort(keys)
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    mutual = np.diff(firsts, append=len(keys)) > 1
    return Edges.from_keys(keys[order[firsts]], weight[order[firsts]] / (2 - mutual))


def regularize_scales(scale: Floats) -> Floats:
    """Move each scale to its geometric mean with the median, by a factor of 2 at most.

    Local scales make dense and sparse groups equally cohesive, but unregularized they would also
    strengthen the edges across the sparse region between two groups.
    """
    return scale * np.clip(np.sqrt(np.median(scale)) / np.sqrt(scale), 0.5, 2)


def compute_affinity(distance: Floats, one_scale: Floats, other_scale: Floats) -> Floats:
    return np.maximum(np.exp(-(distance / one_scale) * (distance / other_scale)), _MIN_STRENGTH)


def _find_unique_rows(points: Floats) -> tuple[Ints, Ints, Ints]:
    """`np.unique`'s index, inverse and counts. Sorted by value, so that row order breaks no tie."""
    order = np.argsort(points[:, 0])
    if np.diff(points[order, 0]).all():  # the first column is already unique
        return order, np.argsort(order), np.ones(len(order), np.intp)
    as_bytes = np.add(points, 0.0, order="C").view(f"V{8 * points.shape[1]}").ravel()  # −0 + 0 is 0
    ranks = np.searchsorted(as_bytes, as_bytes, sorter=np.argsort(as_bytes))  # `unique` makes three copies
    return np.unique(ranks, return_index=True, return_inverse=True, return_counts=True)[1:]


def _find_nearest(points: Floats, count: int, metric: str) -> tuple[Ints, Floats]:
    """The `count` nearest neighbors of each unique point, and their distances after an in-place rescaling."""
    nearest, distance = np.empty((len(points), count), np.intp), np.empty((len(points), count))
    if not count:
        return nearest, distance
    points -= points.mean(axis=0)  # brute force expands |x − y|², which cancels far from the origin
    points /= max(points.max(), -points.min())
    power, is_pending = 1 if metric == "manhattan" else 2, np.ones(len(points), bool)
    search, order = _choose_tree_search(points, count + 1, power)
    use_pairs = search is None and power == 2 and len(points) > _BLOCK_ROWS and count < _MAX_PAIR_NEIGHBORS
    # scikit-learn breaks ties, as it did for stored uploads. If a sample has one, most blocks do.
    if use_pairs and not search_all_pairs(points[:: 4 * len(points) // _BLOCK_ROWS], count)[2].any():
        nearest[:], distance[:], is_pending = search_all_pairs(points, count)
    for start in np.unique(np.flatnonzero(is_pending) // _BLOCK_ROWS) * _BLOCK_ROWS:
        report_progress("Finding the nearest neighbors", int(start) / len(points))
        rows = order[start : start + _BLOCK_ROWS]
        search = search or _build_brute_force_search(points, count + 1, power)
        lengths, indices = search(points[rows])
        # A point comes first in its own list, unless rounding ties it with another.
        nearest[rows] = np.where(indices[:, 1:] == rows[:, None], indices[:, :1], indices[:, 1:])
        distance[rows] = lengths[:, 1:]
    return nearest, distance


def _count_compared_points(tree: KDTree, queries: Floats, count: int, power: int) -> float:
    """The mean number of points in the leaves that lie within a query's distance to its last neighbor."""
    _, _, nodes, (lower, upper) = tree.get_arrays()
    is_leaf = nodes["is_leaf"].astype(bool)
    lower, upper, sizes = lower[is_leaf], upper[is_leaf], (nodes["idx_end"] - nodes["idx_start"])[is_leaf]
    total = 0
    for query, radius in zip(queries, tree.query(queries, count)[0][:, -1], strict=True):
        total += sizes[np.linalg.norm(query.clip(lower, upper) - query, power, axis=1) <= radius].sum()
    return total / len(queries)


def _choose_tree_search(points: Floats, count: int, power: int) -> tuple[Search | None, Ints]:
    """A k-d tree, or None if sample queries show that brute force is cheaper, and a query order."""
    size, columns = points.shape
    brute_cost, tree_cost = size * (columns if power == 1 else 1 + columns / 40), np.inf  # of one query
    if columns <= min(_MAX_TREE_COLUMNS, size // _LEAF_SIZE + 3):  # a shallow tree splits few columns
        from sklearn.neighbors import KDTree

        tree = KDTree(points, min(6 * columns, _LEAF_SIZE), p=power)
        queries = points[:: max(size // _TRIAL_QUERIES + 1, _LEAF_SIZE)]
        tree_cost = _count_compared_points(tree, queries, count, power) * columns
    if size * min(brute_cost, tree_cost) > _MAX_OPERATIONS:
        raise EigencutError(
            f"Finding neighbors among {size:,} points of {columns:,} columns would take too long. "
            "Use a sample of the rows, or fewer columns, such as their principal components."
        )
    if tree_cost < brute_cost:
        return partial(tree.query, k=count), tree.get_arrays()[1]
    return None, np.arange(size)


def _build_brute_force_search(points: Floats, count: int, power: int) -> Search:
    from sklearn.neighbors import NearestNeighbors
    from threadpoolctl import ThreadpoolController

    index = NearestNeighbors(n_neighbors=count, algorithm="brute", p=power).fit(points)
    if len(points) <= _BLOCK_ROWS:
        return index.kneighbors
    # A server's workers start with one OpenMP thread, and brute force has no other way to use the cores.
    return ThreadpoolController().wrap(limits=count_cores(), user_api="openmp")(index.kneighbors)
