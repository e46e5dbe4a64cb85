"""Sixteen eigenpairs of L and of its normalized form, against scikit-learn's best solver for each graph."""

import multiprocessing
import warnings
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from itertools import product
from multiprocessing.connection import Connection

import numpy as np
from scipy import sparse

from benchmarks.graphs import generate_ego_networks, generate_roads
from benchmarks.harness import Comparison, copy_uncached, time_call
from eigencut.analysis.graph import Floats, Graph
from eigencut.analysis.spectra import matrix_of, spectrum

PAIR_COUNT = 16
TIMEOUT_SECONDS = 12
SOLVERS = ("lobpcg", "arpack", "amg") if find_spec("pyamg") else ("lobpcg", "arpack")
TASK_NAMES = {"laplacian": "eigenpairs of L", "normalized": "eigenpairs, normalized"}


def _time_embedding(adjacency: sparse.csr_array, matrix: str, solver: str, pipe: Connection) -> None:
    from sklearn.manifold import spectral_embedding

    warnings.simplefilter("ignore")
    adjacency.indices, adjacency.indptr = sparse.safely_cast_index_arrays(adjacency, np.int32)
    options = {"eigen_solver": solver, "norm_laplacian": matrix == "normalized", "random_state": 0}
    pipe.send("imported")
    for _ in range(3):
        pipe.send(
            time_call(
                lambda: spectral_embedding(adjacency, n_components=PAIR_COUNT, drop_first=False, **options)
            )
        )


def time_peer(graph: Graph, matrix: str, solver: str, timeout: float) -> tuple[float, Floats | None]:
    """The solver's best time and its vectors, or `timeout` and None. Runs in a killable process."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "sklearn.manifold"])
    reader, writer = context.Pipe(duplex=False)
    process = context.Process(target=_time_embedding, args=(graph.undirected, matrix, solver, writer))
    process.start()
    writer.close()
    try:
        reader.recv()
        if not reader.poll(timeout):
            return timeout, None
        runs = [reader.recv()]
        if runs[0][0] < 1:
            runs += [reader.recv(), reader.recv()]
        return min(runs, key=lambda run: run[0])
    finally:
        process.kill()
        process.join()


def compute_ritz_values(graph: Graph, matrix: str, embedding: Floats) -> Floats:
    """Upper bounds on the lowest eigenvalues, from the span of a peer's vectors."""
    if matrix == "normalized":
        embedding = embedding * np.sqrt(graph.undirected.sum(axis=1))[:, None]
    basis = np.linalg.qr(embedding).Q
    return np.linalg.eigvalsh(basis.T @ (matrix_of(graph, matrix) @ basis))


def compare_solvers(name: str, graph: Graph, matrix: str, work: str, solvers: Sequence[str]) -> Comparison:
    seconds, result = time_call(lambda: spectrum(copy_uncached(graph), PAIR_COUNT, matrix), repeats=3)
    runs: dict[str, tuple[float, Floats | None]] = {}
    for solver in solvers:
        # A solver that is slower than one already timed cannot be the best.
        timeout = min([TIMEOUT_SECONDS, *(1.5 * run[0] + 0.2 for run in runs.values())])
        runs[solver] = time_peer(graph, matrix, solver, timeout)
    best = min(runs, key=lambda solver: runs[solver][0])
    laplacian = matrix_of(graph, matrix)
    norm = laplacian.diagonal().max()
    errors = laplacian @ result.vectors - result.vectors * result.values
    residual = np.linalg.norm(errors, axis=0).max() / norm
    check, sound = f"residual {residual:.0e}·‖L‖", bool(residual < 1e-7)
    peer_values = [compute_ritz_values(graph, matrix, run[1]) for run in runs.values() if run[1] is not None]
    if peer_values:
        excess = (result.values - np.min(peer_values, axis=0)) / result.values[-1].clip(1e-9 * norm)
        missed = bool(excess.max() > 1e-6)
        check += (
            ", MISSED an eigenvalue"
            if missed
            else f", the peer's values at most {abs(excess.min()):.0e} higher"
        )
        sound = sound and not missed
    capped = runs[best][1] is None
    return Comparison(work, name, seconds, f"scikit-learn {best}", runs[best][0], check, capped, sound)


def run(graphs: dict[str, Graph]) -> Iterator[Comparison]:
    for name, graph in graphs.items():
        for matrix in TASK_NAMES if len(graph) > 5 * PAIR_COUNT else ():
            yield compare_solvers(name, graph, matrix, TASK_NAMES[matrix], SOLVERS)
    if "warm-up" in graphs:
        return
    arpack_first = sorted(SOLVERS, key=lambda solver: solver != "arpack")  # so that the others stop early
    cases = [("eigenpairs, ego networks", "ten hubs", generate_ego_networks())]
    cases += [
        ("eigenpairs, road networks", f"roads {size:,}", generate_roads(size)) for size in (10_000, 50_000)
    ]
    for (work, name, graph), (matrix, suffix) in product(
        cases, {"laplacian": "L", "normalized": "N"}.items()
    ):
        yield compare_solvers(f"{name}, {suffix}", graph, matrix, work, arpack_first)
