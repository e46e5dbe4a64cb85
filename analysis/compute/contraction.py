"""Graph contraction: one node per label, with the summed weights between labels."""

import numpy as np

from .arrays import Index, Ints
from .csr import CSR
from .jit import kernel
from .prefetch import MAX_CACHED_NODES, prefetch_rows


def contract_nodes(matrix: CSR, labels: Ints, label_count: int, descending: bool = False) -> CSR:
    """Contract a weighted, symmetric `matrix`. Edges within a label, and zero weights, are dropped.

    A row lists its neighbors in order of first appearance, over the label's nodes in ascending or
    `descending` order. That order breaks the ties of the heuristics that read the result.
    """
    capacity = min(matrix.nnz, label_count**2) + 1  # the kernel writes an entry before it counts it
    result = CSR(np.empty(label_count + 1, Index), np.empty(capacity, Index), np.empty(capacity))
    _fill_contraction(matrix, labels.astype(Index, copy=False), descending, result)
    indptr, indices, data = result
    return CSR(indptr, indices[: indptr[-1]], data[: indptr[-1]])


@kernel
def _fill_contraction(matrix: CSR, labels: Ints, descending: bool, result: CSR) -> None:
    (indptr, indices, data), (new_indptr, new_indices, new_data) = matrix, result
    node_count, label_count = len(labels), len(new_indptr) - 1
    offsets, members = np.zeros(label_count + 1, Index), np.zeros(node_count, Index)  # a counting sort
    weight_to = np.zeros(label_count)
    for label in labels:
        offsets[label] += 1
    for label in range(label_count):
        offsets[label + 1] += offsets[label]
    for step in range(node_count):
        node = step if descending else node_count - 1 - step
        offsets[labels[node]] -= 1
        members[offsets[labels[node]]] = node
    end = np.uint64(0)
    for label in range(label_count):
        new_indptr[label] = end
        weight_to[label] = 1  # so that it never counts as its own neighbor
        for step in range(offsets[label], offsets[label + 1]):
            if node_count > MAX_CACHED_NODES:
                prefetch_rows(indptr, indices, data, labels, weight_to, members, step)
            for entry in range(indptr[members[step]], indptr[members[step] + 1]):
                neighbor = new_indices[end] = labels[indices[entry]]
                end += np.uint64((weight_to[neighbor] == 0) & (data[entry] != 0))
                weight_to[neighbor] += data[entry]
        weight_to[label] = 0
        for entry in range(np.uint64(new_indptr[label]), end):
            new_data[entry] = weight_to[new_indices[entry]]
            weight_to[new_indices[entry]] = 0
    new_indptr[label_count] = end
