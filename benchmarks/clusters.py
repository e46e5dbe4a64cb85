"""The speed of clustering, against igraph, NetworKit and scikit-learn. All start from a built graph."""

import warnings
from collections.abc import Iterator
from functools import partial

import igraph
import numpy as np
from scipy import sparse
from sklearn.cluster import spectral_clustering

import eigencut as ec
from benchmarks.graphs import generate_planted, generate_power_law, generate_roads
from benchmarks.harness import Comparison, copy_uncached, time_call

_MODULARITY_TOLERANCE = 0.001
_MAX_ASSESSED_EDGE_COUNT = 50_000


def run(graphs: dict[str, ec.Graph]) -> Iterator[Comparison]:
    for name, graph in graphs.items():
        yield from _compare_communities(name, graph)
    if "warm-up" in graphs:
        graphs = {"warm-up": generate_roads(2000)}
    else:
        graphs = {f"roads {count:,}": generate_roads(count) for count in (3000, 30_000, 100_000)}
        yield from _compare_million_edges()
        yield from _compare_half_million_edges()
    for name, graph in graphs.items():
        yield _compare_spectral(name, graph)


def _time_eigencut(graph: ec.Graph, function, repeats: int = 3):
    copies = [copy_uncached(graph) for _ in range(repeats)]
    for copy in copies:
        _ = copy.undirected
    return time_call(lambda: function(copies.pop()), repeats)


def _to_igraph(graph: ec.Graph) -> igraph.Graph:
    return igraph.Graph(len(graph), np.column_stack(graph.edges[:2]).tolist())


def _compare_communities(name: str, graph: ec.Graph) -> Iterator[Comparison]:
    import networkit as nk

    peer, endpoints = _to_igraph(graph), tuple(end.astype(np.uint64) for end in graph.edges[:2])
    nk_graph = nk.GraphFromCoo(endpoints, n=len(graph))
    calls = {
        "igraph's Leiden": lambda: peer.community_leiden("modularity"),
        "igraph's Louvain": peer.community_multilevel,
        "NetworKit's PLM": lambda: nk.community.PLM(nk_graph).run(),
        "PLM, refined": lambda: nk.community.PLM(nk_graph, refine=True).run(),
    }
    peers = {}
    for title, call in calls.items():
        seconds, result = time_call(call, 3)
        labels = result.membership if "igraph" in title else result.getPartition().getVector()
        peers[title] = seconds, peer.modularity(labels)
    for recipe in ("leiden", "louvain"):
        seconds, result = _time_eigencut(graph, partial(ec.cluster, recipe=recipe))
        # Compare with the fastest peer that reaches our modularity, or else the best peer's.
        threshold = min(result.modularity, max(score for _, score in peers.values())) - _MODULARITY_TOLERANCE
        title = min((key for key in peers if peers[key][1] >= threshold), key=lambda key: peers[key][0])
        check = f"modularity {result.modularity:.4f} against {peers[title][1]:.4f}"
        sound = result.modularity > peers[title][1] - 5 * _MODULARITY_TOLERANCE
        yield Comparison(recipe.capitalize(), name, seconds, title, peers[title][0], check, sound=sound)
    yield from _time_other_functions(name, graph, peers["igraph's Leiden"][0])


def _time_other_functions(name: str, graph: ec.Graph, leiden_seconds: float) -> Iterator[Comparison]:
    """These have no peer, so the baseline is one run of igraph's Leiden."""
    labels = ec.cluster(graph, recipe="leiden").labels
    calls = {
        "cluster without k": ec.cluster,
        "cluster_levels": ec.cluster_levels,
        "bisection, k = 10": partial(ec.cluster, k=10, recipe="bisection"),
        "motif, k = 10": partial(ec.cluster, k=10, recipe="motif"),
        "cluster_table": partial(ec.cluster_table, labels=labels),
        "brokers": partial(ec.brokers, labels=labels),
    }
    if graph.edge_count <= _MAX_ASSESSED_EDGE_COUNT:
        calls["assess"] = partial(ec.assess, recipe="leiden")
        calls["ari_curve, k = 4"] = partial(ec.ari_curve, column=None, k=4)
    for title, call in calls.items():
        try:
            seconds, _ = _time_eigencut(graph, call, 1)
        except ec.EigencutError:  # a graph without triangles
            continue
        yield Comparison(title, name, seconds, "one igraph Leiden", leiden_seconds, "no peer does this")


def _compare_spectral(name: str, graph: ec.Graph) -> Comparison:
    adjacency = graph.adjacency
    adjacency.indices, adjacency.indptr = sparse.safely_cast_index_arrays(adjacency, np.int32)
    peers = {}
    for solver in ("arpack", "amg"):
        options = {"n_clusters": 10, "eigen_solver": solver, "assign_labels": "cluster_qr", "random_state": 0}
        with warnings.catch_warnings(action="ignore"):
            peers[f"scikit-learn, {solver}"] = time_call(
                partial(spectral_clustering, adjacency, **options), 2
            )
    title = min(peers, key=lambda key: peers[key][0])
    seconds, result = _time_eigencut(graph, partial(ec.cluster, k=10))
    peer_score = ec.modularity(graph, peers[title][1])
    check = f"modularity {result.modularity:.3f} against {peer_score:.3f}"
    sound = result.modularity > peer_score - 0.01
    return Comparison("cluster, k = 10, roads", name, seconds, title, peers[title][0], check, sound=sound)


def _compare_million_edges() -> Iterator[Comparison]:
    graph = generate_planted(200_000, 1_000_000)
    peer_seconds, peer = time_call(partial(_to_igraph(graph).community_leiden, "modularity"))
    for title, k in {"million edges, without k": None, "million edges, k = 40": 40}.items():
        seconds, result = _time_eigencut(graph, partial(ec.cluster, k=k), 1)
        check = f"k = {result.k}, modularity {result.modularity:.3f} against {peer.modularity:.3f}"
        yield Comparison(
            title, "40 groups", seconds, "3 × igraph's Leiden", 3 * peer_seconds, check, sound=result.k == 40
        )


def _compare_half_million_edges() -> Iterator[Comparison]:
    """Leiden divides noise too, so the modularity is checked only where there are groups."""
    size = 100_000, 500_000
    for name, graph, expected_k in (
        ("uniform", generate_planted(*size, groups=1), 1),
        ("power law", generate_power_law(*size), 1),
        ("power law", generate_power_law(*size, groups=40), 40),
    ):
        peer_seconds, peer = time_call(partial(_to_igraph(graph).community_leiden, "modularity"))
        seconds, result = _time_eigencut(graph, ec.cluster, 1)
        check = f"k = {result.k}, modularity {result.modularity:.3f} against {peer.modularity:.3f}"
        sound = result.k == expected_k and (expected_k == 1 or result.modularity > peer.modularity - 0.01)
        work = f"500,000 edges, {'no' if expected_k == 1 else expected_k} groups"
        yield Comparison(work, name, seconds, "igraph's Leiden", peer_seconds, check, sound=sound)
