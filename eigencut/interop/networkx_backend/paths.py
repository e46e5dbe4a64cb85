"""networkx's measures of shortest paths, in which a weight is a length."""

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
from networkx.utils import create_py_random_state

from eigencut.analysis.centrality.kernels.distance_sums import sum_distances
from eigencut.analysis.centrality.kernels.path_graph import build_path_graph, require_bounded_weights
from eigencut.analysis.centrality.kernels.searches import DEPENDENCIES, DISTANCES, EDGE_DEPENDENCIES, Search
from eigencut.analysis.centrality.kernels.shortest_path_dag import MIN_LENGTH_RATIO
from eigencut.analysis.centrality.kernels.source_sums import sum_from_sources, sum_over_sources
from eigencut.analysis.centrality.statistics import summarize_distances
from eigencut.analysis.compute.arrays import Index
from eigencut.analysis.compute.simd import BITS
from eigencut.analysis.graph import Floats, Graph, Ints

from .conversion import Values, decline_if, decline_options, is_connected, is_integral, to_graph, to_node_dict

_EXACT_TOLERANCE = 2.0**-53  # with it, path lengths tie only if their floats are equal


def closeness_centrality(
    G: nx.Graph, u: Any = None, distance: Any = None, wf_improved: bool = True, *, sp: Any = None
) -> Values:
    decline_options(u=u, sp=sp)
    reachable, total, _ = _sum_distances(to_graph(G, distance, "distance")).T
    fraction = reachable / max(len(G) - 1, 1) if wf_improved else 1
    return to_node_dict(G, fraction * np.divide(reachable, total, out=np.zeros(len(G)), where=total > 0))


def harmonic_centrality(G: nx.Graph, nbunch: Any = None, distance: Any = None, sources: Any = None) -> Values:
    decline_options(nbunch=nbunch, sources=sources)
    return to_node_dict(G, _sum_distances(to_graph(G, distance, "distance"))[:, 2])


def average_shortest_path_length(G: nx.Graph, weight: Any = None, method: Any = None) -> float:
    decline_if(method is not None or len(G) < 2, "the argument method, or fewer than 2 nodes")
    graph = to_graph(G, weight, "distance")
    if not is_connected(graph):
        raise nx.NetworkXError(f"Graph is not {'strongly ' * graph.directed}connected.")
    return float(_sum_distances(graph)[:, 1].sum() / (len(G) * (len(G) - 1)))


def diameter(G: nx.Graph, e: Any = None, usebounds: bool = False, weight: Any = None) -> int:
    decline_options(e=e, weight=weight, usebounds=usebounds or None)
    decline_if(not len(G), "a graph without nodes")
    graph = to_graph(G)
    if not is_connected(graph):
        reason = "digraph is not strongly" if graph.directed else "graph is not"
        raise nx.NetworkXError(f"Found infinite path length because the {reason} connected")
    return summarize_distances(graph)[0] or 0


def betweenness_centrality(
    G: nx.Graph,
    k: int | None = None,
    normalized: bool = True,
    weight: Any = None,
    endpoints: bool = False,
    seed: Any = None,
) -> Values:
    k = None if k == len(G) else k
    decline_if(endpoints and k is not None, f"endpoints=True with k={k}")
    graph = to_graph(G, weight, "distance")
    sources = _sample_sources(G, k, seed)
    sums, endpoint_count = _sum_dependencies(graph, DEPENDENCIES, sources), len(G) - (not endpoints)
    if endpoints:
        unweighted = replace(graph, weights="ignore")
        sums = sums + _sum_distances(unweighted)[:, 0] + _sum_distances(unweighted, reverse=True)[:, 0]
    source_counts = np.full(len(G), float(endpoint_count if k is None else k))
    if sources is not None:  # a source adds nothing to itself
        source_counts[sources] = len(sources) - 1 or np.nan
    return to_node_dict(G, _rescale_sums(graph, sums, endpoint_count, source_counts, normalized))


def edge_betweenness_centrality(
    G: nx.Graph, k: int | None = None, normalized: bool = True, weight: Any = None, seed: Any = None
) -> Values:
    graph = to_graph(G, weight, "distance")
    sums = _sum_dependencies(graph, EDGE_DEPENDENCIES, _sample_sources(G, k, seed))
    values = _rescale_sums(graph, sums, len(G), k or len(G), normalized)
    return dict(zip(G.edges, values.tolist(), strict=True))


def _sum_distances(graph: Graph, reverse: bool = False) -> Floats:
    if not graph.edge_count:
        return np.zeros((len(graph), 3))
    require_bounded_weights(graph)
    if len(graph) <= BITS and not graph.weighted:  # a single batch: skip the planning overhead
        return sum_distances(build_path_graph(graph, False, reverse), np.arange(len(graph), dtype=Index))
    return sum_over_sources(graph, DISTANCES, reverse, None, 0, None).totals


def _sample_sources(network: nx.Graph, k: int | None, seed: Any) -> Ints | None:
    """The same `k` sources that networkx samples with `seed`."""
    decline_if(k is not None and k < 1, f"k={k}")
    return None if k is None else np.array(create_py_random_state(seed).sample(range(len(network)), k))


def _sum_dependencies(graph: Graph, search: Search, sources: Ints | None) -> Floats:
    """networkx ties two paths only if their lengths come out as the same float."""
    if not graph.edge_count:
        return np.zeros(0 if search is EDGE_DEPENDENCIES else len(graph))
    lengths = graph.edges.weight
    longest_path = min(lengths.sum(), lengths.max() * len(graph))
    decline_if(
        lengths.min() < longest_path * MIN_LENGTH_RATIO, "edge lengths below the precision of path lengths"
    )
    if sources is None and is_integral(graph) and longest_path * MIN_LENGTH_RATIO < 1:
        return sum_over_sources(graph, search, False, None, 0, None).totals[:, 0]
    return sum_from_sources(graph, search, sources, _EXACT_TOLERANCE)[:, 0]


def _rescale_sums(graph: Graph, sums: Floats, n: int, source_count: Floats | int, normalized: bool) -> Floats:
    """`sums` are over ordered pairs, from `source_count` sources among `n` possible endpoints."""
    if n < 2:
        return sums
    return sums / source_count * (1 / (n - 1) if normalized else n / (1 if graph.directed else 2))
