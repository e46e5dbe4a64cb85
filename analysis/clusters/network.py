"""The graph representation of the clustering kernels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from ..compute.adjacency import extract_submatrix
from ..compute.contraction import contract_nodes
from ..compute.csr import CSR
from ..graph import Edges, Floats, Graph, Ints
from ..memo import memoize_on_graph
from .kernels.local_moving import find_component_roots, renumber_labels, sum_cut_weights

_MAX_SHUFFLE_BLOCK_COUNT = 4096  # larger graphs are shuffled in contiguous blocks, for cache locality


@dataclass(frozen=True, eq=False)
class Network:
    """A symmetric `matrix` without a diagonal. After a contraction, `degrees` include internal edges."""

    matrix: CSR
    degrees: Floats

    @classmethod
    def from_adjacency(cls, adjacency: sparse.csr_array) -> Network:
        adjacency.sort_indices()
        return cls(CSR.from_scipy(adjacency), adjacency @ np.ones(adjacency.shape[0]))

    def __len__(self) -> int:
        return len(self.degrees)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        return self.matrix.to_scipy()

    @cached_property
    def volume(self) -> float:
        return float(self.degrees.sum())

    @cached_property
    def effective_degrees(self) -> Floats:
        """The effective number of each node's edges, (Σw)² / Σw². Every node must have an edge."""
        indptr, _, data = self.matrix
        transitions = data / np.repeat(self.degrees, np.diff(indptr))
        return 1 / np.add.reduceat(transitions**2, indptr[:-1])

    def sum_cut_weights(self, labels: Ints) -> Floats:
        """For each node, the weight of its edges to other clusters."""
        return sum_cut_weights(self.matrix, labels.astype(np.uint32, copy=False))

    def compute_cut_fractions(self, labels: Ints) -> tuple[float, float]:
        """The fraction of the weight between clusters: observed, and expected in the configuration model."""
        volumes = np.bincount(labels, self.degrees)
        volumes = volumes / volumes.sum()
        return float(self.sum_cut_weights(labels).sum() / self.volume), float(volumes @ (1 - volumes))

    def compute_modularity(self, labels: Ints, resolution: float = 1.0) -> float:
        if not self.volume:
            return 0.0
        observed, expected = self.compute_cut_fractions(labels)
        return expected - observed + (1 - resolution) * (1 - expected)

    def label_components(self, labels: Ints) -> Ints:
        """Label the connected components of every cluster, from 0."""
        roots = find_component_roots(self.matrix, labels.astype(np.uint32, copy=False))
        renumber_labels(roots)
        return roots

    def contract_nodes(self, labels: Ints) -> Network:
        """One node per label, from 0 to the highest."""
        degrees = np.bincount(labels, self.degrees).astype(float, copy=False)
        return Network(contract_nodes(self.matrix, labels, len(degrees)), degrees)

    def shuffle_nodes(self, rng: np.random.Generator) -> Ints:
        block_size = len(self) // _MAX_SHUFFLE_BLOCK_COUNT + 1
        offsets = np.arange(0, len(self), block_size, dtype=np.uint32)
        rng.shuffle(offsets)
        if block_size == 1:
            return offsets
        order = (offsets[:, None] + rng.permutation(block_size).astype(np.uint32)).ravel()
        return order[order < len(self)]


def get_network(graph: Graph, component_count: int | None = None) -> Network:
    """The memoized undirected view of `graph`, or of its `component_count` largest components."""
    includes_all = component_count is None or component_count == graph.component_count
    return _build_network(graph, None if includes_all else component_count)


@memoize_on_graph
def _build_network(graph: Graph, component_count: int | None, /) -> Network:
    graph.build_with_kernels()
    if component_count is None:
        return Network.from_adjacency(graph.undirected)
    members = np.flatnonzero(graph.components < component_count)
    return Network.from_adjacency(extract_submatrix(graph.undirected, members))


def wrap_adjacency(adjacency: sparse.csr_array) -> Graph:
    """Wrap a symmetric matrix of strengths in a `Graph` whose node ids are the row indices."""
    nodes = pd.RangeIndex(adjacency.shape[0])
    edges = Edges.from_matrix(adjacency, directed=False)
    return Graph(nodes, edges, False, "strength", pd.DataFrame(index=nodes))
