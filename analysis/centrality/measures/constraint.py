"""Burt's constraint: how strongly a node's neighbors are connected to each other."""

import math

import numpy as np

from ...graph import Graph
from ...text.wording import format_count, format_number
from ..citations import BURT
from ..declaration import Measure, Settings
from ..explain.neighbor_sums import build_triangle_terms, format_terms
from ..explain.terms import Derivation
from ..kernels.triangles import compute_constraints, extract_neighborhood, merge_arcs
from ..networkx_calls import format_strength_call
from ..scores import Scores


def compute_constraint(graph: Graph) -> Scores:
    """Σⱼ (pᵢⱼ + Σₖ pᵢₖ pₖⱼ)² over neighbors j, with pᵢⱼ = wᵢⱼ / Σₖ wᵢₖ (Burt, 1992).

    Opposite arcs' strengths add. A node without neighbors has no constraint, and gets NaN. Costs O(m√m).
    """
    values = compute_constraints(merge_arcs(graph))
    isolated_count = int(np.isnan(values).sum())
    note = f"Constraint is not defined for the {format_count(isolated_count, 'node')} without neighbors."
    notes = (note,) if isolated_count else ()
    return Scores(values, format_strength_call(graph, "nx.constraint({G}, {weight})"), notes)


def explain_constraint(graph: Graph, node: int, settings: Settings) -> Derivation:
    scores, merged, name = compute_constraint(graph), merge_arcs(graph), graph.label(node)
    neighbors, weights, submatrix = extract_neighborhood(merged, node)
    direct = weights / (weights.sum() or 1)
    degrees = np.add(*(np.bincount(nodes, merged.strengths, len(graph)) for nodes in merged.edges[:2]))
    indirect = submatrix @ (weights / degrees[neighbors]) / (weights.sum() or 1)
    terms = build_triangle_terms(graph, node, neighbors, (direct + indirect) ** 2, submatrix)
    value = float(scores.values[node])
    sentence, working = f"{name} has no neighbors, so its constraint is not defined.", "not defined"
    if terms:
        sentence = (
            f"{name} has {format_count(len(neighbors), 'neighbor')}. Each adds the square of the share of "
            "the node’s ties that lead to it, directly or through another neighbor. Were they not tied to "
            f"each other, the sum would be {format_number(float(direct @ direct))}."
        )
        working = f"{format_terms(terms)} = {format_number(value)}"
    scales, total = {"standard": value}, math.fsum(term.amount for term in terms)
    return Derivation(scales, sentence, working, terms, total, "Neighbor", "Adds", scores.networkx)


CONSTRAINT = Measure(
    "constraint",
    "Constraint",
    "C(i) = Σⱼ (pᵢⱼ + Σₖ pᵢₖ pₖⱼ)², with pᵢⱼ the share of i’s ties that go to j",
    "A low score marks a broker: a node with many contacts who are not tied to each other.",
    compute_constraint,
    citations=(BURT,),
    explain=explain_constraint,
    lowest_first=True,
    undefined="without neighbors",
    advanced=True,
)
