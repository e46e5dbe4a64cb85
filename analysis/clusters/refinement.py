"""Refinement of cluster labels on the graph, by mean-field inference.

The model is a degree-corrected planted partition, with one edge rate inside clusters and a lower one
between them (Karrer and Newman, 2011). Each node has a belief over the clusters, and updates it from its
neighbors' beliefs. Unlike modularity, this has no bias toward clusters of equal size.
"""

import numpy as np
from scipy import sparse

from ..graph import Ints
from .description_length import compute_log_likelihood
from .kernels.mean_field import update_beliefs
from .network import Network

_MAX_SWEEP_COUNT = 6
_BELIEFS_PER_NODE = 8  # so that the cost does not grow with k


def infer_labels(network: Network, labels: Ints) -> Ints:
    """Each node's most probable cluster. Weakly supported clusters may become empty."""
    sizes = np.bincount(labels).astype(float)
    volumes = np.bincount(labels, network.degrees) / network.volume
    clusters = np.zeros((len(labels), min(len(sizes), _BELIEFS_PER_NODE)), np.uint32)
    beliefs = np.zeros(clusters.shape, np.float32)
    clusters[:, 0], beliefs[:, 0] = labels, 1
    internal, active = 1 - network.sum_cut_weights(labels) / network.degrees, np.ones(len(labels), bool)
    arrays = network.matrix, network.degrees, network.effective_degrees
    max_observed = 1 - 0.5 / network.matrix.nnz
    for _ in range(_MAX_SWEEP_COUNT):
        observed = min(float((network.degrees * internal).sum()) / network.volume, max_observed)
        expected = float(volumes @ volumes)
        if observed <= expected + 1e-9 or not active.any():
            break
        rate_in, rate_out = observed / expected, (1 - observed) / (1 - expected)
        update_beliefs(*arrays, rate_in, rate_out, clusters, beliefs, volumes, sizes, internal, active)
    return clusters[:, 0].astype(np.int64)


def refine_labels(network: Network, labels: Ints) -> Ints:
    """`infer_labels`, but no cluster is emptied. None spreads to another component."""
    refined, sizes = infer_labels(network, labels), np.bincount(labels)
    # Restore weakly supported clusters, such as all in a tiny graph, unless that lowers modularity.
    for cluster in np.flatnonzero(np.bincount(refined, minlength=len(sizes)) <= 1 + sizes // 10):
        restored = np.where(labels == cluster, cluster, refined)
        if network.compute_modularity(restored) >= network.compute_modularity(refined):
            refined = restored
    while not (counts := np.bincount(refined, minlength=len(sizes))).all():
        # Restoring a node can empty another cluster, but each node is restored at most once.
        members = np.flatnonzero(labels == counts.argmin())
        refined[members[network.degrees[members].argmin()]] = counts.argmin()
    # With very small clusters the beliefs can flatten, so that the refined labels fit worse.
    worse = network.compute_modularity(refined) < network.compute_modularity(labels)
    if worse and compute_log_likelihood(network, refined) < compute_log_likelihood(network, labels):
        return labels
    return refined


def make_connected(network: Network, labels: Ints) -> Ints:
    """Keep each cluster's largest connected component, and reassign the others to adjacent clusters."""
    components = network.label_components(labels)
    count = int(components.max()) + 1
    clusters = np.empty(count, np.int64)
    clusters[components] = labels
    by_size = np.argsort(-np.bincount(components), kind="stable")
    largest = by_size[np.unique(clusters[by_size], return_index=True)[1]]
    if len(largest) == count:
        return labels
    seeds = np.full(count, -1)
    seeds[largest] = clusters[largest]
    filled = propagate_labels(network.contract_nodes(components).adjacency, seeds)
    return np.where(filled < 0, clusters, filled)[components]


def propagate_labels(adjacency: sparse.csr_array, labels: Ints) -> Ints:
    """Breadth first, assign each node labeled -1 to the adjacent cluster with the largest edge weight."""
    labels = labels.copy()
    frontier = np.flatnonzero(labels < 0)
    while len(frontier):
        edges = adjacency[frontier].tocoo()
        labeled = labels[edges.col] >= 0
        if not labeled.any():
            break
        coords = edges.row[labeled], labels[edges.col[labeled]]
        weights = sparse.csr_array((edges.data[labeled], coords)).tocoo()
        order = np.lexsort((weights.data, weights.row))
        last = order[np.diff(weights.row[order], append=-1) != 0]
        labels[frontier[weights.row[last]]] = weights.col[last]
        reached = np.unique(edges.col[labels[frontier[edges.row]] >= 0])
        frontier = reached[labels[reached] < 0]
    return labels
