"""networkx's PageRank, eigenvector and Katz centrality.

Its iterations stop early, at `tol`, and fail past `max_iter`. The same steps are taken here on Eigencut's
kernel, so that the values and the failures are networkx's. The `_numpy` functions use Eigencut's solvers.
"""

from collections.abc import Callable, Hashable, Mapping
from numbers import Real
from typing import Any

import networkx as nx
import numpy as np
import scipy.linalg

from eigencut.analysis.centrality.kernels.arc_list import ArcList
from eigencut.analysis.centrality.kernels.perron import find_perron_pair
from eigencut.analysis.centrality.measures.katz import try_sum_walks
from eigencut.analysis.graph import Floats

from .conversion import Values, as_vector, decline_if, is_connected, to_graph, to_node_dict

NodeWeights = Mapping[Hashable, float] | None
_NULL_GRAPH_MESSAGE = "cannot compute centrality for the null graph"


def pagerank(
    G: nx.Graph,
    alpha: float = 0.85,
    personalization: NodeWeights = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: NodeWeights = None,
    weight: Hashable = "weight",
    dangling: NodeWeights = None,
) -> Values:
    if not len(G):
        return {}
    matrix, uniform = _build_matrix(G, weight), np.full(len(G), 1 / len(G))
    if personalization is not None and not as_vector(G, personalization).sum():
        raise ZeroDivisionError
    teleport = _to_distribution(G, personalization, uniform)
    out_degree, restart = matrix.sum_columns(), _to_distribution(G, dangling, teleport)
    sinks, factors = np.flatnonzero(out_degree == 0), 1 / np.where(out_degree == 0, 1, out_degree)

    def apply_step(x: Floats) -> Floats:
        return alpha * (matrix @ (factors * x) + x[sinks].sum() * restart) + (1 - alpha) * teleport

    return to_node_dict(G, _run_iteration(apply_step, _to_distribution(G, nstart, uniform), max_iter, tol))


def eigenvector_centrality(
    G: nx.Graph, max_iter: int = 100, tol: float = 1e-6, nstart: NodeWeights = None, weight: Hashable = None
) -> Values:
    if not len(G):
        raise nx.NetworkXPointlessConcept(_NULL_GRAPH_MESSAGE)
    if nstart is not None and not any(nstart.values()):
        raise nx.NetworkXError("initial vector cannot have all zero values")
    decline_if(nstart is not None and set(nstart) != set(G), "an nstart that omits nodes")
    matrix, start = _build_matrix(G, weight or None), _to_distribution(G, nstart, np.full(len(G), 1 / len(G)))
    return to_node_dict(G, _run_iteration(lambda x: _normalize_l2(x + matrix @ x), start, max_iter, tol))


def eigenvector_centrality_numpy(
    G: nx.Graph, weight: Hashable = None, max_iter: int = 50, tol: float = 0
) -> Values:
    if not len(G):
        raise nx.NetworkXPointlessConcept(_NULL_GRAPH_MESSAGE)
    graph = to_graph(G, weight)
    if not is_connected(graph):
        raise nx.AmbiguousSolution(
            "`eigenvector_centrality_numpy` does not give consistent results for disconnected graphs"
        )
    return to_node_dict(G, find_perron_pair(ArcList.from_graph(graph))[1])


def katz_centrality(
    G: nx.Graph,
    alpha: float = 0.1,
    beta: Any = 1.0,
    max_iter: int = 1000,
    tol: float = 1e-6,
    nstart: NodeWeights = None,
    normalized: bool = True,
    weight: Hashable = None,
) -> Values:
    if not len(G):
        return {}
    decline_if(nstart is not None and set(nstart) != set(G), "an nstart that omits nodes")
    matrix, bias = _build_matrix(G, weight), _parse_beta(G, beta)
    walks = _run_iteration(lambda x: alpha * (matrix @ x) + bias, as_vector(G, nstart or {}), max_iter, tol)
    return to_node_dict(G, _normalize_l2(walks) if normalized else walks)


def katz_centrality_numpy(
    G: nx.Graph, alpha: float = 0.1, beta: Any = 1.0, normalized: bool = True, weight: Hashable = None
) -> Values:
    if not len(G):
        return {}
    bias = _parse_beta(G, beta)
    decline_if(alpha < 0 or bias.min() <= 0, f"alpha < 0 or beta <= 0 ({alpha=})")
    walks = try_sum_walks(_build_matrix(G, weight), alpha, bias)
    if walks is None:
        raise NotImplementedError(f"Eigencut does not support {alpha=}, which is near or above 1/λ.")
    return to_node_dict(G, _normalize_l2(walks) if normalized else walks)


def _build_matrix(network: nx.Graph, weight: Hashable) -> ArcList:
    return ArcList.from_graph(to_graph(network, weight, zeros="drop"))


def _to_distribution(network: nx.Graph, weights: NodeWeights, default: Floats) -> Floats:
    if weights is None:
        return default
    vector = as_vector(network, weights)
    return vector / vector.sum()


def _parse_beta(network: nx.Graph, beta: Any) -> Floats:
    if isinstance(beta, Real):
        return np.full(len(network), float(beta))
    decline_if(not isinstance(beta, Mapping), "a beta that is neither a number nor a dictionary")
    if set(beta) != set(network):
        raise nx.NetworkXError("beta dictionary must have a value for every node")
    return as_vector(network, beta)


def _normalize_l2(vector: Floats) -> Floats:
    return vector / (scipy.linalg.norm(vector, check_finite=False) or 1)


def _run_iteration(step: Callable[[Floats], Floats], vector: Floats, max_iter: int, tol: float) -> Floats:
    with np.errstate(all="ignore"):  # divergence is reported as a convergence failure
        for _ in range(max_iter):
            previous, vector = vector, step(vector)
            if np.abs(vector - previous).sum() < len(vector) * tol:
                return vector
    raise nx.PowerIterationFailedConvergence(max_iter)
