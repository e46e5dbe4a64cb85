"""networkx's minimum cuts and Fiedler vector. A non-unique result may differ from networkx's."""

from collections.abc import Hashable
from dataclasses import replace
from functools import wraps
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse import csgraph

from eigencut.analysis.cuts import partition
from eigencut.analysis.graph import Bools, Floats, Graph
from eigencut.analysis.spectra import compute_fiedler

from .conversion import decline_if, decline_options, is_connected, is_integral, select_nodes, to_graph

Sides = tuple[set[Hashable], set[Hashable]]
_TOO_SMALL_MESSAGE, _DISCONNECTED_MESSAGE = "graph has less than two nodes.", "graph is not connected."
_DEFAULT_METHOD = "tracemin_pcg"  # networkx's default; an explicit choice of another solver is declined


def minimum_cut(
    flowG: nx.Graph, _s: Hashable, _t: Hashable, capacity: Hashable = "capacity", flow_func: Any = None
) -> tuple[float, Sides]:
    decline_options(flow_func=flow_func)
    decline_if(capacity is None, "a graph without capacities")
    value, sink_side = _find_st_cut(flowG, to_graph(flowG, capacity, default=np.inf, zeros="drop"), _s, _t)
    return value, (select_nodes(flowG, ~sink_side), select_nodes(flowG, sink_side))


@wraps(minimum_cut, assigned=())  # for its signature
def minimum_cut_value(*args: Any, **kwargs: Any) -> float:
    return minimum_cut(*args, **kwargs)[0]


maximum_flow_value = minimum_cut_value


def stoer_wagner(
    G: nx.Graph, weight: Hashable = "weight", heap: Any = None
) -> tuple[float, tuple[list[Any], ...]]:
    if len(G) < 2:
        raise nx.NetworkXError(_TOO_SMALL_MESSAGE)
    graph = to_graph(G, weight)
    if not is_connected(graph):
        raise nx.NetworkXError(_DISCONNECTED_MESSAGE)
    cut = partition(graph, "mincut")
    sides = tuple(list(select_nodes(G, cut.labels.to_numpy() == side)) for side in (0, 1))
    return _cast_cut_value(graph, cut.cut), sides


def edge_connectivity(
    G: nx.Graph, s: Any = None, t: Any = None, flow_func: Any = None, cutoff: Any = None
) -> int:
    decline_options(flow_func=flow_func, cutoff=cutoff)
    if (s is None) != (t is None):
        raise nx.NetworkXError("Both source and target must be specified.")
    if s is not None:
        return int(_find_st_cut(G, to_graph(G), s, t)[0])
    decline_if(G.is_directed() or len(G) < 2, "global connectivity of a digraph or of fewer than 2 nodes")
    graph = to_graph(G)
    return int(partition(graph, "mincut").cut) if is_connected(graph) else 0


def algebraic_connectivity(
    G: nx.Graph,
    weight: Hashable = "weight",
    normalized: bool = False,
    tol: float = 1e-8,
    method: str = _DEFAULT_METHOD,
    seed: Any = None,
) -> float:
    graph = _convert_for_laplacian(G, weight, method)
    if not is_connected(graph):
        return 0.0
    return compute_fiedler(graph, "normalized" if normalized else "laplacian").value


def fiedler_vector(
    G: nx.Graph,
    weight: Hashable = "weight",
    normalized: bool = False,
    tol: float = 1e-8,
    method: str = _DEFAULT_METHOD,
    seed: Any = None,
) -> Floats:
    graph = _convert_for_laplacian(G, weight, method)
    if not is_connected(graph):
        raise nx.NetworkXError(_DISCONNECTED_MESSAGE)
    if len(G) == 2:
        return np.array([1.0, -1.0])
    vector = compute_fiedler(graph, "normalized" if normalized else "laplacian").vector
    return vector * np.sqrt(graph.undirected.sum(axis=1)) if normalized else vector


@wraps(fiedler_vector, assigned=())
def spectral_bisection(G: nx.Graph, *args: Any, **kwargs: Any) -> Sides:
    if G.is_directed():
        raise nx.NetworkXNotImplemented("not implemented for directed type")
    negative = fiedler_vector(G, *args, **kwargs) < 0
    return select_nodes(G, negative), select_nodes(G, ~negative)


def _find_st_cut(network: nx.Graph, graph: Graph, source: Hashable, target: Hashable) -> tuple[float, Bools]:
    """The cut's value, and the mask of the nodes on the target's side."""
    for end in (source, target):
        if end not in network:
            raise nx.NetworkXError(f"node {end} not in graph")
    if source == target:
        raise nx.NetworkXError("source and sink are the same node")
    start, end = map(list(network).index, (source, target))
    if (infinite := np.isinf(graph.edges.weight)).any():
        unbounded = replace(graph, edges=graph.edges.take(infinite), weights="ignore")
        if end in csgraph.breadth_first_order(unbounded.arcs, start, return_predecessors=False):
            raise nx.NetworkXUnbounded("Infinite capacity path, flow unbounded above.")
    cut = partition(graph, "st", source=start, target=end)
    return _cast_cut_value(graph, cut.cut), cut.labels.to_numpy() == 1


def _cast_cut_value(graph: Graph, value: float) -> float:
    return round(value) if is_integral(graph) else float(value)


def _convert_for_laplacian(network: nx.Graph, weight: Hashable, method: str) -> Graph:
    if len(network) < 2:
        raise nx.NetworkXError(_TOO_SMALL_MESSAGE)
    decline_if(method != _DEFAULT_METHOD, f"the method {method!r}")
    return to_graph(network, weight, zeros="drop")
