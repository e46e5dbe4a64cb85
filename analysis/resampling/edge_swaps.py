"""Degree-preserving rewiring (Maslov and Sneppen, 2002)."""

import numpy as np

from ..compute.jit import kernel
from ..compute.prefetch import MAX_CACHED_NODES, prefetch
from ..graph import Bools, Ints


@kernel
def swap_endpoints(indptr: Ints, indices: Ints, reverse: Ints, pairs: Ints) -> None:
    """For each row (i, j) of `pairs`, replace the edges a–b and c–d at those entries with a–d and c–b.

    Skips a swap that would create a self-loop or a duplicate. `reverse` maps entry (a, b) to entry (b, a).
    """
    for row in range(len(pairs)):
        if len(indices) > MAX_CACHED_NODES and row + 9 < len(pairs):
            for side in range(2):  # each read depends on the one before, so a nearer row is further along
                prefetch(reverse, pairs[row + 9, side])
                prefetch(indices, pairs[row + 9, side])
                prefetch(indices, reverse[pairs[row + 6, side]])
                prefetch(indices, indptr[indices[pairs[row + 3, side]]])
        i, j = pairs[row, 0], pairs[row, 1]
        rev_i, rev_j = reverse[i], reverse[j]
        a, b, c, d = indices[rev_i], indices[i], indices[rev_j], indices[j]
        if a == d or c == b or _has_edge(indptr, indices, a, d) or _has_edge(indptr, indices, c, b):
            continue
        indices[i], indices[rev_j], reverse[i], reverse[rev_j] = d, a, rev_j, i
        indices[j], indices[rev_i], reverse[j], reverse[rev_i] = b, c, rev_i, j


@kernel
def _has_edge(indptr: Ints, indices: Ints, a: int, b: int) -> bool:
    if indptr[a + 1] - indptr[a] > indptr[b + 1] - indptr[b]:
        a, b = b, a
    exists = np.uint32(0)
    for edge in range(indptr[a], indptr[a + 1]):
        exists |= np.uint32(indices[edge] == b)
    return bool(exists)


@kernel
def find_cycle_edges(sources: Ints, targets: Ints, node_count: int) -> tuple[Bools, Ints]:
    """For each edge, whether it closes a cycle among the earlier ones, and its component (union-find)."""
    roots, closes_cycle = np.arange(node_count), np.zeros(len(sources), np.bool_)
    for edge in range(len(sources)):
        a, b = _find_root(roots, sources[edge]), _find_root(roots, targets[edge])
        closes_cycle[edge], roots[max(a, b)] = a == b, min(a, b)
    for node in range(node_count):
        roots[node] = roots[roots[node]]
    return closes_cycle, roots[sources]


@kernel
def _find_root(roots: Ints, node: int) -> int:
    while roots[node] != node:
        roots[node] = roots[roots[node]]
        node = roots[node]
    return node
