"""A sparse matrix in coordinate format, which is fast to build from a graph's edges.

A loop over arcs, unlike one over CSR rows, has no branch mispredictions, which dominate the time on sparse
graphs. The arcs are ordered so that the same loop also solves triangular systems.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...compute.arrays import Index, as_indices
from ...compute.jit import kernel
from ...graph import Bools, Floats, Graph, Ints


@dataclass(frozen=True)
class ArcList:
    """M[head, tail] = weight. `weights` is empty for unit weights.

    The first `split` arcs are the lower triangle by ascending tail; the rest, the upper by descending tail.
    """

    tails: Ints
    heads: Ints
    weights: Floats
    split: int
    size: int
    symmetric: bool

    @classmethod
    def from_graph(cls, graph: Graph, direction: str = "in") -> ArcList:
        """Row i holds the strengths of node i's arcs in `direction`."""
        tails, heads, _, two_way = graph.edges
        reverse = graph.directed and direction == "out"
        if graph.directed and two_way.any():
            return cls.from_matrix(graph.arcs if reverse else graph.arcs.T, False)
        tails, heads = map(as_indices, (heads, tails) if reverse else (tails, heads))
        weights = graph.strengths.copy() if graph.weighted else np.zeros(0)
        arrays = _sort_arcs(tails, heads, weights, len(graph), not graph.directed)
        return cls(*arrays, len(graph), not graph.directed)

    @classmethod
    def from_matrix(cls, matrix: sparse.sparray, symmetric: bool) -> ArcList:
        entries = sparse.coo_array(matrix)
        tails, heads, size = as_indices(entries.col), as_indices(entries.row), entries.shape[0]
        return cls(*_sort_arcs(tails, heads, entries.data, size, False), size, symmetric)

    def __matmul__(self, vector: Floats) -> Floats:
        result = np.zeros(self.size)
        accumulate_product(self.tails, self.heads, self.weights, vector, result)
        return result

    def sum_rows(self) -> Floats:
        return self @ np.ones(self.size)

    def sum_columns(self) -> Floats:
        result = np.zeros(self.size)
        endpoints = (self.tails, self.heads) if self.symmetric else (self.heads, self.tails)
        accumulate_product(*endpoints, self.weights, np.ones(self.size), result)
        return result

    def select_nodes(self, mask: Bools) -> ArcList:
        """The rows and columns where `mask` is true."""
        if mask.all():
            return self
        arrays = _filter_arcs(self.tails, self.heads, self.weights, self.split, mask)
        return ArcList(*arrays, int(mask.sum()), self.symmetric)

    def to_scipy(self) -> sparse.csr_array:
        data = self.weights if len(self.weights) else np.ones(len(self.tails))
        coords = self.heads.view(np.int32), self.tails.view(np.int32)
        return sparse.csr_array((data, coords), shape=(self.size, self.size))


@kernel
def accumulate_product(tails: Ints, heads: Ints, weights: Floats, vector: Floats, result: Floats) -> None:
    """result += M · vector."""
    if len(weights):
        for arc in range(len(tails)):
            result[heads[arc]] += weights[arc] * vector[tails[arc]]
    else:
        for arc in range(len(tails)):
            result[heads[arc]] += vector[tails[arc]]


@kernel
def _sort_arcs(
    tails: Ints, heads: Ints, weights: Floats, size: int, mirrored: bool
) -> tuple[Ints, Ints, Floats, int]:
    """A counting sort: an arc's key is its tail in the lower triangle, and 2n − 1 − tail in the upper."""
    cursors, max_key = np.zeros(2 * size + 1, Index), np.uint64(2 * size - 1)
    for arc in range(len(tails)):
        tail, head = tails[arc], heads[arc]
        cursors[tail if tail < head else max_key - tail] += 1
        if mirrored:
            cursors[max_key - head if tail < head else head] += 1
    count = 0
    for key in range(len(cursors)):
        cursors[key], count = count, count + cursors[key]
    split, weighted = cursors[size], len(weights) > 0
    new_tails, new_heads = np.empty(count, Index), np.empty(count, Index)
    new_weights = np.empty(count * weighted)
    for arc in range(len(tails)):
        tail, head = tails[arc], heads[arc]
        for _ in range(1 + mirrored):
            key = tail if tail < head else max_key - tail
            index = cursors[key]
            cursors[key] = index + 1
            new_tails[index], new_heads[index] = tail, head
            if weighted:
                new_weights[index] = weights[arc]
            tail, head = head, tail
    return new_tails, new_heads, new_weights, int(split)


@kernel
def _filter_arcs(
    tails: Ints, heads: Ints, weights: Floats, split: int, mask: Bools
) -> tuple[Ints, Ints, Floats, int]:
    new_index = (np.cumsum(mask) - 1).astype(Index)
    new_tails, new_heads, new_weights = np.empty_like(tails), np.empty_like(heads), np.empty_like(weights)
    count, new_split = np.uint64(0), 0
    for arc in range(len(tails)):
        new_tails[count], new_heads[count] = new_index[tails[arc]], new_index[heads[arc]]
        if len(weights):
            new_weights[count] = weights[arc]
        count += np.uint64(mask[tails[arc]] & mask[heads[arc]])
        new_split += (arc < split) & mask[tails[arc]] & mask[heads[arc]]
    return new_tails[:count], new_heads[:count], new_weights[:count], new_split
