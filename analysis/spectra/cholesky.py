"""The exact factorization L = U diag(W) Uᵀ of a Laplacian, where that stays sparse, as on roads and grids.

Uses minimum-degree ordering (Tinney and Walker, 1967). A node's edge weights wᵢ sum to the pivot W, and
each pair of its neighbors gains the weight wᵢwⱼ/W. No step subtracts.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..compute.jit import kernel
from ..graph import Floats, Ints

_MAX_MEAN_DEGREE, _MAX_DEGREE = 7, 64  # with hubs, the low eigenvalues are too clustered for Lanczos
_MAX_MEAN_DEGREE_WITH_HUBS = 2.2  # in a near-tree, bottlenecks separate them despite the hubs
_MAX_FILL_RATIO = 1.15  # remaining entries over the initial ones; in a planar graph they only decrease
_STALL_RATIO = 20  # `max_degree` increases after a pass that eliminates under one node in this many
_SLOTS_PER_ENTRY = 12  # capacity for the growing adjacency lists
_MIN_WORK_PER_ENTRY = 100  # the budget; large graphs get √n, like the Chebyshev filter's step count


class Factor(NamedTuple):
    """The elimination order, the pivots, and as CSR each pivot's neighbors with their weight fractions."""

    order: Ints
    pivots: Floats
    indptr: Ints
    indices: Ints
    data: Floats


def factorize_laplacian(adjacency: sparse.csr_array) -> Factor | None:
    """None if the fill-in or the work would exceed its limit."""
    count, nnz = adjacency.shape[0], adjacency.nnz
    degrees, budget = np.diff(adjacency.indptr).astype(float), nnz * max(_MIN_WORK_PER_ENTRY, count**0.5)
    max_mean = _MAX_MEAN_DEGREE_WITH_HUBS if degrees.max() > _MAX_DEGREE else _MAX_MEAN_DEGREE
    if nnz > max_mean * count or degrees @ degrees > 2 * budget:  # each elimination copies neighbors' lists
        return None
    targets, weights = np.empty(_SLOTS_PER_ENTRY * nnz, np.int32), np.empty(_SLOTS_PER_ENTRY * nnz)
    targets[:nnz], weights[:nnz] = adjacency.indices, adjacency.data
    factor = Factor(*_eliminate_nodes(adjacency.indptr.astype(np.int64), targets, weights, budget))
    return factor if len(factor.order) == count else None


@kernel
def _eliminate_nodes(
    offsets: Ints, targets: Ints, weights: Floats, budget: float
) -> tuple[Ints, Floats, Ints, Ints, Floats]:
    """Node v's neighbors are `targets[first[v] : last[v]]`, with capacity up to `limit[v]`."""
    count, used = len(offsets) - 1, offsets[-1]
    first, last, limit = offsets[:-1].copy(), offsets[1:].copy(), offsets[1:].copy()
    degree = last - first
    order, pending = np.empty(count, np.int64), np.arange(count)
    pivots, indptr = np.zeros(count), np.zeros(count + 1, np.int64)
    indices, data = np.empty(len(targets) // 2, np.int64), np.empty(len(targets) // 2)
    slot, done, max_degree = np.zeros(count, np.int64), 0, 1
    while done < count:
        remaining, entries, done_before = 0, 0, done
        for node in pending[: count - done]:
            if degree[node] > max_degree:
                pending[remaining] = node
                remaining += 1
                entries += degree[node]
                continue
            start = stop = indptr[done]
            if budget < 0 or start + degree[node] > len(data):
                return order[:0], pivots, indptr, indices, data
            pivot = 0.0
            for entry in range(first[node], last[node]):
                indices[stop], data[stop] = targets[entry], weights[entry]
                pivot += weights[entry]
                stop += 1
            for i in range(start, stop):
                data[i] /= pivot
            order[done], pivots[done], indptr[done + 1] = node, pivot, stop
            done += 1
            for i in range(start, stop):
                other = indices[i]
                begin = end = first[other]
                if begin + degree[other] + stop - start - 2 > limit[other]:
                    begin = end = used
                    used = limit[other] = used + 3 * (degree[other] + stop - start) // 2
                    if used > len(targets):
                        return order[:0], pivots, indptr, indices, data
                for entry in range(first[other], last[other]):
                    target = targets[entry]
                    targets[end], weights[end], slot[target] = target, weights[entry], end
                    end += target != node
                for j in range(start, stop):
                    target, fill = indices[j], data[i] * pivot * data[j]
                    if begin <= slot[target] < end and targets[slot[target]] == target:
                        weights[slot[target]] += fill
                    elif j != i:
                        targets[end], weights[end] = target, fill
                        end += 1
                first[other], last[other], degree[other] = begin, end, end - begin
                budget -= end - begin
        if entries > _MAX_FILL_RATIO * offsets[-1] or remaining * max_degree**2 > 3 * budget:
            break
        if _STALL_RATIO * (done - done_before) <= remaining:
            max_degree += 1 + max_degree // 8
    return order[:done], pivots, indptr, indices, data
