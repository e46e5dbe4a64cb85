"""Sums over the triangles of an undirected graph, in O(m√m) (Chiba and Nishizeki, 1985).

Each edge is stored only at its endpoint of lower degree. Every triangle is then visited once, and no row
is longer than √(2m).
"""

import numpy as np

from .arrays import Floats, Index, Ints
from .csr import CSR
from .jit import kernel
from .parallel import map_on_threads

_MIN_PARALLEL_EDGE_COUNT = 40_000
_MARK_BIT = 40  # above the highest bit of any count


@kernel
def count_degrees(source: Ints, target: Ints, node_count: int) -> Ints:
    """The number of edges at each node, in either direction."""
    degrees = np.zeros(node_count, np.int32)
    for edge in range(len(source)):
        degrees[source[edge]] += 1
        degrees[target[edge]] += 1
    return degrees


@kernel
def orient_edges(source: Ints, target: Ints, weights: Floats, node_count: int) -> CSR:
    """Each edge in the row of its endpoint of lower degree. `weights` is empty for unit weights."""
    degrees, indptr = count_degrees(source, target, node_count), np.zeros(node_count + 1, Index)
    rows = np.empty(len(source), Index)
    for edge in range(len(source)):
        low, high = min(source[edge], target[edge]), max(source[edge], target[edge])
        rows[edge] = low if degrees[low] <= degrees[high] else high
        indptr[rows[edge]] += 1
    for node in range(node_count):
        indptr[node + 1] += indptr[node]
    indices, data = np.empty(len(source), Index), np.empty(len(weights))
    for edge in range(len(source)):
        row = rows[edge]
        indptr[row] -= 1
        indices[indptr[row]] = source[edge] ^ target[edge] ^ row
        if len(weights):
            data[indptr[row]] = weights[edge]
    return CSR(indptr, indices, data)


def sum_triangles_by_node(matrix: CSR) -> Floats:
    """For each node of an oriented `matrix`, Σ over its triangles of the product of their weights."""
    sum_block = _sum_weighted_triangles if matrix.weighted else _count_triangles
    if matrix.nnz < _MIN_PARALLEL_EDGE_COUNT:
        return sum_block(matrix, 0, 1)
    return np.add(*map_on_threads(lambda block: sum_block(matrix, block, 2), range(2)))


@kernel
def _sum_weighted_triangles(matrix: CSR, block: int, block_count: int) -> Floats:
    """For the triangles u → v → w with u → w. `closing[w]` is the weight of u → w, and `reaching[w]` sums
    the paths u → v → w, so the inner loop needs no branch on whether u → w exists."""
    indptr, indices, data = matrix
    node_count = len(indptr) - 1
    sums, closing, reaching = np.zeros(node_count), np.zeros(node_count), np.zeros(node_count)
    for u in range(block, node_count, block_count):
        start, end = indptr[u], indptr[u + 1]
        if end - start < 2:
            continue
        for arc in range(start, end):
            closing[indices[arc]], reaching[indices[arc]] = data[arc], 0.0
        for arc in range(start, end):
            v, closed = indices[arc], 0.0
            weight = closing[v]
            for next_arc in range(indptr[v], indptr[v + 1]):
                w, next_weight = indices[next_arc], data[next_arc]
                closed += next_weight * closing[w]
                reaching[w] += weight * next_weight
            sums[u] += weight * closed
            sums[v] += weight * closed
        for arc in range(start, end):
            w = indices[arc]
            sums[w] += closing[w] * reaching[w]
            closing[w] = 0.0
    return sums


@kernel
def _count_triangles(matrix: CSR, block: int, block_count: int) -> Floats:
    """`_sum_weighted_triangles` for unit weights: a counter packs `closing` (a high bit) and `reaching`."""
    indptr, indices, _ = matrix
    node_count = len(indptr) - 1
    counts, counters = np.zeros(node_count, np.int64), np.zeros(node_count, np.int64)
    for u in range(block, node_count, block_count):
        start, end, count_at_u = indptr[u], indptr[u + 1], 0
        if end - start < 2:
            continue
        for arc in range(start, end):
            counters[indices[arc]] = 1 << _MARK_BIT
        for arc in range(start, end):
            v, closed = indices[arc], 0
            for next_arc in range(indptr[v], indptr[v + 1]):
                w = indices[next_arc]
                closed += counters[w] >> _MARK_BIT
                counters[w] += 1
            counters[v] += closed
            count_at_u += closed
        for arc in range(start, end):
            w = indices[arc]
            counts[w] += counters[w] - (1 << _MARK_BIT)
            counters[w] = 0
        counts[u] += count_at_u
    return counts.astype(np.float64)


@kernel
def add_triangles_by_edge(matrix: CSR, divisors: Floats | None, sums: Floats) -> None:
    """Add to `sums`, for each entry i–j of an oriented `matrix`, Σₖ w(i, k) w(k, j) / divisors[k].

    If `divisors` is None, add the number of triangles on the entry instead.
    """
    indptr, indices, data = matrix
    node_count = len(indptr) - 1
    closing, matches = np.full(node_count, -1, np.int32), np.empty(node_count + 1, Index)
    for u in range(node_count):
        for uv in range(indptr[u], indptr[u + 1]):
            closing[indices[uv]] = uv
        for uv in range(indptr[u], indptr[u + 1]):
            v, count = indices[uv], np.uint64(0)
            for vw in range(indptr[v], indptr[v + 1]):
                matches[count] = vw
                count += np.uint64(closing[indices[vw]] >= 0)
            for index in range(count):
                vw = matches[index]
                w = indices[vw]
                uw = np.uint32(closing[w])
                sums[uv] += 1.0 if divisors is None else data[uw] / divisors[w] * data[vw]
                sums[uw] += 1.0 if divisors is None else data[uv] / divisors[v] * data[vw]
                sums[vw] += 1.0 if divisors is None else data[uv] / divisors[u] * data[uw]
        for uv in range(indptr[u], indptr[u + 1]):
            closing[indices[uv]] = -1
