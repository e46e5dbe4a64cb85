"""The measures that take about linear time, and edge betweenness, against igraph and NetworKit.

Peers' times exclude building their graphs; Eigencut's include building its matrices. NetworKit's
iterations use much looser tolerances than Eigencut's.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import igraph
import numpy as np

from benchmarks.harness import Comparison, copy_uncached, time_call
from eigencut.analysis.centrality import centrality, edge_centrality, statistics
from eigencut.analysis.graph import Floats, Graph

Peers = dict[str, Callable[[], Any]]
MAX_PATH_COST = 4e8  # nodes times edges, for the peers' searches from every node
TOLERANCE = 1e-9
EIGENVALUE_TOLERANCE = 1e-12  # NetworKit stops on the eigenvalue, which leaves the vector half the digits
MAX_POWER_ITERATION_HOPS = 50  # above this eccentricity, NetworKit's iteration takes minutes


def run(graphs: dict[str, Graph]) -> Iterator[Comparison]:
    warnings.filterwarnings("ignore", "Some eigenvector centralities are nearly zero")
    for name, original in graphs.items():
        graph = replace(original.subgraph(original.components == 0), weights="ignore")
        for title, compute, peers in _iter_cases(graph):
            repeats = 1 if title in ("edge betweenness", "statistics") else 3
            seconds, values = time_call(lambda compute=compute, graph=graph: compute(copy_uncached(graph)), 3)
            runs = {peer: time_call(function, repeats) for peer, function in peers.items()}
            fastest = min(runs, key=lambda peer: runs[peer][0])
            # The first peer is the one with the same definition, up to a factor and a shift.
            expected = np.array(next(iter(runs.values()))[1], dtype=float)
            error = np.abs(_rescale_to_unit(values) - _rescale_to_unit(expected)).max()
            yield Comparison(
                title, name, seconds, fastest, runs[fastest][0], f"within {error:.0e}", sound=error < 1e-5
            )


def _rescale_to_unit(values: Floats) -> Floats:
    return (values - values.min()) / (np.ptp(values) or 1)


def _iter_cases(graph: Graph) -> Iterator[tuple[str, Callable[[Graph], Floats], Peers]]:
    import networkit
    from networkit import centrality as nk

    ig_graph = igraph.Graph(len(graph), np.column_stack(graph.edges[:2]), directed=graph.directed)
    endpoints = tuple(end.astype(np.uint64) for end in graph.edges[:2])
    nk_graph = networkit.GraphFromCoo(endpoints, len(graph), directed=graph.directed)
    alpha = centrality(graph, "katz").parameters["alpha"]

    def bind_measure(measure: str, **parameters: Any) -> Callable[[Graph], Floats]:
        return lambda graph: centrality(graph, measure, **parameters).values.to_numpy()

    def bind_peer(algorithm: Any, *arguments: Any) -> Callable[[], Any]:
        return lambda: algorithm(nk_graph, *arguments).run().scores()

    peers: Peers = {"igraph": ig_graph.pagerank, "NetworKit": bind_peer(nk.PageRank, 0.85, TOLERANCE)}
    yield "PageRank", bind_measure("pagerank"), peers
    personalized = partial(ig_graph.personalized_pagerank, reset_vertices=[0])
    yield "personalized PageRank", bind_measure("pagerank", source=graph.nodes[0]), {"igraph": personalized}
    peers = {"NetworKit": bind_peer(nk.KatzCentrality, alpha, 1, TOLERANCE)}
    yield "Katz", bind_measure("katz", alpha=alpha), peers
    small_alpha = 0.5 / ig_graph.maxdegree()
    peers = {"NetworKit": bind_peer(nk.KatzCentrality, small_alpha, 1, TOLERANCE)}
    yield "Katz, small α", bind_measure("katz", alpha=small_alpha), peers
    eigenvectors: Peers = {"igraph": ig_graph.eigenvector_centrality}
    if ig_graph.eccentricity(0) < MAX_POWER_ITERATION_HOPS:
        eigenvectors["NetworKit"] = bind_peer(nk.EigenvectorCentrality, EIGENVALUE_TOLERANCE)
    yield "eigenvector", bind_measure("eigenvector"), eigenvectors
    yield "degree", bind_measure("degree"), {"igraph": ig_graph.indegree}
    peers = {"igraph": ig_graph.coreness, "NetworKit": bind_peer(nk.CoreDecomposition)}
    yield "core number", bind_measure("core"), peers
    yield "constraint", bind_measure("constraint"), {"igraph": ig_graph.constraint}
    if graph.directed:
        return
    coefficients = partial(ig_graph.transitivity_local_undirected, mode="zero")
    peers = {"igraph": coefficients, "NetworKit": bind_peer(nk.LocalClusteringCoefficient, True)}
    yield "clustering coefficient", bind_measure("clustering"), peers
    if len(graph) * graph.edge_count <= MAX_PATH_COST:
        indexed = networkit.Graph(nk_graph)
        indexed.indexEdges()
        peers = {
            "igraph": ig_graph.edge_betweenness,
            "NetworKit": lambda: nk.Betweenness(indexed, computeEdgeCentrality=True).run(),
        }
        yield "edge betweenness", lambda graph: edge_centrality(graph).values.to_numpy(), peers
        yield "statistics", _compute_statistics, {"igraph": partial(_compute_igraph_statistics, ig_graph)}


def _compute_statistics(graph: Graph) -> Floats:
    result = statistics(graph, exact=True)
    return np.array([result.mean_distance, result.clustering, result.assortativity or 0])


def _compute_igraph_statistics(graph: igraph.Graph) -> Floats:
    """Without the diameter, for which igraph would search a second time."""
    clustering = graph.transitivity_avglocal_undirected(mode="zero")
    return np.nan_to_num([graph.average_path_length(), clustering, graph.assortativity_degree()])
