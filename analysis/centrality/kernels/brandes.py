"""Brandes's algorithm (2001), for `LANES` sources at once.

For a source s, with σ(v) shortest s–v paths, and w over v's successors in the shortest-path DAG:

    σ(w) = Σ σ(v) over w's predecessors      forward pass
    ρ(v) = m(v)/σ(v) + Σ ρ(w)                backward pass
    δ(v) = σ(v) · Σ ρ(w)                     the dependency of s on v
    δ(v, w) = σ(v) · ρ(w)                    and on an arc

This is δ(v) = Σ σ(v)/σ(w) · (m(w) + δ(w)) with one division per node, not per arc. m is the multiplicity.
"""

import numpy as np

from ...compute.jit import kernel
from ...compute.prefetch import MAX_CACHED_NODES, prefetch
from ...compute.simd import LANES, allocate_vectors, broadcast, less_than, load, reduce_add, select, store
from ...graph import Floats, Ints
from .path_graph import PathGraph
from .shortest_path_dag import DagSearch

_MAX_PATH_COUNT = 1e290  # above this, the reciprocal of a count loses precision
_PREFETCH_DISTANCE = 24  # DAG entries


def sum_dependencies(graph: PathGraph, sources: Ints) -> Floats:
    """The dependencies of `sources` on each node or edge, summed, as one column."""
    matrix, multiplicity, edges, _ = graph
    sums = np.zeros(int(edges.max()) + 1 if len(edges) else matrix.node_count)
    search = DagSearch(graph)
    sigma, rho = allocate_vectors(matrix.node_count), allocate_vectors(matrix.node_count)
    for start in range(0, len(sources), LANES):
        batch = sources[start : start + LANES]
        reached, dag = search.build_dags(batch)
        if not _add_dependencies(batch, reached, dag, multiplicity, edges, sigma, rho, sums):
            for lane, source in enumerate(batch):
                _add_in_log_space(source, select_lane(dag, lane), multiplicity, edges, sums)
    return sums[:, None]


def select_lane(dag: Ints, lane: int) -> Ints:
    return dag[dag[:, 2] & (1 << lane) > 0]


@kernel
def _prefetch_endpoints(rows: Floats, dag: Ints, entry: int) -> None:
    for column in range(2):
        prefetch(rows, dag[entry, column])


@kernel
def _add_dependencies(
    sources: Ints,
    reached: Ints,
    dag: Ints,
    multiplicity: Floats,
    edges: Ints,
    sigma: Floats,
    rho: Floats,
    sums: Floats,
) -> bool:
    """Adds m(s)·δ to `sums`. Adds nothing and returns False if σ overflows."""
    zero = broadcast(0.0)
    for node in reached:
        store(sigma, node, zero)
    for lane in range(len(sources)):
        sigma[sources[lane], lane] = 1.0
    lookahead = _PREFETCH_DISTANCE if len(sigma) > MAX_CACHED_NODES else len(dag)
    for entry in range(len(dag)):
        if entry + lookahead < len(dag):
            _prefetch_endpoints(sigma, dag, entry + lookahead)
        tail, head = dag[entry, 0], dag[entry, 1]
        store(sigma, head, load(sigma, head) + select(dag[entry, 2], load(sigma, tail), zero))
    lane_weights = zero
    for lane in range(len(sources)):
        lane_weights = select(1 << lane, broadcast(multiplicity[sources[lane]]), lane_weights)
    for node in reached:
        if less_than(broadcast(_MAX_PATH_COUNT), load(sigma, node)):
            return False
        store(rho, node, broadcast(multiplicity[node]) / load(sigma, node))
    for entry in range(len(dag) - 1, -1, -1):
        if entry >= lookahead:
            _prefetch_endpoints(rho, dag, entry - lookahead)
        tail, head = dag[entry, 0], dag[entry, 1]
        store(rho, tail, load(rho, tail) + select(dag[entry, 2], load(rho, head), zero))
        if len(edges):
            dependency = load(sigma, tail) * load(rho, head) * lane_weights
            sums[edges[dag[entry, 3]]] += reduce_add(select(dag[entry, 2], dependency, zero))
    if len(edges):
        return True
    for lane in range(len(sources)):
        sigma[sources[lane], lane] = 0.0  # a source does not lie between itself and anything
    for node in reached:
        count = load(sigma, node)
        dependency = count * (load(rho, node) - broadcast(multiplicity[node]) / count)
        sums[node] += reduce_add(select(less_than(zero, count), dependency * lane_weights, zero))
    return True


@kernel
def compute_log_path_counts(start: int, dag: Ints, node_count: int) -> Floats:
    """log σ for the paths from `start`, in the DAG of one source."""
    logs = np.full(node_count, -np.inf)
    logs[start] = 0.0
    for entry in range(len(dag)):
        tail, head = dag[entry, 0], dag[entry, 1]
        logs[head] = logs[tail] if logs[head] == -np.inf else np.logaddexp(logs[head], logs[tail])
    return logs


@kernel
def _add_in_log_space(source: int, dag: Ints, multiplicity: Floats, edges: Ints, sums: Floats) -> None:
    logs, dependency = compute_log_path_counts(source, dag, len(multiplicity)), np.zeros(len(multiplicity))
    for entry in range(len(dag) - 1, -1, -1):
        tail, head = dag[entry, 0], dag[entry, 1]
        amount = np.exp(logs[tail] - logs[head]) * (multiplicity[head] + dependency[head])
        dependency[tail] += amount
        if len(edges):
            sums[edges[dag[entry, 3]]] += amount * multiplicity[source]
        elif tail != source:
            sums[tail] += amount * multiplicity[source]
