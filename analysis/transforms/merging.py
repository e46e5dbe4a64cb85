"""From edges as written to a graph: the conventions for loops, repeats and zero strengths."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..edge_merging import merge_edges
from ..edges import EdgeRows, Edges
from ..errors import EigencutError
from ..graph import Graph, Weights
from ..node_ids import to_node_index
from ..notes import make_warning
from ..report import Repeats, Report
from ..text.wording import format_count
from ..unusable_weights import NEGATIVE_WEIGHT_REMEDIES

MIRRORED_NOTE = "Edges are listed once in each direction; each such pair counts as one."
_MERGE_PHRASES = {
    "add": ", adding their weights",
    "count": "; the number of repeats is the strength",
    "shortest": ", keeping the shortest distance",
    "once": "; each counts once",
}


def build_graph(
    nodes: Iterable[object],
    source: ArrayLike,
    target: ArrayLike,
    weight: ArrayLike | None = None,
    *,
    directed: bool = False,
    weights: Weights = "strength",
    two_way: ArrayLike | None = None,
    attributes: pd.DataFrame | None = None,
    edge_columns: pd.DataFrame | None = None,
    name: str = "graph",
    count_repeats: bool = False,
) -> Graph:
    """Merge edges given as positions in `nodes`, and account for each in the graph's report.

    Loops are left out. Repeats add as strengths and take the smallest as distances; without weights they
    count once, unless `count_repeats`. A zero strength is no edge. `two_way` marks the undirected edges of
    a mixed graph. The edges come out sorted by their endpoints, whatever the input order.
    """
    index = to_node_index(nodes)
    source, target = np.asarray(source, dtype=np.int32), np.asarray(target, dtype=np.int32)
    size = len(source)
    written = Edges(
        source,
        target,
        np.broadcast_to(1.0, size) if weight is None else np.asarray(weight, dtype=np.float64),
        np.asarray(two_way, dtype=bool) if directed and two_way is not None else np.full(size, not directed),
    )
    loops = int(np.count_nonzero(source == target))
    adding = weights != "distance" and (weight is not None or count_repeats)
    edges, mirrored = merge_edges(written, adding, weighted=weight is not None)
    if weight is not None and not np.isfinite(edges.weight).all() and np.isfinite(written.weight).all():
        raise EigencutError("The weights are too large to add up. Scale them down in the file.")
    zeros = int(np.count_nonzero(edges.weight == 0)) if weights == "strength" else 0
    nonzero = edges.take(edges.weight != 0) if zeros else edges
    for column in nonzero:
        column.flags.writeable = False

    merged = size - loops - len(edges.source)
    notes = [f"Left out {format_count(loops, 'loop')} from a node to itself."] if loops else []
    notes += [MIRRORED_NOTE] * bool(mirrored)
    rule: Repeats = "once"
    if repeats := merged - mirrored:
        rule = ("count" if adding else "once") if weight is None else ("add" if adding else "shortest")
        notes.append(f"Merged {format_count(repeats, 'repeated edge')}{_MERGE_PHRASES[rule]}.")
    if zeros:
        notes.append(f"Skipped {format_count(zeros, 'edge')} of strength zero.")
    if weights != "ignore" and (negative := int(np.count_nonzero(nonzero.weight < 0))):
        text = f"Found {format_count(negative, 'negative weight')}, which most analyses cannot use."
        notes.append(make_warning(text, NEGATIVE_WEIGHT_REMEDIES))
    report = Report("", size, merged, loops, zeros, rule if merged else None, tuple(notes))
    table = pd.DataFrame(index=index) if attributes is None else attributes.set_axis(index)
    rows = None
    if edge_columns is not None and edge_columns.size:
        adds = adding & ~(written.two_way & bool(mirrored))
        rows = EdgeRows(written, edge_columns.reset_index(drop=True), adds)
    return Graph(index, nonzero, directed, weights, table, name, report, rows)
