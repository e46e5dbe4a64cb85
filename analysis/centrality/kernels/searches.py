"""The multi-source searches, and a deterministic cost model that depends only on the graph."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph

from ...compute.csr import CSR
from ...compute.hop_counts import compute_eccentricity
from ...compute.simd import BITS, LANES
from ...graph import Floats, Graph, Ints
from ...memo import memoize_on_graph
from .brandes import sum_dependencies
from .distance_sums import MultiSourceDijkstra, sum_distances
from .path_graph import PathGraph, to_lengths
from .shortest_path_dag import MIN_LENGTH_RATIO

_MIN_CHAIN_HOPS = 100  # the depth below which no graph counts as path-like

# The fitted cost model. Times are per arc and batch.
_ARCS_PER_NODE = 12  # the cost of a node, in arcs
_BRANDES_NS, _EDGE_SUM_NS, _DIJKSTRA_SCAN_NS = 10, 5, 10
_EXACT_NS_PER_SOURCE = 40
_RANDOM_SOURCE_SLOWDOWN, _WEIGHTED_DAG_SLOWDOWN = 1.5, 2
_NEARBY_SCAN_COUNT = 2
_HOPS_PER_VISIT, _SOURCES_PER_VISIT, _MAX_DAG_VISITS = 8, 4, 4  # visits to each node by one batch
_MIN_BFS_VISITS = 12
_CACHED_NODES, _MAX_CACHE_SLOWDOWN = 100_000, 3  # the time grows by a factor of 1 + n / _CACHED_NODES


class Search(NamedTuple):
    """`function` gives a row of `column_count` numbers per node or edge. `stage` is the progress message."""

    name: str
    function: Callable[[PathGraph, Ints], Floats]
    column_count: int
    stage: str


DISTANCES = Search("distances", sum_distances, 3, "Measuring distances")
DEPENDENCIES = Search("dependencies", sum_dependencies, 1, "Counting shortest paths")
EDGE_DEPENDENCIES = DEPENDENCIES._replace(name="edge dependencies")


def needs_dijkstra(graph: Graph) -> bool:
    """True if `graph` is weighted, or path-like: there Dijkstra's lanes share scans, so it beats BFS."""
    size = np.count_nonzero(graph.components == 0)
    return graph.weighted or _compute_depth(graph) > max(_MIN_CHAIN_HOPS, size / 3)


def get_batch_size(graph: Graph, search: Search) -> int:
    return BITS if search is DISTANCES and not needs_dijkstra(graph) else LANES


def estimate_seconds(graph: Graph, search: Search, samples: int = 0, scans: float | None = None) -> Floats:
    """The time of one batch in each component, for `samples` random sources, or nearby ones if 0.

    `scans` is the mean number of Dijkstra scans per arc. Distant sources share almost no scans.
    """
    if get_batch_size(graph, search) == BITS:
        return estimate_bfs_seconds(graph, samples)
    nanoseconds = 0.0 if search is DISTANCES else _BRANDES_NS + _EDGE_SUM_NS * (search is EDGE_DEPENDENCIES)
    nanoseconds *= _RANDOM_SOURCE_SLOWDOWN if samples else 1
    if needs_dijkstra(graph):
        scans = scans or samples or _NEARBY_SCAN_COUNT
        nanoseconds = _WEIGHTED_DAG_SLOWDOWN * nanoseconds + _DIJKSTRA_SCAN_NS * scans
    else:  # on long paths, random sources reach a node at different levels
        visits = min(_compute_depth(graph) / _HOPS_PER_VISIT, samples / _SOURCES_PER_VISIT)
        nanoseconds *= np.clip(visits, 1, _MAX_DAG_VISITS)
    if search is not DISTANCES and graph.weighted and _needs_exact_arithmetic(graph):
        nanoseconds += _EXACT_NS_PER_SOURCE * (samples or LANES)
    return _to_seconds(graph, nanoseconds)


def estimate_bfs_seconds(graph: Graph, samples: int = 0) -> Floats:
    """`estimate_seconds` for bit-parallel BFS, which visits a node once per distinct distance."""
    depth, size = _compute_depth(graph), np.count_nonzero(graph.components == 0)
    visits = min(depth, samples) if samples else depth * np.sqrt(BITS / size)
    slowdown = _RANDOM_SOURCE_SLOWDOWN if samples else 1.0
    return _to_seconds(graph, slowdown * np.clip(visits, _MIN_BFS_VISITS, BITS))


def count_scans(matrix: CSR, sources: Ints) -> float:
    """The mean number of Dijkstra scans per reached arc, for one batch of `sources`."""
    search = MultiSourceDijkstra(matrix)
    reached = search.compute_distances(sources)
    return float(np.average(search.scans[reached], weights=np.diff(matrix.indptr)[reached] + _ARCS_PER_NODE))


def _to_seconds(graph: Graph, nanoseconds_per_arc: float) -> Floats:
    work = np.bincount(graph.components, np.diff(graph.arcs.indptr) + _ARCS_PER_NODE)
    slowdown = np.minimum(1 + np.bincount(graph.components) / _CACHED_NODES, _MAX_CACHE_SLOWDOWN)
    return 1e-9 * nanoseconds_per_arc * work * slowdown


def _needs_exact_arithmetic(graph: Graph) -> bool:
    """Whether the ratio of the shortest edge to the longest path can fall below `MIN_LENGTH_RATIO`."""
    limit = 0.1 / MIN_LENGTH_RATIO / float(graph.strengths.max())
    may_exceed = graph.strengths.min() * limit <= _compute_depth(graph)
    return bool(may_exceed and _compute_max_distance(graph) > limit)


@memoize_on_graph
def _compute_max_distance(graph: Graph, /) -> float:
    """The weighted eccentricity of the largest component's first node."""
    lengths = graph.undirected.copy()
    lengths.data = to_lengths(lengths)
    distances = csgraph.dijkstra(lengths, indices=int(graph.components.argmin()))
    return float(distances[np.isfinite(distances)].max())


@memoize_on_graph
def _compute_depth(graph: Graph, /) -> int:
    """At least half of the largest component's diameter, in hops."""
    return compute_eccentricity(graph.undirected, int(graph.components.argmin()))
