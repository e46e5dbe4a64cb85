"""The best cut found at each size."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from ..coercion import accept_any_source
from ..compute.prefix_cuts import compute_prefix_cuts
from ..compute.progress import report_progress
from ..declarations import SEED
from ..errors import EigencutError
from ..graph import Floats, Graph, Ints
from ..graph_notes import make_component_notes, make_direction_notes
from ..partitioning.flow_improvement import iter_improved_subsets
from ..partitioning.multilevel import Partitioner
from ..result import Result
from .local import sort_by_pagerank
from .scoring import Partition, compute_degrees, extract_largest_component, require_cuttable, score_split
from .sweeps import sweep

_LOCAL_SEARCH_COUNTS = {30: 60, 300: 30, 3000: 10, 30_000: 3}  # by 1/ε in units of the mean degree
_LOCAL_BUDGET_ARCS = 10**7
_RESOLUTIONS = (1.0, 8.0)
_MAX_CLUSTER_COUNT = 200  # per clustering, those of lowest conductance
_UNION_BUDGET_ARCS = 4 * 10**6  # swept while growing unions of clusters
_MAX_UNION_COUNT = 8
_MAX_IMPROVED_ARCS = 500_000  # per set
_BANDS_PER_DOUBLING = 2  # the best set of each band of sizes is improved by flows


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CutProfile(Result):
    """`values` is the lowest conductance found, by the number of nodes on the smaller side."""

    values: pd.Series
    orders: tuple[Ints, ...]  # each cut is a prefix of one of these arrays of node indices
    prefixes: Ints  # (sizes, 2) the index into `orders`, and the prefix length

    @property
    def best_size(self) -> int:
        return int(self.values.argmin()) + 1

    def cut(self, size: int | None = None) -> Partition:
        """The cut with `size` nodes on its smaller side, by default `best_size`."""
        size = self.best_size if size is None else size
        if size not in self.values.index:
            raise EigencutError(f"size is {size}. Choose a smaller side from 1 to {len(self.values):,}.")
        order, length = self.prefixes[self.values.index.get_loc(size)]
        members = np.flatnonzero(self.graph.components == 0)
        result = score_split(self.graph, members, np.isin(members, self.orders[order][:length]), self.notes)
        return replace(result, method="profile", parameters={"size": size})


@accept_any_source
def cut_profile(graph: Graph, seed: int = 0) -> CutProfile:
    """The lowest conductance found for each size of the smaller side (Leskovec and others, 2009).

    The cuts come from Fiedler sweeps, local cuts, Leiden clusters and their unions, an even split, and
    flow improvement of all those. Each value is an upper bound, not an optimum. Works on the largest
    component, with weights as strengths, in time about linear in the edges.

    >>> profile = ec.cut_profile(ec.load("karate"))
    >>> profile.cut(5).cut, profile.cut().sizes
    (4.0, (17, 17))
    """
    seed = SEED.parse(seed)
    require_cuttable(graph)
    search = ProfileSearch(graph)
    search.collect_cuts(seed)
    used, search.prefixes[:, 0] = np.unique(search.prefixes[:, 0], return_inverse=True)
    sizes = pd.RangeIndex(1, len(search.conductances) + 1, name="size")
    return CutProfile(
        graph=graph,
        method="profile",
        parameters={"seed": seed},
        notes=(*make_direction_notes(graph), *make_component_notes(graph)),
        values=pd.Series(search.conductances, index=sizes, name="conductance"),
        orders=tuple(search.orders[index] for index in used),
        prefixes=search.prefixes,
    )


class ProfileSearch:
    """Collects cuts of the largest component. The result is valid at all times, so it may be interrupted."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._degrees = graph, compute_degrees(graph)
        self.members, self.adjacency = extract_largest_component(graph)
        self._volume = self._degrees[self.members].sum()
        self.orders: list[Ints] = []
        self.conductances = np.full(len(self.members) // 2, np.inf)
        self.prefixes = np.zeros((len(self.conductances), 2), dtype=np.int32)
        self._lowest_ratio = np.inf, self.members[:1]
        self._record_order(self.members[[self._degrees[self.members].argmin()]])

    def collect_cuts(self, seed: int) -> None:
        """Stages run in order of benefit per unit of time."""
        random = np.random.default_rng(seed)
        stages = {
            "Cutting around single nodes": self._iter_local_orders(random),
            "Sweeping the Fiedler vectors": self._iter_fiedler_orders(),
            "Cutting out clusters": self._iter_cluster_orders(seed),
            "Looking for an even split": self._iter_balanced_orders(seed),
            "Improving the cuts by flows": self._iter_improved_sets(),
        }
        for stage, orders in stages.items():
            report_progress(stage)
            for order in orders:
                self._record_order(order)
                report_progress(stage)

    def get_best_side(self, objective: str) -> Ints:
        """One side of the cut with the lowest ratio or conductance so far."""
        if objective == "ratio":
            return self._lowest_ratio[1]
        return self._get_side(int(self.conductances.argmin()))

    def _get_side(self, index: int) -> Ints:
        order, length = self.prefixes[index]
        return self.orders[order][:length]

    def _record_order(self, order: Ints) -> None:
        """Score the cut after each node of `order`, and keep those that are the best of their size."""
        count, degrees = len(self.members), self._degrees[order]
        cuts = compute_prefix_cuts(self._graph.undirected, order)[: count - 1]
        rest_volume = max(self._volume - degrees.sum(), cuts[-1]) if len(order) < count else 0.0
        suffix_volumes = np.append(np.cumsum(degrees[:0:-1])[::-1], 0) + rest_volume
        conductances = cuts / np.minimum(np.cumsum(degrees), suffix_volumes)[: len(cuts)]
        lengths = np.arange(1, len(cuts) + 1)
        sizes = np.minimum(lengths, count - lengths)
        for half in (lengths == sizes, lengths > sizes):
            better = half & (conductances < self.conductances[sizes - 1])
            self.conductances[sizes[better] - 1] = conductances[better]
            self.prefixes[sizes[better] - 1, 0] = len(self.orders)
            self.prefixes[sizes[better] - 1, 1] = lengths[better]
        self.orders.append(order.astype(np.int32))
        if (ratios := cuts / sizes).min() < self._lowest_ratio[0]:
            self._lowest_ratio = ratios.min(), order[: ratios.argmin() + 1]

    def _iter_local_orders(self, random: np.random.Generator) -> Iterator[Ints]:
        count, budget = len(self.members), _LOCAL_BUDGET_ARCS
        for factor, search_count in _LOCAL_SEARCH_COUNTS.items():
            for start in random.choice(self.members, min(search_count, count), replace=False).tolist():
                order, scanned = sort_by_pagerank(self._graph, start, factor * self._volume / count)
                yield order
                if (budget := budget - scanned) < 0:
                    return
            if factor > count:
                return

    def _iter_fiedler_orders(self) -> Iterator[Ints]:
        for matrix in ("normalized", "laplacian"):
            with suppress(EigencutError):  # the other stages need no eigenvector
                yield sweep(self._graph, matrix).order

    def _iter_cluster_orders(self, seed: int) -> Iterator[Ints]:
        """The lowest-conductance clusters, each alone and then as greedily grown unions."""
        from ..clusters.communities import run_leiden  # a slow import that other cuts do not need
        from ..clusters.network import Network

        count, network = len(self.members), Network.from_adjacency(self.adjacency)
        for resolution in _RESOLUTIONS[: 1 if self.adjacency.nnz > _UNION_BUDGET_ARCS else None]:
            labels = run_leiden(network, resolution, seed)
            if not labels.any():
                continue
            indicator = sparse.csr_array((np.ones(count), (labels, np.arange(count))))
            contracted = indicator @ self.adjacency @ indicator.T
            volumes = contracted.sum(axis=1)
            best = np.argsort(-contracted.diagonal() / volumes, kind="stable")[:_MAX_CLUSTER_COUNT]
            clusters = np.split(self.members[indicator.indices], indicator.indptr[1:-1])
            yield from (clusters[index] for index in best)
            weights = contracted[best][:, best].toarray()
            union_count = min(1 + _UNION_BUDGET_ARCS // self.adjacency.nnz, _MAX_UNION_COUNT, len(best))
            for first in range(union_count):
                order = _iter_greedy_order(weights, volumes[best], first)
                yield np.concatenate([clusters[best[index]] for index in order])

    def _iter_balanced_orders(self, seed: int) -> Iterator[Ints]:
        """One side of a bisection and then the other, each sorted so that the boundary lies in the middle."""
        capacity = min(len(self.members) * 11 // 20 + 1, len(self.members) - 1)
        side = Partitioner(self.adjacency, [capacity] * 2).find_partition([], seed)
        side_fraction = self.adjacency @ side / self._degrees[self.members]
        yield self.members[np.argsort(side_fraction + 2 * side, kind="stable")]

    def _iter_improved_sets(self) -> Iterator[Ints]:
        adjacency = self._graph.undirected
        bands = (_BANDS_PER_DOUBLING * np.log2(np.arange(len(self.conductances)) + 1)).astype(int)
        for side in [self._get_side(index) for index in pd.Series(self.conductances).groupby(bands).idxmin()]:
            if self._degrees[side].sum() > self._volume / 2:
                side = np.setdiff1d(self.members, side, assume_unique=True)
            if (adjacency.indptr[side + 1] - adjacency.indptr[side]).sum() <= _MAX_IMPROVED_ARCS:
                yield from iter_improved_subsets(adjacency, self._degrees, side)


def _iter_greedy_order(weights: Floats, volumes: Floats, first: int) -> Iterator[int]:
    """From `first` on, the cluster with the largest fraction of its boundary weight to earlier ones."""
    boundary = np.maximum(volumes - weights.diagonal(), np.finfo(float).tiny)
    attachment, current = np.zeros(len(volumes)), first
    for _ in range(len(volumes)):
        yield current
        attachment += weights[current]
        attachment[current] = -np.inf
        current = int((attachment / boundary).argmax())
