"""A two-way cut and its scores, always summed from its sides."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from ..coercion import accept_any_source
from ..compute.adjacency import extract_submatrix
from ..edges import Edges
from ..errors import IGNORE_WEIGHTS, EigencutError
from ..graph import Bools, Floats, Graph, Ints
from ..graph_notes import make_direction_notes
from ..memo import memoize_on_graph
from ..result import Result
from ..transforms.node_values import Column, align_to_nodes


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Partition(Result):
    """`labels` gives each node's side, 0 or 1, or -1 for a node that was left out."""

    labels: pd.Series
    cut: float
    ratio: float
    conductance: float
    sizes: tuple[int, int]
    volumes: tuple[float, float]
    tied: Ints | None = None  # st: the indices of the `undecided` nodes
    proven: bool | None = None  # exact: whether no better cut exists
    place: int | None = None  # Fiedler rules and local: how many nodes of the sweep lie below the threshold
    curve: pd.DataFrame | None = None  # local: the scores of each sweep prefix, indexed by its last node

    @property
    def undecided(self) -> tuple[Hashable, ...]:
        """For `st`: the nodes whose side differs among the minimum cuts."""
        return () if self.tied is None else tuple(self.graph.nodes[self.tied].tolist())

    def __repr__(self) -> str:
        return (
            f"<Partition {self.method!r}: {self.sizes[0]} and {self.sizes[1]} nodes, "
            f"cut {self.cut:g}, ratio {self.ratio:g}, conductance {self.conductance:g}>"
        )


def get_undirected_edges(graph: Graph) -> Edges:
    """Each edge of the undirected view, once, with its strength as `weight`."""
    if not graph.directed:
        return graph.edges._replace(weight=graph.strengths)
    return _merge_opposite_arcs(graph)


@memoize_on_graph
def _merge_opposite_arcs(graph: Graph, /) -> Edges:
    return Edges.from_matrix(graph.undirected, directed=False)


@memoize_on_graph
def compute_degrees(graph: Graph, /) -> Floats:
    source, target, strength, _ = get_undirected_edges(graph)
    return np.add(*(np.bincount(end, strength, len(graph)) for end in (source, target)), dtype=float)


def clip_capacities(graph: Graph) -> Graph:
    """`graph` with each infinite strength replaced by a value above the sum of the finite ones."""
    weight = graph.edges.weight
    if graph.weights != "strength" or not graph.has_weights or weight.max() < np.inf:
        return graph
    infinite = weight == np.inf
    maximum = 2 * np.abs(weight[~infinite]).sum() or 1.0
    return replace(graph, edges=graph.edges._replace(weight=np.where(infinite, maximum, weight)))


@memoize_on_graph
def require_cuttable(graph: Graph, /) -> None:
    """Memoized, so that a local cut need not scan every edge."""
    if len(graph) < 2:
        raise EigencutError(f"A cut needs at least two nodes, not {len(graph)}. Add nodes to the graph.")
    if not graph.weighted:
        return
    graph.require_usable_weights()
    with np.errstate(over="ignore"):
        if not np.isfinite(4 * graph.strengths.sum()):
            raise EigencutError(
                "The weights are too large to add up in float64. Rescale them, or ignore them.",
                IGNORE_WEIGHTS,
            )


def extract_largest_component(graph: Graph) -> tuple[Ints, sparse.csr_array]:
    """The largest component's node indices and adjacency matrix."""
    members = np.flatnonzero(graph.components == 0)
    if len(members) < 2:
        raise EigencutError("This graph has no edges to cut. Add an edge, or choose another graph.")
    return members, extract_submatrix(graph.undirected, members)


def score_split(graph: Graph, members: Ints, side: Bools, notes: Sequence[str]) -> Partition:
    """Label `members` by `side`, so that the first of them in file order is on side 0, and the rest -1."""
    labels = np.full(len(graph), -1)
    labels[members] = side != side[members.argmin()]
    return _score_labels(graph, labels, notes)


def _score_labels(graph: Graph, labels: Ints, notes: Sequence[str]) -> Partition:
    edges, codes = get_undirected_edges(graph), labels.astype(np.int8) + 1
    pairs = 3 * codes.take(edges.source) + codes.take(edges.target)
    between = np.bincount(pairs, edges.weight, 9).astype(float).reshape(3, 3)[1:, 1:]
    cut = float(between[0, 1] + between[1, 0])
    first, second = (2 * between.diagonal() + cut).tolist()
    return build_partition(graph, labels, notes, cut, (first, second))


def build_partition(
    graph: Graph, labels: Ints, notes: Sequence[str], cut: float, volumes: tuple[float, float]
) -> Partition:
    sizes = int(np.count_nonzero(labels == 0)), int(np.count_nonzero(labels == 1))
    return Partition(
        graph=graph,
        method="drawn",
        parameters={},
        notes=tuple(notes),
        labels=pd.Series(labels.astype(np.int64), graph.nodes.view(), name="side", copy=False),
        cut=cut,
        ratio=cut / min(sizes),
        conductance=cut / min(volumes) if cut else 0.0,
        sizes=sizes,
        volumes=volumes,
    )


@accept_any_source
def score_cut(graph: Graph, labels: Column) -> Partition:
    """Score any cut, given each node's label by id or in file order: 0, 1, or -1 to leave the node out.

    The cut is the strength between the sides, whatever the direction. The ratio divides it by the smaller
    size and the conductance by the smaller volume. The edges of a node labeled -1 are ignored.
    """
    require_cuttable(clip_capacities(graph))
    sides = np.asarray(align_to_nodes(graph.nodes, labels))
    if sides.shape != (len(graph),) or not np.isin(sides, (-1, 0, 1)).all():
        raise EigencutError(f"labels must be 0, 1 or -1 for each of the {len(graph):,} nodes.")
    if not ((sides == 0).any() and (sides == 1).any()):
        raise EigencutError("One side of this cut is empty. Put at least one node on each side.")
    return _score_labels(graph, sides, make_direction_notes(graph))


def require_equal_flow(result: Partition, flow: float) -> None:
    """Verify a minimum cut by its certificate: a flow of the same value."""
    if result.cut == math.inf:
        raise EigencutError(
            "Every such cut crosses an edge of infinite capacity. Make one finite, or ignore the weights.",
            IGNORE_WEIGHTS,
        )
    if not math.isclose(result.cut, flow, rel_tol=1e-9):
        raise EigencutError(
            f"The cut could not be verified: it costs {result.cut:g}, but the flow across it is {flow:g}. "
            "Narrow the range of the weights, or ignore them.",
            IGNORE_WEIGHTS,
        )


def find_cut_edges(graph: Graph, labels: Ints, rule: str) -> Ints:
    """The indices of the edges in the cut. For `st`, only arcs that leave the source's side count."""
    tail, head = labels[graph.edges.source], labels[graph.edges.target]
    return np.flatnonzero((tail + head == 1) & ((tail == 0) | graph.edges.two_way | (rule != "st")))
