"""Seconds from upload to each view, on graphs of different shapes: `python -m benchmarks.views [SHAPE ...]`.

The steps run in order on a fresh server, so each may reuse what an earlier one computed.
"""

import sys
import time
from collections.abc import Callable

import networkx as nx
import numpy as np

from benchmarks.memory import track_peak_megabytes
from benchmarks.serving import Link, PageClient, start_app
from eigencut.analysis.graph import Ints


def to_edge_array(graph: nx.Graph) -> Ints:
    return np.array(nx.convert_node_labels_to_integers(graph).edges)


SHAPES: dict[str, Callable[[], Ints]] = {
    "grid": lambda: to_edge_array(nx.grid_2d_graph(150, 200)),
    "dense": lambda: to_edge_array(nx.gnp_random_graph(1000, 0.3, seed=0)),
    "path": lambda: to_edge_array(nx.path_graph(10_000)),
    "expander": lambda: to_edge_array(nx.random_regular_graph(6, 20_000, seed=0)),
    "pieces": lambda: to_edge_array(nx.gnm_random_graph(20_000, 9_000, seed=0)),
    "hubs": lambda: to_edge_array(nx.barabasi_albert_graph(200_000, 5, seed=0)),
}
STEPS: dict[str, Link] = {
    "network": {},
    "partition": {"view": "partition"},
    "clusters": {"view": "clusters"},
    "betweenness": {"view": "centrality", "measure": "betweenness"},
}
FURTHER_STEPS: dict[str, Link] = {
    "explain": {"view": "centrality", "measure": "betweenness", "select": 5},
    **{name: {"view": "centrality", "measure": name} for name in ("closeness", "pagerank", "katz")},
    **{name: {"view": "partition", "rule": name} for name in ("conductance", "st", "mincut")},
    "spectrum": {"view": "spectrum"},
    "edit": {"edits": '[["keep_largest"], ["add_node", "new"]]'},
}


def run_shape(shape: str) -> None:
    content = "\n".join(f"{a},{b}" for a, b in SHAPES[shape]().tolist()).encode()
    with start_app() as (port, server), track_peak_megabytes(server) as peak:
        client = PageClient(port)
        client.wait_for_screen({"view": "clusters"}, all_plots=True)  # waits for the workers to start
        started = last = time.perf_counter()
        upload = client.upload_graph("graph.csv", b"source,target\n" + content)
        print(f"{shape}: upload {time.perf_counter() - last:.1f}", end="")
        for name, link in (STEPS | FURTHER_STEPS).items():
            last = time.perf_counter()
            client.wait_for_screen({"graph": upload} | link)
            print(f", {name} {time.perf_counter() - last:.1f}", end="", flush=True)
            if name == list(STEPS)[-1]:
                print(f" ({time.perf_counter() - started:.1f} so far, at most {peak():,.0f} MB)", end="")
        print()


if __name__ == "__main__":
    for shape_name in sys.argv[1:] or SHAPES:
        run_shape(shape_name)
