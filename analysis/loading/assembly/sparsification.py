"""The import options that sparsify a weighted graph."""

from dataclasses import replace

import numpy as np

from ...errors import EigencutError
from ...graph import Graph
from ...notes import Note
from ...text.wording import format_count, format_number
from ...transforms import sparsify
from ...transforms.points import choose_neighbor_count
from ..records import Options

_MIN_NODE_COUNT = 12  # to suggest sparsifying


def sparsify_graph(graph: Graph, options: Options) -> Graph:
    """Apply `threshold` and then `neighbors`, or offer them where nearly every pair is joined."""
    threshold, neighbors = options["threshold"], options["neighbors"]
    if graph.report.options.get("shape") == "points":  # already a nearest-neighbor graph
        neighbors = None
    if threshold is None and neighbors is None:
        is_dense = len(graph) >= _MIN_NODE_COUNT and graph.is_nearly_complete and graph.weighted
        return _suggest_sparsifying(graph) if is_dense and graph.points is None else graph
    if neighbors and not graph.has_weights:
        raise EigencutError(
            "Nearest neighbors are found by weight, and these edges have none. Leave that option out, "
            "or read the table as points.",
            {"Keep every edge": {"neighbors": ""}},
        )
    sparse, rules = graph, []
    if threshold is not None:
        sparse = sparsify.filter_by_threshold(sparse, threshold)
        bound = "distances of at most" if graph.weights == "distance" else "strengths of at least"
        rules.append(f"{bound} {format_number(threshold)}")
    if neighbors:
        sparse = sparsify.filter_nearest(sparse, neighbors)
        rules.append(f"each node's {format_count(neighbors, 'nearest neighbor')}")
    dropped = graph.edge_count - sparse.edge_count
    note = f"Kept only {', and of those '.join(rules)}, which leaves out {format_count(dropped, 'edge')}."
    used = {"threshold": "" if threshold is None else str(threshold), "neighbors": str(neighbors or "")}
    report = graph.report.add_notes([note], used)  # an option that applies but is not set is empty
    if neighbors and report.options.get("matrix_kind") == "distance" and not options["weights"]:
        sparse = replace(sparsify.as_similarities(sparse, neighbors), origin=sparsify.embed_distances(graph))
        report = report.add_notes(
            ["Turned the distances into strengths by local scaling, as for points."], {"weights": ""}
        )
    return replace(sparse, report=replace(report, skipped=report.skipped + dropped), is_derived=True)


def _suggest_sparsifying(graph: Graph) -> Graph:
    neighbors = choose_neighbor_count(len(graph))
    fraction = min(len(graph) * neighbors / graph.edge_count, 0.5)
    sample = sparsify.get_edge_closeness(graph)[:: graph.edge_count // 100_000 + 1]
    cutoff = np.quantile(sample, 1 - fraction, method="lower") * (-1 if graph.weights == "distance" else 1)
    note = Note(
        "Most pairs of nodes are joined. Groups often show better among the closest ties alone.",
        remedies={
            f"Keep {neighbors} nearest neighbors": {"neighbors": str(neighbors)},
            f"Use a threshold of {cutoff:.3g}": {"threshold": f"{cutoff:.3g}"},
        },
    )
    return replace(graph, report=graph.report.add_notes([note], {"threshold": "", "neighbors": ""}))
