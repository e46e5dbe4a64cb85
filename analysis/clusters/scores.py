"""Clustering scores: agreement with true groups or another clustering, and modularity."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from ..coercion import accept_any_source
from ..errors import EigencutError
from ..graph import Bools, Graph, Ints
from ..result import Result
from ..transforms.node_values import Column, align_to_nodes, encode_groups, get_node_values
from .network import get_network


@dataclass(frozen=True, eq=False, repr=False)
class Agreement:
    """Each node's group and cluster, from 0, or -1 for none. Every score is computed when first read."""

    groups: Ints
    clusters: Ints

    def __repr__(self) -> str:
        return f"<Agreement: ari {self.ari}, nmi {self.nmi}, {self.scored:,} nodes scored>"

    @cached_property
    def _pairs(self) -> tuple[Ints, Ints]:
        is_scored = (self.groups >= 0) & (self.clusters >= 0)
        return self.groups[is_scored], self.clusters[is_scored]

    @property
    def scored(self) -> int:
        return len(self._pairs[0])

    @cached_property
    def ari(self) -> float | None:
        return _compute_ari(*self._pairs) if self.scored else None

    @cached_property
    def nmi(self) -> float | None:
        from sklearn.metrics import normalized_mutual_info_score

        return float(normalized_mutual_info_score(*self._pairs)) if self.scored else None

    @cached_property
    def counts(self) -> sparse.csr_array:
        """The number of nodes by group and cluster."""
        shape = self.groups.max(initial=-1) + 1, self.clusters.max(initial=-1) + 1
        return sparse.csr_array((np.ones(self.scored, np.int32), self._pairs), shape=shape)

    @property
    def table(self) -> Ints:
        """`counts` as a dense array."""
        return self.counts.toarray()

    @cached_property
    def match(self) -> Ints:
        """For each cluster a group of its own, or -1, so that the fewest nodes are misplaced."""
        group_count, cluster_count = self.counts.shape
        if not self.scored:
            return np.full(cluster_count, -1)
        counts, dummies = self.counts.tocoo(), np.arange(cluster_count)
        # Add a dummy group per cluster, so that a full matching exists.
        cells = np.append(counts.col, dummies), np.append(counts.row, group_count + dummies)
        padded = sparse.csr_array((np.append(counts.data + 1, np.ones(cluster_count)), cells))
        match = csgraph.min_weight_full_bipartite_matching(padded, maximize=True)[1]
        return np.where(match < group_count, match, -1)

    @cached_property
    def misplaced(self) -> Bools:
        matched = np.append(self.match, -1)[self.clusters]
        return (self.groups >= 0) & (self.clusters >= 0) & (matched != self.groups)


def _compute_ari(groups: Ints, clusters: Ints) -> float:
    """scikit-learn's takes a second to import in each new worker, and then 1 ms per call."""
    cells = groups.astype(np.int64) * (clusters.max() + 1) + clusters
    sizes = (np.unique_counts(codes).counts for codes in (cells, groups, clusters))
    both, in_group, in_cluster = (int(counts @ (counts - 1)) for counts in sizes)  # ordered pairs
    pair_count, expected = len(groups) * (len(groups) - 1), in_group * in_cluster
    maximum = pair_count * (in_group + in_cluster) - 2 * expected
    return 2 * (pair_count * both - expected) / maximum if maximum else 1.0


def agreement(labels: Column, truth: Column) -> Agreement:
    """Compare clusters with true groups or with other clusters, as numbers or text.

    Series and dicts are matched by node id, and a node with -1 or no value is not scored. ARI is Hubert and
    Arabie's (1985), and NMI divides by the mean of the two entropies.

    >>> ec.agreement([0, 0, 1, 1], ["b", "b", "a", "a"]).ari
    1.0
    """
    labels, truth = (get_node_values(part) if isinstance(part, Result) else part for part in (labels, truth))
    labels, truth = (pd.Series(part) if isinstance(part, Mapping) else part for part in (labels, truth))
    if isinstance(labels, pd.Series):
        truth = align_to_nodes(labels.index, truth)
    clusters, groups = encode_groups(labels), encode_groups(truth)
    if len(clusters) != len(groups):
        raise EigencutError(
            f"labels has length {len(clusters):,} but truth has {len(groups):,}. Give one of each per node."
        )
    return Agreement(groups, clusters)


@accept_any_source
def modularity(graph: Graph, labels: Column) -> float:
    """The share of weight inside clusters, less what the degrees alone would put there (Newman, 2004).

    Uses the strengths of the undirected view. Each node labeled -1 counts as a cluster of its own.

    >>> round(ec.modularity(ec.load("six"), [0, 0, 0, 1, 1, 1]), 2)
    0.25
    """
    return compute_modularity(graph, encode_labels(graph, labels))


def compute_modularity(graph: Graph, codes: Ints) -> float:
    if codes.min(initial=0) < 0:
        codes = np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)
    return get_network(graph).compute_modularity(codes)


def encode_labels(graph: Graph, labels: Column) -> Ints:
    """Encode `labels` as integers in node order, with -1 for a missing label."""
    graph.require_usable_weights()
    codes = encode_groups(align_to_nodes(graph.nodes, labels))
    if len(codes) != len(graph):
        raise EigencutError(f"labels has length {len(codes):,}; expected {len(graph):,}, one per node.")
    return codes
