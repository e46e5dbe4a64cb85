"""Explains the measures in which a node's score is a sum over its neighbors."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ...graph import Floats, Graph, Ints
from ...text.wording import format_count, format_number
from ..ranking import find_top_indices
from ..scores import Scores
from .terms import MAX_TERMS, Derivation, Term, as_tuple, find_edges, format_sum


def derive_affine(scores: Scores, node: int, sentence: str, terms: list[Term], label: str) -> Derivation:
    constant = Term(label, float(scores.constants["base"]), (node,))
    return derive_sum(scores, node, sentence, [constant, *terms])


def derive_sum(scores: Scores, node: int, sentence: str, terms: list[Term], working: str = "") -> Derivation:
    working = working or f"{format_terms(terms)} = {format_number(scores.values[node])}"
    scales, total = {"standard": float(scores.values[node])}, math.fsum(term.amount for term in terms)
    return Derivation(scales, sentence, working, terms, total, "From", "Adds", scores.networkx)


def build_neighbor_terms(
    graph: Graph, node: int, direction: str, matrix: sparse.csr_array, values: Floats, limit: int = MAX_TERMS
) -> tuple[list[Term], str]:
    """The terms of (matrix @ values)[node], largest first, and the opening clause of the explanation."""
    entries = slice(*matrix.indptr[node : node + 2])
    neighbors = matrix.indices[entries]
    amounts = matrix.data[entries] * values[neighbors]
    terms = []
    for label, group in _group_terms(graph, neighbors, amounts, limit):
        members, center = neighbors[group], np.full(len(group), node)
        edges = find_edges(graph, *((members, center) if direction == "in" else (center, members)))
        terms.append(Term(label, float(amounts[group].sum()), as_tuple(members), edges))
    if not graph.directed:
        return terms, f"{graph.label(node)} has {format_count(len(neighbors), 'neighbor')}"
    preposition = "from" if direction == "in" else "to"
    return terms, f"{graph.label(node)} has arcs {preposition} {format_count(len(neighbors), 'neighbor')}"


def build_triangle_terms(
    graph: Graph, node: int, neighbors: Ints, amounts: Floats, submatrix: sparse.csr_array
) -> list[Term]:
    """A term for each neighbor with a nonzero amount, with its edges to `node` and to the other neighbors.

    The remainder term has only the edges to `node`: on a dense graph the others are most of the edges.
    """
    terms, nonzero = [], np.flatnonzero(amounts)
    for label, group in _group_terms(graph, neighbors[nonzero], amounts[nonzero], MAX_TERMS):
        members = neighbors[nonzero[group]]
        inner, outer = submatrix[nonzero[group] if len(group) == 1 else []].nonzero()
        tails = np.append(members, members[inner])
        heads = np.append(np.full(len(group), node), neighbors[outer])
        edges = find_edges(graph, np.append(tails, heads), np.append(heads, tails))
        terms.append(Term(label, float(amounts[nonzero[group]].sum()), as_tuple(members), edges))
    return terms


def _group_terms(graph: Graph, neighbors: Ints, amounts: Floats, limit: int) -> Iterator[tuple[str, Ints]]:
    """Each term's label and indices into `neighbors`, largest first. Term `limit` holds the remainder."""
    order = find_top_indices(amounts, len(amounts))
    for group in np.split(order, range(1, min(len(order), limit))) if len(order) else []:
        label = graph.label(neighbors[group[0]]) if len(group) == 1 else f"{len(group):,} other neighbors"
        yield label, group


def format_terms(terms: list[Term]) -> str:
    return format_sum([format_number(term.amount) for term in terms])


def describe_weighting(graph: Graph) -> str:
    return ", times the strength of the link," if graph.weighted else ""
