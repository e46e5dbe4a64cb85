"""Conversion of a networkx graph to a `Graph` whose node ids are indices, and of arrays to node dicts."""

from collections.abc import Hashable, Mapping
from itertools import chain, compress
from typing import Any, Literal

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csgraph

from eigencut.analysis.edges import Edges
from eigencut.analysis.graph import Floats, Graph, Weights

Values = dict[Hashable, Any]
_MAX_EXACT_INTEGER = 2**53


def decline_if(condition: object, feature: str) -> None:
    """Raise NotImplementedError if `condition` holds, so that networkx falls back to another backend."""
    if condition:
        raise NotImplementedError(f"Eigencut does not support {feature}.")


def decline_options(**options: object) -> None:
    """Decline unless every option is None."""
    for name, value in options.items():
        decline_if(value is not None, f"the argument {name}")


def to_graph(
    network: nx.Graph, weight: Hashable = None, meaning: Weights = "strength", **options: Any
) -> Graph:
    nodes, edges = pd.RangeIndex(len(network)), extract_edges(network, weight, **options)
    return Graph(nodes, edges, network.is_directed(), meaning, pd.DataFrame(index=nodes))


def extract_edges(
    network: nx.Graph, weight: Hashable, *, default: float = 1, zeros: Literal["decline", "drop"] = "decline"
) -> Edges:
    """In the order of `network.edges`. A weight may be infinite only if the `default` is."""
    adjacency: Mapping[Hashable, Mapping[Hashable, Any]] = network._adj
    size, directed = len(adjacency), network.is_directed()
    rows = [adjacency[node] for node in network]
    node_index = dict(zip(network, range(size), strict=True))
    source = np.repeat(np.arange(size, dtype=np.int32), np.fromiter(map(len, rows), np.intp, size))
    target = np.fromiter(map(node_index.__getitem__, chain.from_iterable(rows)), np.int32, len(source))
    keep = np.ones(len(source), dtype=bool) if directed else source < target
    count = keep.sum()
    edges = Edges(source[keep], target[keep], np.ones(count), np.full(count, not directed))
    if weight is not None:
        decline_if(callable(weight), "a function as the weight")
        attributes = compress(chain.from_iterable([row.values() for row in rows]), keep.tolist())
        weights = _to_floats([data.get(weight, default) for data in attributes])
        is_valid = (weights >= 0) & (weights <= max(default, 1e300))
        decline_if(not is_valid.all(), "negative or infinite weights")
        edges = edges._replace(weight=weights)
        if not directed and not isinstance(adjacency, dict):
            _decline_asymmetric_view(network, weight, default)
        if not weights.all():
            decline_if(zeros == "decline", "weights of zero")
            edges = edges.take(weights > 0)
    return edges


def read_loop_weights(network: nx.Graph, weight: Hashable) -> Floats:
    """The weight of each node's loop, or 0 where it has none."""
    loops = nx.selfloop_edges(network, data=True)
    weights = as_vector(network, {node: attributes.get(weight, 1) for node, _, attributes in loops})
    decline_if(not ((weights >= 0) & np.isfinite(weights)).all(), "negative or infinite weights")
    return weights


def _decline_asymmetric_view(view: nx.Graph, weight: Hashable, default: float) -> None:
    """An undirected view of a directed graph reads an edge's weight from the arc that leaves the node."""
    edges, adjacency = view.edges(data=weight, default=default), view._adj
    is_asymmetric = any(adjacency[v][u].get(weight, default) != value for u, v, value in edges)
    decline_if(is_asymmetric, "an undirected view whose opposite arcs have different weights")


def _to_floats(values: list[Any]) -> Floats:
    is_supported = all(issubclass(kind, int | float | np.integer) for kind in set(map(type, values)))
    decline_if(not is_supported, "values that are not integers or double-precision floats")
    return np.array(values, dtype=float)


def to_node_dict(network: nx.Graph, values: NDArray[Any]) -> Values:
    return dict(zip(network, values.tolist(), strict=True))


def as_vector(network: nx.Graph, values: Mapping[Hashable, float]) -> Floats:
    """`values` in node order, with 0 for a missing node."""
    return _to_floats([values.get(node, 0) for node in network])


def select_nodes(network: nx.Graph, mask: NDArray[np.bool_]) -> set[Hashable]:
    return set(compress(network, mask.tolist()))


def is_integral(graph: Graph) -> bool:
    """Whether the finite weights are integers whose sum is exact in float64."""
    finite = graph.edges.weight[np.isfinite(graph.edges.weight)]
    return bool(finite.sum() < _MAX_EXACT_INTEGER and not (finite % 1).any())


def is_connected(graph: Graph) -> bool:
    """For a directed graph, whether it is strongly connected."""
    if graph.directed:
        return bool(csgraph.connected_components(graph.arcs, connection="strong")[0] == 1)
    return graph.component_count == 1
