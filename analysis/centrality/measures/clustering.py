"""The clustering coefficient: how many of a node's neighbors are linked to each other."""

import numpy as np

from ...compute.arrays import as_indices
from ...compute.triangles import count_degrees
from ...graph import Floats, Graph
from ...text.wording import format_count, format_number
from ..citations import FAGIOLO, ONNELA, WATTS
from ..declaration import Measure, Settings
from ..explain.neighbor_sums import build_triangle_terms, format_terms
from ..explain.terms import Derivation, format_quotient
from ..kernels.triangles import extract_neighborhood, merge_arcs, sum_triangles
from ..networkx_calls import format_strength_call
from ..scores import Scores

_FORMULA = "C(i) = triangles at i / (k(k − 1)/2), for k neighbors"
_WEIGHTED_FORMULA = "C(i) = Σⱼₕ ∛(ŵᵢⱼ ŵⱼₕ ŵₕᵢ) / (k(k − 1)/2) over triangles, with ŵ = w / max w"
_DIRECTED_FORMULA = "C(i) = ((S + Sᵀ)³)ᵢᵢ / (2k(k − 1) − 4b), for k arcs and b mutual pairs, with S = "


def compute_clustering(graph: Graph) -> Scores:
    """The fraction of the possible triangles at a node that exist (Watts and Strogatz, 1998).

    With weights a triangle counts the geometric mean of its strengths, over the graph's largest (Onnela and
    others, 2005). Arcs make triangles in any direction (Fagiolo, 2007). A node with fewer than two neighbors
    scores 0. Costs O(m√m).
    """
    formula = _WEIGHTED_FORMULA if graph.weighted else _FORMULA
    if graph.directed:
        formula = _DIRECTED_FORMULA + ("∛(A / max A) by entries" if graph.weighted else "A")
    call = format_strength_call(graph, "nx.clustering({G}, {weight})")
    return Scores(compute_local_clustering(graph), call, formula=formula)


def compute_local_clustering(graph: Graph) -> Floats:
    triangles, possible = sum_triangles(merge_arcs(graph, 1 / 3)), count_max_triangles(graph)
    return np.divide(triangles, possible, out=np.zeros(len(graph)), where=possible > 0)


def count_max_triangles(graph: Graph) -> Floats:
    if not graph.directed:
        degrees = count_degrees(as_indices(graph.edges.source), as_indices(graph.edges.target), len(graph))
        return degrees * (degrees - 1.0) / 2
    arcs = np.diff(graph.arcs.indptr) + np.bincount(graph.arcs.indices, minlength=len(graph))
    mutual = 2 * (arcs - np.diff(graph.undirected.indptr))
    return arcs * (arcs - 1.0) - mutual


def explain_clustering(graph: Graph, node: int, settings: Settings) -> Derivation:
    scores, possible = compute_clustering(graph), float(count_max_triangles(graph)[node])
    neighbors, weights, submatrix = extract_neighborhood(merge_arcs(graph, 1 / 3), node)
    # A triangle is shared by its two other corners.
    terms = build_triangle_terms(graph, node, neighbors, weights * (submatrix @ weights) / 2, submatrix)
    total, value = sum(term.amount for term in terms), float(scores.values[node])
    sentence, working = f"{graph.label(node)} has {format_count(len(neighbors), 'neighbor')}", "0"
    if possible:
        prefix = "Counted by their strength, its triangles add up to" if graph.weighted else "It is on"
        sentence += (
            f", which could close {format_count(int(possible), 'triangle')}{' of arcs' * graph.directed} "
            f"with it. {prefix} {format_number(total)}. Each is split below between its two other corners."
        )
        working = format_quotient(format_terms(terms), total, possible, value)
    else:
        sentence += ", too few for a triangle."
    scales, call, legend = {"standard": value}, scores.networkx, "its triangles"
    return Derivation(scales, sentence, working, terms, total, "Neighbor", "Triangles", call, legend)


CLUSTERING = Measure(
    "clustering",
    "Clustering coefficient",
    _FORMULA,
    "A node scores high when its neighbors are also linked to each other.",
    compute_clustering,
    citations=(WATTS, ONNELA, FAGIOLO),
    explain=explain_clustering,
    advanced=True,
)
