"""Breadth-first search from single nodes."""

from functools import partial

import numpy as np
from scipy import sparse

from .arrays import Ints
from .jit import kernel
from .parallel import map_on_threads

_MAX_MEAN_DISTANCE_RATIO = 1.5  # to ln n: social networks have about 0.7, and meshes and roads over 2
_MAX_ECCENTRICITY_RATIO = 2  # to ln n


def count_hops(adjacency: sparse.csr_array, sources: Ints) -> Ints:
    """Hop counts of shape (len(sources), n), with -1 for unreachable nodes."""
    return np.array(map_on_threads(partial(_run_bfs, adjacency.indptr, adjacency.indices), [*sources]))


def compute_eccentricity(adjacency: sparse.csr_array, start: int) -> int:
    """The maximum hop count from `start` to a reachable node."""
    return int(_run_bfs(adjacency.indptr, adjacency.indices, start).max())


def is_small_world(adjacency: sparse.csr_array, sources: Ints, node_count: int, by_max: bool = False) -> bool:
    """Whether the hop counts from `sources` are of the order of ln `node_count`, unlike those of a mesh.

    Tests their mean, or with `by_max` their maximum.
    """
    hops = count_hops(adjacency, sources)
    if by_max:
        return bool(hops.max() < _MAX_ECCENTRICITY_RATIO * np.log(node_count))
    return bool(hops[hops > 0].mean() <= _MAX_MEAN_DISTANCE_RATIO * np.log(node_count))


@kernel
def _run_bfs(indptr: Ints, indices: Ints, source: int) -> Ints:
    hops, queue = np.full(len(indptr) - 1, -1, np.int32), np.empty(len(indptr) - 1, np.int32)
    hops[source], queue[0] = 0, source
    head, tail = 0, 1
    while head < tail:
        node = queue[head]
        head += 1
        for neighbor in indices[indptr[node] : indptr[node + 1]]:
            if hops[neighbor] < 0:
                hops[neighbor], queue[tail] = hops[node] + 1, neighbor
                tail += 1
    return hops
