"""Exact closeness, harmonic centrality and betweenness against igraph, NetworKit and rustworkx.

Each peer that has the measure runs on the smaller graphs, and is killed when it exceeds the best time or
the timeout. Peers' times exclude building their graphs; Eigencut's include building its matrices.
"""

import math
import multiprocessing
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection

import numpy as np

from benchmarks.harness import Comparison, copy_uncached, time_call
from eigencut.analysis.centrality import centrality
from eigencut.analysis.graph import Floats, Graph

MAX_NODE_COUNT = 15_000
TIMEOUT_SECONDS = 20.0  # for one peer on one graph
FIRST_TIMEOUT_SECONDS = 60.0  # until one peer has finished, so that there is an answer to compare
UNWEIGHTED_MEASURES = ("closeness", "harmonic", "betweenness")
WEIGHTED_MEASURES = ("closeness", "betweenness")


def run(graphs: dict[str, Graph]) -> Iterator[Comparison]:
    for name, graph in graphs.items():
        if len(graph) > MAX_NODE_COUNT:
            continue
        unweighted = replace(graph, weights="ignore")
        if graph.component_count > 1:  # the libraries differ on closeness with unreachable nodes
            unweighted = unweighted.subgraph(graph.components == 0)
        for measure in UNWEIGHTED_MEASURES:
            yield _compare_measure(name, unweighted, measure)
        for measure in WEIGHTED_MEASURES:
            yield _compare_measure(name, _assign_lengths(unweighted), measure)


def _assign_lengths(graph: Graph) -> Graph:
    """Integer lengths from 1 to 100, whose sums tie in the same way in every library."""
    lengths = np.random.default_rng(0).integers(1, 101, graph.edge_count).astype(float)
    return replace(graph, edges=graph.edges._replace(weight=lengths), weights="distance")


def _compare_measure(name: str, graph: Graph, measure: str) -> Comparison:
    seconds, scores = time_call(
        lambda: centrality(copy_uncached(graph), measure, scale="raw").values.to_numpy(), 3
    )
    best, fastest = math.inf, ""
    for peer in _list_peers(graph, measure):
        timeout = min(best, TIMEOUT_SECONDS) if fastest else FIRST_TIMEOUT_SECONDS
        if result := _time_peer(peer, graph, measure, timeout):
            best, fastest = result[0], peer
            np.testing.assert_allclose(scores, result[1], rtol=1e-8, atol=1e-9 * scores.max(), err_msg=peer)
    title = f"weighted {measure}" if graph.weighted else measure
    check = "equal to 1e-8" if fastest else "no peer finished"
    peer_seconds, capped = min(best, TIMEOUT_SECONDS), best > TIMEOUT_SECONDS
    return Comparison(title, name, seconds, fastest or "all", peer_seconds, check, capped=capped)


def _list_peers(graph: Graph, measure: str) -> list[str]:
    """The likely fastest first, so that the others are stopped early."""
    if measure != "closeness" and not graph.weighted:
        return ["igraph", "NetworKit"] + (["rustworkx"] if measure == "betweenness" else [])
    return ["NetworKit", "igraph"] + (["rustworkx"] if measure == "closeness" else [])


def _time_peer(peer: str, graph: Graph, measure: str, timeout: float) -> tuple[float, Floats] | None:
    """A peer's (seconds, scores), or None after `timeout`. It runs in a process so that it can be killed."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_run_peer, args=(peer, graph, measure, sender))
    process.start()
    sender.close()
    try:
        receiver.recv()
        result = receiver.recv() if receiver.poll(timeout) else None
    finally:
        process.kill()
        process.join()
    return result if result and result[0] < timeout else None


def _run_peer(peer: str, graph: Graph, measure: str, sender: Connection) -> None:
    prepare = {"NetworKit": _prepare_networkit, "igraph": _prepare_igraph, "rustworkx": _prepare_rustworkx}
    function = prepare[peer](graph, measure)
    sender.send("built")
    sender.send(time_call(function))


def _prepare_igraph(graph: Graph, measure: str) -> Callable[[], Floats]:
    import igraph

    network = igraph.Graph(len(graph), np.column_stack(graph.edges[:2]).tolist())
    weights = graph.edges.weight.tolist() if graph.weighted else None
    function = {
        "closeness": partial(network.closeness, normalized=False),
        "harmonic": partial(network.harmonic_centrality, normalized=False),
        "betweenness": network.betweenness,
    }[measure]
    return lambda: np.array(function(weights=weights))


def _prepare_networkit(graph: Graph, measure: str) -> Callable[[], Floats]:
    import networkit

    network = networkit.Graph(len(graph), weighted=graph.weighted)
    for source, target, weight in _iter_edges(graph):
        network.addEdge(source, target, weight)
    connected = networkit.centrality.ClosenessVariant.STANDARD
    algorithm = {
        "closeness": lambda: networkit.centrality.Closeness(network, False, connected),
        "harmonic": lambda: networkit.centrality.HarmonicCloseness(network, False),
        "betweenness": lambda: networkit.centrality.Betweenness(network),
    }[measure]()
    factor = {"closeness": len(graph) - 1, "harmonic": 1, "betweenness": 2}[measure]
    return lambda: np.array(algorithm.run().scores()) / factor


def _prepare_rustworkx(graph: Graph, measure: str) -> Callable[[], Floats]:
    import rustworkx

    network = rustworkx.PyGraph()
    network.add_nodes_from(range(len(graph)))
    network.add_edges_from([(source, target, 1 / length) for source, target, length in _iter_edges(graph)])
    if measure == "betweenness":
        return lambda: np.array([*rustworkx.betweenness_centrality(network, normalized=False).values()])
    weighted = partial(rustworkx.newman_weighted_closeness_centrality, weight_fn=float)
    function = weighted if graph.weighted else rustworkx.closeness_centrality
    return lambda: np.array([*function(network).values()]) / (len(graph) - 1)


def _iter_edges(graph: Graph) -> Iterator[tuple[int, int, float]]:
    return zip(*(column.tolist() for column in graph.edges[:3]), strict=True)
