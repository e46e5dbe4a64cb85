"""The measures that sum over triangles. On a dense graph they multiply matrices instead."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from ...compute.arrays import as_indices
from ...compute.csr import CSR
from ...compute.jit import kernel
from ...compute.triangles import add_triangles_by_edge, orient_edges, sum_triangles_by_node
from ...edges import Edges
from ...graph import Floats, Graph, Ints

_MAX_SPARSE_DENSITY = 0.1  # above this, a dense matrix product is faster


def merge_arcs(graph: Graph, power: float = 1) -> Graph:
    """An undirected graph in which an edge weighs Σ (strength / max strength) ** `power` over its arcs."""
    if graph.directed:
        arcs = graph.adjacency
        arcs.data = _normalize_strengths(arcs.data, power)
        edges = Edges.from_matrix(arcs + arcs.T, directed=False)
    elif graph.weighted:
        edges = graph.edges._replace(weight=_normalize_strengths(graph.strengths, power))
    else:
        return graph
    return replace(graph, edges=edges, directed=False, weights="strength", rows=None)


def extract_neighborhood(graph: Graph, node: int) -> tuple[Ints, Floats, sparse.csr_array]:
    """The neighbors of `node`, the weights of its edges to them, and their adjacency matrix."""
    row = graph.undirected[[node]]
    return row.indices, row.data, graph.undirected[row.indices][:, row.indices]


def sum_triangles(graph: Graph) -> Floats:
    """For each node of an undirected graph, Σ over its triangles of their weights' product: diag(W³) / 2."""
    if not _is_dense(graph):
        return sum_triangles_by_node(_orient_graph(graph))
    matrix = _build_dense_matrix(graph)
    return np.einsum("ij,ij->i", matrix @ matrix.T, matrix) / 2


def compute_constraints(graph: Graph) -> Floats:
    """For each node i of an undirected graph, Σ over its neighbors j of (p(i, j) + Σₖ p(i, k) p(k, j))².

    p(i, j) is w(i, j) over the weighted degree of i. An isolated node gets NaN.
    """
    if not _is_dense(graph):
        oriented = _orient_graph(graph)
        return _sum_constraints(oriented if graph.weighted else oriented._replace(data=np.ones(oriented.nnz)))
    matrix = _build_dense_matrix(graph)
    degrees = matrix.sum(axis=1, keepdims=True)
    degrees[isolated := degrees == 0] = 1
    factor = matrix / np.sqrt(degrees.T)  # a product with its own transpose takes half the time
    local = (matrix + (matrix > 0) * (factor @ factor.T)) / degrees
    return np.where(isolated[:, 0], np.nan, np.einsum("ij,ij->i", local, local))


def _normalize_strengths(strengths: Floats, power: float) -> Floats:
    """Never rounds to 0, which would remove the edge."""
    return np.maximum(strengths / strengths.max(initial=0), np.finfo(float).tiny) ** power


def _is_dense(graph: Graph) -> bool:
    return graph.edge_count > _MAX_SPARSE_DENSITY * len(graph) ** 2 / 2


def _build_dense_matrix(graph: Graph) -> Floats:
    (source, target, weight, _), matrix = graph.edges, np.zeros((len(graph), len(graph)))
    matrix[source, target] = matrix[target, source] = weight if graph.weighted else 1
    return matrix


def _orient_graph(graph: Graph) -> CSR:
    source, target, weight, _ = graph.edges
    weight = weight if graph.weighted else np.zeros(0)
    return orient_edges(as_indices(source), as_indices(target), weight, len(graph))


@kernel
def _sum_constraints(matrix: CSR) -> Floats:
    """For the edge i–j, `investment` is w(i, j) + Σₖ w(i, k) w(k, j) / degree(k), which is symmetric."""
    indptr, indices, data = matrix
    degrees, investment = np.zeros(len(indptr) - 1), data.copy()
    for node in range(len(degrees)):
        for arc in range(indptr[node], indptr[node + 1]):
            degrees[node] += data[arc]
            degrees[indices[arc]] += data[arc]
    add_triangles_by_edge(matrix, degrees, investment)
    sums = np.where(degrees > 0, 0.0, np.nan)
    for node in range(len(degrees)):
        for arc in range(indptr[node], indptr[node + 1]):
            sums[node] += np.square(investment[arc] / degrees[node])
            sums[indices[arc]] += np.square(investment[arc] / degrees[indices[arc]])
    return sums
