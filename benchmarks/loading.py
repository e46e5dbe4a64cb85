"""Loading files, against NetworKit and networkx, and how time and memory grow with their size."""

import multiprocessing
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import psutil

import eigencut as ec
from benchmarks.graphs import generate_planted
from benchmarks.harness import Comparison, time_call
from benchmarks.wide_tables import compare_wide_tables
from eigencut.analysis.graph import Graph
from eigencut.analysis.transforms.merging import build_graph
from eigencut.analysis.writers import to_graphml

SMALL, LARGE, MILLION = 30_000, 300_000, 1_000_000
# Each format's reader in networkx, and the size at which it takes seconds rather than minutes.
PEERS: dict[str, tuple[Callable[[Path], nx.Graph], int]] = {
    "gml": (nx.read_gml, SMALL),
    "graphml": (nx.read_graphml, SMALL),
}


def run(graphs: dict[str, Graph]) -> Iterator[Comparison]:
    yield from _compare_edge_lists({**graphs, "planted": generate_planted(MILLION // 5, MILLION)})
    yield _compare_dense_matrix(3000)
    yield from compare_wide_tables()
    yield from _compare_formats()


def _compare_edge_lists(graphs: dict[str, Graph]) -> Iterator[Comparison]:
    """NetworKit has two readers: one for nodes numbered 0, 1, 2, …, and one that keeps any ids."""
    import networkit as nk

    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "edges.csv")
        for name, graph in graphs.items():
            order = np.random.default_rng(0).permutation(graph.edge_count)
            endpoints = pd.DataFrame(np.column_stack(graph.edges[:2])[order])
            for ids, table in (("serial", endpoints), ("text", "n" + endpoints.astype("str"))):
                table.to_csv(path, header=False, index=False)
                reader = partial(nk.graphio.EdgeListReader, ",", 0, continuous=ids == "serial")
                seconds, ours = time_call(partial(ec.load, path), 3)
                peer_seconds, theirs = time_call(lambda reader=reader: reader().read(str(path)), 3)
                same = (len(ours), ours.edge_count) == (theirs.numberOfNodes(), theirs.numberOfEdges())
                check = f"{'same' if same else 'different'} counts"
                yield Comparison(
                    f"load csv, {ids} ids", name, seconds, "NetworKit", peer_seconds, check, sound=same
                )


def _compare_dense_matrix(size: int) -> Comparison:
    import igraph

    upper = np.triu(np.random.default_rng(0).integers(1, 10_000, (size, size)), 1)
    with tempfile.TemporaryDirectory() as directory:
        np.savetxt(path := Path(directory, "matrix.csv"), upper + upper.T, "%d", ",")
        seconds, ours = time_call(partial(ec.load, path), 3)
        peer_seconds, theirs = time_call(
            lambda: igraph.Graph.Weighted_Adjacency(pd.read_csv(path, header=None).to_numpy(), "undirected"),
            3,
        )
    same = ours.edge_count == theirs.ecount()
    check, graph = f"{'same' if same else 'different'} counts", f"{size:,} × {size:,}"
    return Comparison(
        "load dense matrix", graph, seconds, "pandas and igraph", peer_seconds, check, sound=same
    )


def _compare_formats() -> Iterator[Comparison]:
    sources = {size: _make_random_graph(size) for size in (SMALL, LARGE)}
    with tempfile.TemporaryDirectory() as directory:
        for format, (peer, size) in PEERS.items():
            paths = {size: Path(directory, f"{size}.{format}") for size in sources}
            for path, source in zip(paths.values(), sources.values(), strict=True):
                path.write_bytes(_serialize_graph(source, format))
            seconds, graph = time_call(partial(ec.load, paths[size]), 3)
            peer_seconds, theirs = time_call(partial(peer, paths[size]))
            same = not (graph.adjacency != nx.to_scipy_sparse_array(theirs, list(graph.nodes))).nnz
            del theirs
            (small_time, small_rss), (large_time, large_rss) = (
                _measure_in_subprocess(path) for path in paths.values()
            )
            check = (
                f"{'same' if same else 'different'} graph; from {SMALL:,} to {LARGE:,} edges, "
                f"{small_time:.2f} to {large_time:.2f} s and "
                f"{small_rss / 2**20:.0f} to {large_rss / 2**20:.0f} MB"
            )
            yield Comparison(
                f"load {format}", f"{size:,} edges", seconds, "networkx", peer_seconds, check, sound=same
            )


def _make_random_graph(edge_count: int) -> Graph:
    rng, size = np.random.default_rng(0), edge_count // 10
    source, target = rng.integers(size, size=(2, edge_count + edge_count // 4))
    graph = build_graph([f"n{node}" for node in range(size)], source, target)
    edges = graph.edges.take(rng.permutation(graph.edge_count)[:edge_count])
    return build_graph(graph.nodes, edges.source, edges.target, rng.integers(1, 40, edge_count) / 4)


def _serialize_graph(graph: Graph, format: str) -> bytes:
    if format == "graphml":
        return to_graphml(graph, pd.DataFrame())
    order = np.random.default_rng(0).permutation(graph.edge_count)
    edges = zip(*(column.tolist() for column in graph.edges.take(order)[:3]), strict=True)
    nodes = "".join(f'node [\n id {node}\n label "n{node}"\n]\n' for node in range(len(graph)))
    links = "".join("edge [\n source {}\n target {}\n weight {}\n]\n".format(*edge) for edge in edges)
    return f"graph [\n{nodes}{links}]\n".encode()


def _measure_in_subprocess(path: Path) -> tuple[float, int]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure_load, path).result()


def _measure_load(path: Path) -> tuple[float, int]:
    """The load time in seconds, and the peak increase in resident memory in bytes."""
    ec.load("six")
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def sample_memory() -> None:
        while not done.wait(0.01):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=sample_memory).start()
    try:
        seconds, _ = time_call(partial(ec.load, path))
    finally:
        done.set()
    return seconds, max(sizes) - sizes[0]
