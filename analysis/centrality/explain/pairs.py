"""Explains betweenness by the pairs whose shortest paths pass one node or edge."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph

from ...compute.arrays import Index
from ...compute.simd import LANES
from ...graph import Graph, Ints
from ...text.wording import format_count, format_number
from ..kernels.brandes import compute_log_path_counts, select_lane
from ..kernels.path_graph import build_path_graph, get_inflow
from ..kernels.shortest_path_dag import DagSearch
from ..scores import Scores
from .terms import MAX_TERMS, Derivation, Term, as_tuple, find_edges, format_quotient, format_sum

_MAX_SEARCH_COST = 2e7  # sources × (nodes + arcs), in the search for the top pairs
_RTOL = 1e-9
Arc = tuple[int, int]  # (tail, head) for an edge; (node, node) for a node


class _Pair(NamedTuple):
    fraction: float
    log_path_count: float
    source: int
    target: int


def derive_pair_sum(
    graph: Graph, arc: Arc, scales: Mapping[str, float], scale: str, pair_count: int, standard: Scores
) -> Derivation:
    """The raw score of `arc` as a sum over pairs. `pair_count` is the divisor of `scale`."""
    total, estimated, is_node = scales["raw"], standard.error is not None, arc[0] == arc[1]
    terms, caveat = _build_top_terms(graph, arc) if total else ([], "")
    # An estimated total can be less than the sum of the exact top terms.
    while math.fsum(term.amount for term in terms) > total * (1 + _RTOL):
        terms.pop()
    parts = [format_number(term.amount) for term in terms]
    if (remainder := total - math.fsum(term.amount for term in terms)) > _RTOL * total:
        terms.append(Term("All other pairs" + ", estimated" * estimated, remainder))
        parts.append("…")
    nodes, label = ("other nodes", graph.label(arc[0])) if is_node else ("nodes", format_pair(graph, *arc))
    sentence = f"No {'sampled ' * estimated}shortest path between two {nodes} passes through {label}."
    working = "0"
    if total:
        sentence = (
            f"Each pair of {nodes} adds the share of its shortest paths that pass through {label}. "
            f"The shares add up to {'an estimated ' * estimated}{format_number(total)}.{caveat}"
        )
        working = f"{format_sum(parts)} = {format_number(total)}"
    if total and scale != "raw":
        nodes = nodes if scale == "standard" else "nodes"
        sentence += f" This scale divides by the {format_count(pair_count, 'pair')} of {nodes}."
        working = format_quotient(format_sum(parts), total, pair_count, scales[scale])
    legend = "shortest paths of the top pairs"
    return Derivation(scales, sentence, working, terms, total, "Pair", "Share", standard.networkx, legend)


def format_pair(graph: Graph, source: int, target: int) -> str:
    return f"{graph.label(source)} {'→' if graph.directed else '–'} {graph.label(target)}"


def _build_top_terms(graph: Graph, arc: Arc) -> tuple[list[Term], str]:
    """Scan sources in BFS order: if a pair's paths use `arc`, so do those of a nearer pair."""
    nearest = csgraph.breadth_first_order(get_inflow(graph, "in"), arc[0], return_predecessors=False)
    nearest = nearest[nearest != arc[1]]
    limit = max(LANES, int(_MAX_SEARCH_COST / (len(graph) + graph.arcs.nnz)))
    sources, search = nearest[:limit].astype(Index), DagSearch(build_path_graph(graph, graph.weighted))
    top: list[_Pair] = []
    caveat = ""
    for pairs in _iter_top_pairs(graph, arc, search, sources):
        top = sorted(top + pairs, key=lambda pair: -round(pair.fraction, 9))[: MAX_TERMS - 1]
        if len(top) == MAX_TERMS - 1 and top[-1].fraction > 1 - _RTOL:
            break  # no pair can add more than 1
    else:
        if len(nearest) > limit:
            caveat = f" The pairs listed are the largest that start at its {limit:,} nearest nodes."
    top_sources = {pair.source for pair in top}
    dags = {source: search.build_dags(np.array([source], Index))[1].copy() for source in top_sources}
    return [_build_term(graph, arc, dags[pair.source], pair) for pair in top], caveat


def _iter_top_pairs(graph: Graph, arc: Arc, search: DagSearch, sources: Ints) -> Iterator[list[_Pair]]:
    """For each source, the pairs with the largest fractions of their shortest paths through `arc`."""
    tail, head = arc
    is_target = np.arange(len(graph)) != tail
    for offset in range(0, len(sources), LANES):
        batch = sources[offset : offset + LANES]
        _, dags = search.build_dags(batch)
        for lane, source in enumerate(batch.tolist()):
            dag = select_lane(dags, lane)
            if tail != head and not (dag[dag[:, 0] == tail, 1] == head).any():
                continue
            log_sigma = compute_log_path_counts(source, dag, len(graph))
            log_onward = compute_log_path_counts(head, dag, len(graph))
            is_target[source] &= graph.directed or tail != head  # an unordered pair counts once
            targets = np.flatnonzero(is_target & np.isfinite(log_onward))
            fractions = np.exp(log_sigma[tail] + log_onward[targets] - log_sigma[targets])
            # Break ties by fewest paths, which are the easiest to read in the figure.
            best = np.lexsort((log_sigma[targets], -fractions.round(9)))[:MAX_TERMS]
            yield [_Pair(float(fractions[i]), log_sigma[targets[i]], source, int(targets[i])) for i in best]


def _build_term(graph: Graph, arc: Arc, dag: Ints, pair: _Pair) -> Term:
    tail, head = arc
    backward = np.ascontiguousarray(dag[::-1, [1, 0, 2, 3]])
    to_tail = np.isfinite(compute_log_path_counts(tail, backward, len(graph)))
    to_target = np.isfinite(compute_log_path_counts(pair.target, backward, len(graph)))
    from_head = np.isfinite(compute_log_path_counts(head, dag, len(graph)))
    is_edge = (dag[:, 0] == tail) & (dag[:, 1] == head)
    tails, heads = dag[to_tail[dag[:, 1]] | is_edge | (from_head[dag[:, 0]] & to_target[dag[:, 1]]), :2].T
    label = format_pair(graph, pair.source, pair.target)
    if pair.log_path_count < math.log(1e9):
        path_count = round(math.exp(pair.log_path_count))
        label += f": {round(pair.fraction * path_count):,} of {format_count(path_count, 'path')}"
    return Term(label, pair.fraction, as_tuple(np.union1d(tails, heads)), find_edges(graph, tails, heads))
