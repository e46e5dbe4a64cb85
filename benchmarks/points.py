"""Graphs from data: the estimator, the neighbor graph and projections, against scikit-learn and igraph."""

import multiprocessing
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import igraph
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from scipy import sparse
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import minmax_scale

import eigencut as ec
from benchmarks.harness import Comparison, get_peak_megabytes, time_call

CLUSTER_POINT_COUNT, SEARCH_POINT_COUNT = 20_000, 100_000
WIDE_SHAPE = 20_000, 800


def run(graphs: dict[str, ec.Graph]) -> Iterator[Comparison]:
    """Generates its own data, 20 times smaller for the warm-up."""
    divisor = 20 if "warm-up" in graphs else 1
    moons = make_moons(CLUSTER_POINT_COUNT // divisor, noise=0.08, random_state=0)
    yield _compare_estimator("moons", 2, *moons)
    blobs = make_blobs(CLUSTER_POINT_COUNT // divisor, 10, centers=8, cluster_std=3, random_state=0)
    yield _compare_estimator("blobs, 10 columns", 8, *blobs)
    yield _compare_neighbor_graph(np.random.default_rng(0).normal(size=(SEARCH_POINT_COUNT // divisor, 10)))
    yield _compare_projection(200_000 // divisor)
    if "warm-up" not in graphs:
        yield _compare_wide_table()


def _compare_estimator(name: str, k: int, points: np.ndarray, truth: np.ndarray) -> Comparison:
    """ARPACK factorizes the Laplacian, which takes minutes beyond a few columns, so it runs only on two."""
    seconds, labels = time_call(partial(ec.SpectralClustering(k).fit_predict, points), 2)
    peers = {}
    for solver in ("amg", "lobpcg", "arpack")[: 3 if points.shape[1] == 2 else 2]:
        peer = SpectralClustering(
            k, affinity="nearest_neighbors", eigen_solver=solver, assign_labels="cluster_qr", n_jobs=-1
        )
        with warnings.catch_warnings(action="ignore"):
            peers[solver] = time_call(partial(peer.set_params(random_state=0).fit_predict, points))
    solver = min(peers, key=lambda solver: peers[solver][0])
    ari, peer_ari = (adjusted_rand_score(truth, predicted) for predicted in (labels, peers[solver][1]))
    check, sound = f"ARI {ari:.3f} against {peer_ari:.3f}", ari > peer_ari - 0.02
    return Comparison(
        "estimator", name, seconds, f"scikit-learn {solver}", peers[solver][0], check, sound=sound
    )


def _compare_neighbor_graph(points: np.ndarray) -> Comparison:
    """Points without structure are the worst case for a tree."""
    seconds, graph = time_call(partial(ec.load, points, shape="points"))
    peer_seconds, expected = time_call(partial(kneighbors_graph, minmax_scale(points), 10, n_jobs=-1))
    sound = (expected + expected.T).nnz == 2 * graph.edge_count
    check = "same edge count" if sound else "DIFFERENT edge count"
    return Comparison(
        "neighbor graph", "noise, 10 columns", seconds, "scikit-learn", peer_seconds, check, sound=sound
    )


def _compare_wide_table() -> Comparison:
    """From a CSV file to the neighbor graph. Each side runs in its own process, for its peak memory."""
    points = make_blobs(*WIDE_SHAPE, centers=8, cluster_std=20, random_state=0)[0].round(3)
    runs = []
    with TemporaryDirectory() as directory:
        path, warmup_path = Path(directory, "wide.csv"), Path(directory, "warm-up.csv")
        for target, rows in ((path, points), (warmup_path, points[:5000, :40])):
            pa.csv.write_csv(pa.table({f"feature{i}": column for i, column in enumerate(rows.T)}), target)
        for load in (_load_with_eigencut, _load_with_peers):
            with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
                pool.submit(load, warmup_path).result()
                runs.append(pool.submit(_measure_load, load, path).result())
    (seconds, actual, peak), (peer_seconds, expected, peer_peak) = runs
    is_same = not ((actual > 0) != (expected + expected.T > 0)).nnz
    check = f"{'same' if is_same else 'DIFFERENT'} edges, peak {peak:,.0f} MB against {peer_peak:,.0f} MB"
    sound = is_same and peak <= 1.1 * peer_peak
    return Comparison(
        "wide points", "20,000 × 800", seconds, "pandas, scikit-learn", peer_seconds, check, sound=sound
    )


def _load_with_eigencut(path: Path) -> sparse.csr_array:
    return ec.load(path, shape="points").adjacency


def _load_with_peers(path: Path) -> sparse.csr_array:
    return sparse.csr_array(kneighbors_graph(minmax_scale(pd.read_csv(path)), 10, mode="distance", n_jobs=-1))


def _measure_load(
    load: Callable[[Path], sparse.csr_array], path: Path
) -> tuple[float, sparse.csr_array, float]:
    return *time_call(partial(load, path)), get_peak_megabytes()


def _compare_projection(row_count: int) -> Comparison:
    rng = np.random.default_rng(0)
    persons, events = (rng.integers(row_count // divisor, size=row_count) for divisor in (4, 20))
    table = pd.DataFrame({"person": persons, "event": events})
    bipartite = ec.load(table, two_mode=True, shape="edges")
    edges = np.column_stack(bipartite.edges[:2]).tolist()
    peer = igraph.Graph.Bipartite(bipartite.modes.codes.tolist(), edges)
    seconds, people = time_call(partial(ec.load, bipartite, project="person"), 2)
    peer_seconds, expected = time_call(partial(peer.bipartite_projection, which=0), 2)
    sound = people.edges.weight.sum() == sum(expected.es["weight"])
    check = "same total weight" if sound else "DIFFERENT total weight"
    return Comparison("projection", "attendance", seconds, "igraph", peer_seconds, check, sound=sound)
