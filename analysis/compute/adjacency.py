"""Builds a CSR matrix and component labels from an edge list, in O(n + m).

SciPy and the kernels give the same results. Loading the faster kernels costs half a second and 60 MB,
so they are used above `MAX_SCIPY_EDGE_COUNT` edges, or if a caller that runs others passes `compiled=True`.
"""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from .arrays import Bools, Floats, Ints, as_read_only
from .jit import kernel

MAX_SCIPY_EDGE_COUNT = 160_000  # above the upload limit of a 512 MB host, whose web process needs no kernel


def to_csr(
    size: int, source: Ints, target: Ints, value: Floats | None, two_way: Bools, compiled: bool = False
) -> sparse.csr_array:
    """Each `value` at (source, target), and also at (target, source) where `two_way`. Duplicates add.

    If `value` is None, every stored entry is 1.
    """
    if not compiled and len(source) <= MAX_SCIPY_EDGE_COUNT:
        # With the mirrored entries first, sorted edges give sorted rows, and SciPy skips its sort.
        rows = np.concatenate([target[two_way], source], dtype=np.int32)
        columns = np.concatenate([source[two_way], target], dtype=np.int32)
        data = np.ones(len(rows), bool) if value is None else np.append(value[two_way], value)
        matrix = sparse.csr_array((data, (rows, columns)), (size, size))
        matrix.data = matrix.data.astype(float, copy=False)
        return matrix
    entry_count = len(source) + int(np.count_nonzero(two_way))
    indptr, indices = np.zeros(size + 2, np.int32), np.empty(entry_count, np.int32)
    data = np.ones(entry_count) if value is None else np.empty(entry_count)
    values = as_read_only(np.empty(0) if value is None else value, np.float64)
    source, target = as_read_only(source, np.int32), as_read_only(target, np.int32)
    is_canonical = scatter_edges(source, target, values, as_read_only(two_way, bool), indptr, indices, data)
    matrix = sparse.csr_array((data, indices, indptr[:-1]), shape=(size, size))
    if is_canonical:
        matrix.has_canonical_format = True
    else:
        matrix.sum_duplicates()
        if value is None:
            matrix.data[:] = 1
    return matrix


def label_components(size: int, source: Ints, target: Ints, compiled: bool = False) -> Ints:
    """Each node's weakly connected component, numbered in the order of their first nodes."""
    if compiled or len(source) > MAX_SCIPY_EDGE_COUNT:
        source, target = as_read_only(source, np.int32), as_read_only(target, np.int32)
        return merge_components(np.arange(size, dtype=np.int32), source, target)
    matrix = sparse.csr_array((np.ones(len(source)), (source, target)), (size, size))
    return csgraph.connected_components(matrix, directed=False)[1]


def extract_submatrix(adjacency: sparse.csr_array, nodes: Ints) -> sparse.csr_array:
    """The rows and columns of `nodes`, which are ascending. For all nodes, `adjacency` itself."""
    return adjacency if len(nodes) == adjacency.shape[0] else adjacency[nodes][:, nodes]


@kernel
def scatter_edges(
    source: Ints, target: Ints, value: Floats, two_way: Bools, indptr: Ints, indices: Ints, data: Floats
) -> bool:
    """A counting sort by row. Returns whether the edges were sorted, which leaves every row sorted."""
    is_sorted, last_key = True, np.int64(-1)
    for edge in range(len(source)):
        tail, head = np.uint32(source[edge]), np.uint32(target[edge])
        indptr[tail + 2] += 1
        if two_way[edge]:
            indptr[head + 2] += 1
        key = np.int64(tail) << 32 | np.int64(head)
        is_sorted &= (key > last_key) & (two_way[edge] == two_way[0]) & ((tail < head) | (not two_way[edge]))
        last_key = key
    for row in range(2, len(indptr)):
        indptr[row] += indptr[row - 1]
    # indptr[row + 1] is the write cursor of `row`, and so finishes at the start of the next row.
    cursors, weighted = indptr[1:], len(value) > 0
    for edge in range(len(source)):
        tail, head = np.uint32(source[edge]), np.uint32(target[edge])
        entry = np.uint32(cursors[tail])
        cursors[tail] += 1
        indices[entry] = head
        if weighted:
            data[entry] = value[edge]
        if two_way[edge]:
            entry = np.uint32(cursors[head])
            cursors[head] += 1
            indices[entry] = tail
            if weighted:
                data[entry] = value[edge]
    return is_sorted


@kernel
def merge_components(parent: Ints, source: Ints, target: Ints) -> Ints:
    """Rem's union-find with splicing. parent[i] <= i, so a root is its tree's lowest index."""
    for edge in range(len(source)):
        a, b = np.uint32(source[edge]), np.uint32(target[edge])
        while parent[a] != parent[b]:
            if parent[a] < parent[b]:
                a, b = b, a
            old_parent = np.uint32(parent[a])
            parent[a] = parent[b]
            a = old_parent
    root_count = 0
    for node in range(len(parent)):
        is_root = parent[node] == node
        parent[node] = root_count if is_root else parent[parent[node]]
        root_count += is_root
    return parent
