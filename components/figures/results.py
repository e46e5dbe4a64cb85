"""Each result's traces on the network, for both the page and the notebook."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from ...analysis.centrality import MEASURES, Centrality, Explanation
from ...analysis.clusters import Clustering, cluster_table
from ...analysis.cuts import Partition
from ...analysis.graph import Floats, Graph, Ints
from ..theme import Style
from .base import Trace
from .scales import Numbers, compute_node_size
from .scene import (
    Groups,
    build_edge_trace,
    build_group_traces,
    build_number_traces,
    build_ring_trace,
    is_svg_sized,
)

_TERMINALS = {"source": ("source s", "square"), "target": ("target t", "triangle-up")}
_SMALL_SIDE_FRACTION = 0.01  # of the nodes; a smaller side gets larger markers to stay visible
_MAX_DOTTED_EDGE_COUNT = 150  # more cut edges are drawn solid, since dots would be illegible
_MAX_RING_COUNT = 120
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def build_centrality_traces(style: Style, result: Centrality) -> list[Trace]:
    numbers = Numbers(result.values.to_numpy(), result.title, MEASURES[result.method].lowest_first)
    return build_number_traces(style, numbers, compute_node_size(len(result.values), style))


def build_explanation_trace(style: Style, explanation: Explanation) -> Trace:
    """The edges that contribute to the terms of the sum."""
    edges = np.unique(np.array([edge for term in explanation.terms for edge in term.edges], dtype=int))
    return build_edge_trace(edges, explanation.edge_legend, color=style.groups[1], width=2.4 * style.scale)


def format_subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def build_eigenvector_traces(style: Style, vector: Floats, index: int) -> list[Trace]:
    numbers = Numbers(vector, f"w{format_subscript(index)}")
    return build_number_traces(style, numbers, compute_node_size(len(vector), style), signed=True)


def build_group_column(graph: Graph, codes: Ints, names: Iterable[object]) -> pd.Series:
    """Groups as a column of the node table."""
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index([*map(str, names)])), index=graph.nodes)


def build_cluster_groups(labels: Ints) -> Groups:
    names = [f"cluster {index}" for index in range(labels.max() + 1)]
    return Groups(labels, names, missing="set aside", clustered=True)


def build_named_groups(result: Clustering) -> Groups:
    """A large graph has its cluster names drawn on the network, so they are descriptive, not numbers."""
    groups = build_cluster_groups(result.labels.to_numpy())
    if is_svg_sized(result.graph):
        return groups
    return replace(groups, names=cluster_table(result.graph, result.labels)["name"].tolist())


def build_side_groups(labels: Ints) -> Groups:
    return Groups(labels, ("side A", "side B"), missing="left out")


def build_cut_traces(style: Style, labels: Ints, crossing: Ints, result: Partition | None) -> list[Trace]:
    """The crossing edges and the sides. A cut from a source also marks its terminals."""
    size = compute_node_size(len(labels), style)
    line = {"color": style.text, "width": (1.7 if size > 16 else 1.1) * style.scale, "dash": "dot"}
    if len(crossing) > _MAX_DOTTED_EDGE_COUNT:
        line = {"color": style.muted, "width": 0.5 * style.scale}
    traces = [build_edge_trace(crossing, "cut edge", "cut", **line)]
    sides = build_side_groups(labels)
    if result and result.method == "local":  # side B is only the complement
        sides = replace(sides, colors=[style.groups[0], style.absent])
    traces += build_group_traces(style, sides, size)
    for trace in traces[1:]:
        if trace["meta"]["role"] and len(trace["meta"]["members"]) < _SMALL_SIDE_FRACTION * len(labels):
            trace["meta"]["leastSize"] = 6.5
    for terminal, (legend, symbol) in _TERMINALS.items():
        if result and (node := result.parameters.get(terminal)) is not None:
            indices = np.array([result.graph.position(node)])
            traces.append(build_ring_trace(style, indices, legend, max(size, 10), symbol=symbol))
    if result and result.undecided:
        undecided = np.sort(result.graph.find_positions(result.undecided))
        traces.append(build_ring_trace(style, undecided, "can go either way", size, symbol="diamond"))
    return traces


def find_misplaced_nodes(labels: Ints, truth: Groups) -> Ints:
    """Two groups are matched one to one with the sides. With more, each is assigned its majority side."""
    scored = np.flatnonzero((labels >= 0) & (truth.codes >= 0))
    votes = np.bincount(truth.codes[scored], 2 * labels[scored] - 1, truth.codes.max() + 1)
    if len(votes) == 2:
        votes = np.array([1, 0] if votes[0] > votes[1] else [0, 1])
    return scored[labels[scored] != (votes > 0)[truth.codes[scored]]]


def limit_rings(legend: str, nodes: Ints, node_count: int) -> dict[str, Ints]:
    """The nodes to ring, by legend entry. Empty if they are so many that rings would hide the colors."""
    return {legend: nodes} if len(nodes) <= min(node_count / 2, _MAX_RING_COUNT) else {}


def build_misplaced_traces(style: Style, rings: dict[str, Ints], node_count: int) -> list[Trace]:
    size = compute_node_size(node_count, style)
    return [build_ring_trace(style, nodes, legend, size, "misplaced") for legend, nodes in rings.items()]
