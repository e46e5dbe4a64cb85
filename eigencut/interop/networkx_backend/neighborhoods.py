"""networkx's local measures: cores and triangles.

Degree centrality is left to networkx, which computes it faster than the graph can be converted.
"""

from collections.abc import Hashable, Sized
from typing import Any

import networkx as nx
import numpy as np

from eigencut.analysis.centrality.kernels.cores import compute_core_numbers
from eigencut.analysis.centrality.kernels.triangles import compute_constraints, merge_arcs, sum_triangles
from eigencut.analysis.centrality.measures.clustering import compute_local_clustering, count_max_triangles
from eigencut.analysis.centrality.statistics import compute_assortativity
from eigencut.analysis.compute.arrays import as_indices

from .conversion import Values, decline_if, decline_options, extract_edges, to_graph, to_node_dict


def core_number(G: nx.Graph) -> Values:
    source, target = extract_edges(G, None)[:2]
    return to_node_dict(G, compute_core_numbers(as_indices(source), as_indices(target), len(G)).astype(int))


def clustering(G: nx.Graph, nodes: Any = None, weight: Hashable = None) -> Values:
    decline_options(nodes=nodes)
    return to_node_dict(G, compute_local_clustering(to_graph(G, weight)))


def average_clustering(
    G: nx.Graph, nodes: Any = None, weight: Hashable = None, count_zeros: bool = True
) -> float:
    decline_options(nodes=nodes)
    values = compute_local_clustering(to_graph(G, weight))
    return float(values.sum()) / (len(values) if count_zeros else int(np.count_nonzero(values)))


def triangles(G: nx.Graph, nodes: Any = None) -> Values:
    decline_options(nodes=nodes)
    return to_node_dict(G, sum_triangles(to_graph(G)).astype(int))


def transitivity(G: nx.Graph) -> float:
    decline_if(G.is_directed(), "transitivity on a directed graph")
    graph = to_graph(G)
    return float(sum_triangles(graph).sum() / (count_max_triangles(graph).sum() or 1))


def constraint(G: nx.Graph, nodes: Any = None, weight: Hashable = None) -> Values:
    decline_if(not len(G), "a graph without nodes")
    is_small_subset = nodes is not None and not (isinstance(nodes, Sized) and 2 * len(nodes) >= len(G))
    decline_if(is_small_subset, "`nodes` with under half of G, for which networkx is faster")
    values = to_node_dict(G, compute_constraints(merge_arcs(to_graph(G, weight))))
    return values if nodes is None else {node: values[node] if G[node] else np.nan for node in nodes}


def degree_assortativity_coefficient(
    G: nx.Graph, x: str = "out", y: str = "in", weight: Hashable = None, nodes: Any = None
) -> float:
    decline_options(weight=weight, nodes=nodes)
    decline_if(G.is_directed() and (x, y) != ("out", "in"), f"{x=}, {y=}")
    coefficient = compute_assortativity(to_graph(G))
    return np.nan if coefficient is None else coefficient
