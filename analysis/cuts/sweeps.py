"""The score of every threshold along the Fiedler vector, and the rules that choose one."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..coercion import accept_any_source
from ..compute.adjacency import extract_submatrix
from ..compute.prefix_cuts import compute_prefix_cuts
from ..errors import EigencutError
from ..graph import Floats, Graph, Ints
from ..graph_notes import make_direction_notes
from ..memo import memoize_on_graph
from ..result import Result
from ..spectra import FIEDLER_MATRIX, compute_fiedler
from ..transforms.node_values import align_to_nodes
from .scoring import Partition, require_cuttable, score_split

_ZERO_RTOL = 1e-9  # an entry this small relative to the extreme ones counts as 0


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sweep(Result):
    """The largest component in Fiedler order. The arrays are shared, and so read-only.

    Index `place - 1` of `cut`, `ratio`, `conductance` and `volume` describes the first `place` nodes.
    `volume` has one more entry than the scores: the whole component's.
    """

    order: Ints
    entries: Floats
    value: float
    cut: Floats
    ratio: Floats
    conductance: Floats
    volume: Floats


class Bounds(NamedTuple):
    """λ₂ and ν₂, and what they imply: α(G) ≥ λ₂/2 and ν₂/2 ≤ φ(G) ≤ √(2ν₂)."""

    laplacian_value: float
    normalized_value: float
    ratio_low: float
    conductance_low: float
    conductance_high: float


@accept_any_source
def sweep(graph: Graph, matrix: str = "laplacian", order: Iterable[Any] | Result | None = None) -> Sweep:
    """Sort the largest component by its Fiedler vector, and score the cut after each node but the last.

    `order` replaces the Fiedler order: it lists node ids, or is a Series, a dict or a result with scores
    by node, lowest first. Nodes missing from it are excluded, and their edges are ignored.

    >>> import eigencut as ec
    >>> ec.sweep(ec.load("six"), order=[1, 2, 3, 4, 5, 6]).cut.tolist()
    [3.0, 3.0, 2.0, 3.0, 2.0]
    """
    matrix = FIEDLER_MATRIX.parse(matrix)
    require_cuttable(graph)
    if order is not None:
        fields: dict[str, Any] = {"parameters": {}, "notes": make_direction_notes(graph), "value": math.nan}
        return _build_sweep(graph, *_parse_order(graph, order), **fields)
    return _sweep_fiedler_vector(graph, matrix)


@memoize_on_graph
def _sweep_fiedler_vector(graph: Graph, matrix: str, /) -> Sweep:
    result = compute_fiedler(graph, matrix)
    fields = {"parameters": {"matrix": matrix}, "notes": result.notes, "value": result.value}
    return _build_sweep(graph, result.members, result.vector, **fields)


@accept_any_source
def bounds(graph: Graph) -> Bounds:
    """Spectral bounds on the best ratio and the best conductance of the largest component (Cheeger)."""
    laplacian, normalized = (max(sweep(graph, matrix).value, 0.0) for matrix in ("laplacian", "normalized"))
    # The sweep's best cut satisfies Cheeger's upper bound, so it is a floor when ν₂ rounds to 0.
    high = max(math.sqrt(2 * normalized), float(sweep(graph, "normalized").conductance.min()))
    return Bounds(laplacian, normalized, laplacian / 2, normalized / 2, high)


def _parse_order(graph: Graph, order: Iterable[Any] | Result) -> tuple[Ints, Floats]:
    """The ascending indices of the nodes in `order`, and their sort keys."""
    if isinstance(order, Mapping | pd.Series | Result):
        entries = np.asarray(pd.to_numeric(align_to_nodes(graph.nodes, order), errors="coerce"), dtype=float)
    else:
        positions, entries = graph.find_positions(order), np.full(len(graph), np.nan)
        entries[positions] = np.arange(len(positions))
        if len(np.unique(positions)) < len(positions):
            raise EigencutError("order names a node twice. List each node once.")
    members = np.flatnonzero(~np.isnan(entries))
    if len(members) < 2:
        raise EigencutError(f"order has {len(members)} nodes; expected 2 or more. List ids, or give scores.")
    return members, entries[members]


def _build_sweep(graph: Graph, members: Ints, entries: Floats, **fields: Any) -> Sweep:
    ranked, adjacency = np.argsort(entries, kind="stable"), extract_submatrix(graph.undirected, members)
    cut, degrees = compute_prefix_cuts(adjacency, ranked)[:-1], adjacency.sum(axis=1)[ranked]
    volume, volume_above = np.cumsum(degrees), np.cumsum(degrees[::-1])[::-1]
    sizes = np.arange(1, len(members))
    min_volume = np.minimum(volume[:-1], volume_above[1:])
    arrays = {
        "order": members[ranked],
        "entries": entries[ranked],
        "cut": cut,
        "ratio": cut / np.minimum(sizes, sizes[::-1]),
        "conductance": np.divide(cut, min_volume, out=np.zeros(len(cut)), where=cut > 0),
        "volume": volume,
    }
    for array in arrays.values():
        array.flags.writeable = False
    return Sweep(graph=graph, method="sweep", **fields, **arrays)


def find_threshold_cut(choose: Callable[[Sweep], int], graph: Graph, matrix: str) -> Partition:
    """Cut the sweep at the `place` that `choose` returns."""
    result = sweep(graph, matrix)
    place = choose(result)
    side = np.arange(len(result.order)) < place
    return replace(score_split(graph, result.order, side, result.notes), place=place)


def locate_zero(result: Sweep) -> int:
    lowest, highest = result.entries[[0, -1]]
    # With extreme weights every positive entry can round to 0. The zeros then form the positive side.
    tolerance = _ZERO_RTOL * (min(abs(lowest), highest) if highest > 0 else lowest)
    return int(np.clip(np.searchsorted(result.entries, tolerance, side="right"), 1, len(result.cut)))


def locate_median(result: Sweep) -> int:
    # For odd n, the middle node goes where the cut is lower, so the vector's arbitrary sign has no effect.
    count = len(result.order)
    return min(count // 2, (count + 1) // 2, key=lambda place: result.cut[place - 1])


def locate_min_ratio(result: Sweep) -> int:
    return int(result.ratio.argmin()) + 1


def locate_max_gap(result: Sweep) -> int:
    return int(np.diff(result.entries).argmax()) + 1


def locate_min_conductance(result: Sweep) -> int:
    return int(result.conductance.argmin()) + 1
