"""networkx's communities and modularity."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import replace
from itertools import islice, repeat
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from networkx.algorithms.community import is_partition
from networkx.algorithms.community.quality import NotAPartition
from networkx.utils import create_py_random_state

from eigencut.analysis.clusters.communities import run_leiden
from eigencut.analysis.clusters.network import get_network
from eigencut.analysis.declarations import SEED
from eigencut.analysis.graph import Ints

from .conversion import decline_if, decline_options, extract_edges, is_integral, read_loop_weights, to_graph
from .louvain import compute_modularity, iter_louvain_levels

_DEFAULT_THETA = 0.01  # networkx's nearly greedy refinement; Eigencut's is greedy


def louvain_communities(
    G: nx.Graph,
    weight: Hashable = "weight",
    resolution: float = 1,
    threshold: float = 1e-7,
    max_level: int | None = None,
    seed: Any = None,
) -> list[set[Hashable]]:
    if max_level is not None and max_level <= 0:
        raise ValueError("max_level argument must be a positive integer or None")
    graph = to_graph(G, weight)
    if not graph.edge_count:
        return [{node} for node in G]
    # The rounding of a sum of fractions depends on its order, and decides ties between communities.
    total = graph.edges.weight.sum() if is_integral(graph) else G.size(weight)
    levels = iter_louvain_levels(graph, float(total), resolution, threshold, create_py_random_state(seed))
    *_, labels = islice(levels, max_level)
    return _group_nodes(G, labels)


def leiden_communities(
    G: nx.Graph,
    *,
    weight: Hashable = "weight",
    resolution: float = 1,
    max_level: int | None = None,
    seed: Any = None,
    metric: str = "cpm",
    theta: float = _DEFAULT_THETA,
) -> list[set[Hashable]]:
    decline_options(max_level=max_level)
    decline_if(metric != "modularity", f"metric={metric!r}")
    decline_if(theta != _DEFAULT_THETA, f"theta={theta!r}")
    decline_if(G.is_directed(), "Leiden with directed modularity")
    decline_if(not 0 <= resolution < np.inf, f"resolution={resolution!r}")
    network = get_network(to_graph(G, weight, zeros="drop"))
    if not network.volume:
        return [{node} for node in G]
    network = replace(network, degrees=network.degrees + 2 * read_loop_weights(G, weight))
    leiden_seed = create_py_random_state(seed).randrange(0, int(SEED.high))
    return _group_nodes(G, pd.factorize(run_leiden(network, resolution, leiden_seed))[0])


def modularity(
    G: nx.Graph,
    communities: Iterable[Collection[Hashable]],
    weight: Hashable = "weight",
    resolution: float = 1,
) -> float:
    edges = extract_edges(G, weight, zeros="drop")
    decline_if(not len(edges.source), "a graph without edges")  # before consuming `communities`
    groups = list(communities)
    label_by_node = {node: label for label, group in enumerate(groups) for node in group}
    labels = np.fromiter(map(label_by_node.get, G, repeat(-1)), np.intp, len(G))
    if labels.min() < 0 or (sum(map(len, groups)) != len(G) and not is_partition(G, groups)):
        raise NotAPartition(G, groups)
    return compute_modularity(edges[:3], labels, G.is_directed(), resolution)


def _group_nodes(network: nx.Graph, labels: Ints) -> list[set[Hashable]]:
    groups: list[set[Hashable]] = [set() for _ in range(labels.max() + 1)]
    for node, label in zip(network, labels.tolist(), strict=True):
        groups[label].add(node)
    return groups
