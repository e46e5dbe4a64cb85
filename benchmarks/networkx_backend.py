"""Every function of the networkx backend against networkx's own code, including the conversion time.

Each runs on a graph of just over 1,000 edges, where fixed overhead dominates. Betweenness and closeness also
run on a large graph, on which networkx is timed for a sample of sources.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import networkx as nx

from benchmarks.harness import Comparison, time_call
from eigencut.analysis.graph import Graph
from eigencut.interop.networkx_backend import MODULE_BY_FUNCTION

SOURCE_COUNT = 60
LARGE_NODE_COUNTS = range(10_000, 12_000)
TERMINALS = {"_s": 0, "_t": 1}
ARGUMENTS: dict[str, dict[str, Any]] = {
    "katz_centrality": {"alpha": 0.02},
    "katz_centrality_numpy": {"alpha": 0.02},
    "leiden_communities": {"seed": 0, "metric": "modularity"},
    "louvain_communities": {"seed": 0},
    "modularity": {"communities": [set(range(start, 260, 4)) for start in range(4)]},
    **dict.fromkeys(("minimum_cut", "minimum_cut_value", "maximum_flow_value"), TERMINALS),
}


def run(graphs: dict[str, Graph]) -> Iterator[Comparison]:
    small = nx.powerlaw_cluster_graph(260, 4, 0.3, seed=0)
    nx.set_edge_attributes(small, 1, "capacity")
    for name in MODULE_BY_FUNCTION:
        function = getattr(nx, name, None) or getattr(nx.community, name)
        call = partial(function, small, **ARGUMENTS.get(name, {}))
        seconds, baseline = (time_call(partial(call, backend=key), 3)[0] for key in ("eigencut", "networkx"))
        yield Comparison(f"backend {name}", "1,000 edges", seconds, "networkx", baseline, "see tests/interop")
    for name, graph in graphs.items():
        if len(graph) in LARGE_NODE_COUNTS:
            edges = zip(*(endpoints.tolist() for endpoints in graph.edges[:2]), strict=True)
            yield from _compare_all_sources(name, nx.Graph(edges))


def _compare_all_sources(name: str, network: nx.Graph) -> Iterator[Comparison]:
    sampled = {
        nx.betweenness_centrality: lambda: nx.betweenness_centrality(network, SOURCE_COUNT, seed=0),
        nx.closeness_centrality: lambda: [
            nx.closeness_centrality(network, node) for node in list(network)[:SOURCE_COUNT]
        ],
    }
    for function, call in sampled.items():
        seconds = time_call(partial(function, network, backend="eigencut"), 3)[0]
        baseline = time_call(call)[0] * len(network) / SOURCE_COUNT
        note = f"scaled from {SOURCE_COUNT} sources"
        yield Comparison(f"backend {function.name}", name, seconds, "networkx", baseline, note)
