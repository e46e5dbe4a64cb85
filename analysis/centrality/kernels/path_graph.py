"""The input of the shortest-path kernels, and its validation."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ...compute.arrays import Index
from ...compute.csr import CSR
from ...edges import Edges
from ...errors import IGNORE_WEIGHTS, EigencutError
from ...graph import Floats, Graph, Ints
from ...memo import memoize_on_graph

_MAX_LENGTH = 1e280  # the sum of all distances stays finite below this


class PathGraph(NamedTuple):
    """`matrix` holds the arc lengths. As the endpoint of a path, a node counts `multiplicity` times.

    `edges` maps each arc to its edge index, and is empty for sums by node. Path lengths whose relative
    difference is below `tolerance` are equal.
    """

    matrix: CSR
    multiplicity: Floats
    edges: Ints = np.zeros(0, Index)
    tolerance: float = 1e-13  # so that 0.1 + 0.7 ties with 0.3 + 0.5


def split_mixed_edges(graph: Graph) -> Graph:
    """`graph`, with each undirected edge of a directed graph replaced by two arcs."""
    return _split_two_way_edges(graph) if graph.directed and graph.edges.two_way.any() else graph


@memoize_on_graph
def _split_two_way_edges(graph: Graph, /) -> Graph:
    edges = Edges.from_matrix(graph.arcs, directed=True)
    return replace(graph, edges=edges, weights="strength", rows=None)


def get_arc_matrix(graph: Graph, reverse: bool = False) -> sparse.csr_array:
    """The adjacency matrix, transposed if `reverse`."""
    return graph.arcs.T.tocsr() if reverse and graph.directed else graph.arcs


def get_inflow(graph: Graph, direction: str) -> sparse.csr_array:
    """Row i holds the strengths of node i's arcs in `direction`."""
    return get_arc_matrix(graph, reverse=direction == "in")


def to_lengths(matrix: sparse.csr_array) -> Floats:
    """1 / strength, or inf near underflow. `require_finite_distances` ensures no path needs such an arc."""
    return np.divide(1, matrix.data, out=np.full(matrix.nnz, np.inf), where=matrix.data > 1e-10 / _MAX_LENGTH)


def build_path_graph(graph: Graph, with_lengths: bool, reverse: bool = False) -> PathGraph:
    matrix = get_arc_matrix(graph, reverse)
    lengths = to_lengths(matrix) if with_lengths else np.zeros(0)
    return PathGraph(CSR.from_scipy(matrix, lengths), np.ones(len(graph)))


def require_bounded_weights(graph: Graph) -> None:
    """Raise if the weights are invalid or their sums could overflow. Only the maximum strength is bounded."""
    graph.require_usable_weights()
    if graph.weighted and not 1 / _MAX_LENGTH < graph.strengths.max() < _MAX_LENGTH:
        raise EigencutError(
            f"The largest strength is {graph.strengths.max():g}; centrality needs one from "
            f"{1 / _MAX_LENGTH:g} to {_MAX_LENGTH:g}. Rescale the weights or ignore them.",
            IGNORE_WEIGHTS,
        )


def require_finite_distances(graph: Graph) -> None:
    """Raise if an edge is longer than `_MAX_LENGTH` and no path of shorter edges bypasses it."""
    if not graph.weighted or not (is_tiny := graph.strengths < 1 / _MAX_LENGTH).any():
        return
    labels = csgraph.connected_components(graph.arcs >= 1 / _MAX_LENGTH, connection="strong")[1]
    if (is_bridge := is_tiny & (labels[graph.edges.source] != labels[graph.edges.target])).any():
        source, target, weight, two_way = (column[is_bridge.argmax()] for column in graph.edges)
        edge = f"{graph.label(source)}{'–' if two_way else '→'}{graph.label(target)}"
        raise EigencutError(
            f"The edge {edge}, of {graph.weights} {weight:g}, makes the sum of distances overflow. "
            "Remove it, use PageRank, or ignore the weights.",
            {"Use PageRank": {"measure": "pagerank"}, **IGNORE_WEIGHTS},
        )
