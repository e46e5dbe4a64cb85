"""Closeness and harmonic centrality: sums over the distances to a node."""

from functools import partial

import numpy as np
from scipy.sparse import csgraph

from ...declarations import SEED
from ...graph import Floats, Graph
from ...notes import make_warning
from ...text.wording import format_count, format_number
from ..citations import BAVELAS, MARCHIORI
from ..declaration import DIRECTION, SAMPLES, SCALE, Measure, Settings
from ..explain.terms import MAX_TERMS, Derivation, Term, as_tuple, format_sum
from ..kernels.path_graph import get_inflow, require_finite_distances, to_lengths
from ..kernels.searches import DISTANCES
from ..kernels.source_sums import sum_over_sources
from ..networkx_calls import format_path_call
from ..sampling import build_path_scores
from ..scores import Scores

_CLOSENESS_CALL = "nx.closeness_centrality({G}, distance={weight})"
_HARMONIC_CALL = "nx.harmonic_centrality({G}, distance={weight})"


def compute_closeness(
    graph: Graph, scale: str, direction: str, samples: int | None, seed: int, scheduler: str | None = None
) -> Scores:
    """1 / Σⱼ d(j, i), where an edge's length is 1 / strength (Bavelas, 1950).

    `textbook` and `raw` are 0 when some node is unreachable. `standard` is r / Σ d over the r reachable
    nodes, times r / (n − 1) (Wasserman and Faust, 1994). Costs O(nm).
    """
    sums = sum_over_sources(graph, DISTANCES, direction == "out", samples, seed, scheduler)
    notes = []
    if incomplete_count := int((sums.totals[:, 0] < len(graph) - 1).sum()):
        verb = "cannot be reached from" if graph.directed and direction == "in" else "cannot reach"
        effect = (
            "Each such score counts the nodes in reach and is scaled by their share (Wasserman–Faust)."
            if scale == "standard"
            else "That distance is infinite, so the score is 0. The standard scale and harmonic centrality "
            "tell such nodes apart."
        )
        note = f"{format_count(incomplete_count, 'node')} {verb} some other node. {effect}"
        remedies = {"Use harmonic": {"measure": "harmonic"}}
        notes.append(note if scale == "standard" else make_warning(note, remedies))
    call = format_path_call(graph, _CLOSENESS_CALL, direction) if scale == "standard" else ""
    numerator = "1" if scale != "standard" else "r² / (n − 1)" if incomplete_count else "(n − 1)"
    formula = f"c(i) = {numerator} / Σⱼ {_format_distance(graph, direction)}"
    if scale == "standard" and incomplete_count:
        formula += ", over the r nodes in reach"
    score = partial(_scale_closeness, node_count=len(graph), scale=scale)
    return build_path_scores(graph, sums, score, samples, call, formula, notes)


def _format_distance(graph: Graph, direction: str) -> str:
    return "d(j, i)" if graph.directed and direction == "in" else "d(i, j)"


def _scale_closeness(sums: Floats, node_count: int, scale: str) -> Floats:
    reachable, distance, other_count = sums[:, 0], sums[:, 1], node_count - 1
    numerator = reachable**2 / max(other_count, 1) if scale == "standard" else reachable == other_count
    return np.divide(numerator, distance, out=np.zeros_like(distance), where=distance > 0)


def compute_harmonic(
    graph: Graph, direction: str, samples: int | None, seed: int, scheduler: str | None = None
) -> Scores:
    """Σⱼ 1 / d(j, i), to which an unreachable node adds 0 (Marchiori and Latora, 2000). Costs O(nm)."""
    sums = sum_over_sources(graph, DISTANCES, direction == "out", samples, seed, scheduler)
    formula = f"h(i) = Σⱼ 1 / {_format_distance(graph, direction)}"
    call = format_path_call(graph, _HARMONIC_CALL, direction)
    return build_path_scores(graph, sums, lambda rows: rows[:, 2], samples, call, formula)


def explain_closeness(graph: Graph, node: int, settings: Settings) -> Derivation:
    terms, parts, distances = _build_layers(graph, node, settings["direction"], inverse=False)
    reachable, other_count, total = len(distances), len(graph) - 1, float(distances.sum())
    sums = np.array([[reachable, total]])
    scales = {scale: float(_scale_closeness(sums, len(graph), scale)[0]) for scale in SCALE.choices}
    scale, sentence = settings["scale"], _describe_reach(graph, node, reachable, settings["direction"])
    value, summands, total_text = format_number(scales[scale]), format_sum(parts), format_number(total)
    if not reachable:
        sentence, working = f"{sentence}, so its closeness is 0.", "0"
    elif reachable == other_count:
        numerator = f"{other_count if scale == 'standard' else 1:,}"
        sentence += (
            f". The distances add up to {total_text}, an average of {format_number(total / reachable)}."
        )
        working = f"{numerator} / ({summands}) = {numerator} / {total_text} = {value}"
    elif scale == "standard":
        sentence += f". Those distances add up to {total_text}, and the score is scaled by that share."
        factor = f"({reachable:,} / {other_count:,}) · {reachable:,}"
        working = f"{factor} / ({summands}) = {factor} / {total_text} = {value}"
    else:
        sentence += ". The rest are infinitely far, which makes the score 0 on this scale."
        working = f"1 / ({summands} + ∞) = 0"
    call = format_path_call(graph, _CLOSENESS_CALL, settings["direction"])
    sentence += _describe_exactness(settings)
    return Derivation(scales, sentence, working, terms, total, "Nodes", "Distance", call)


def explain_harmonic(graph: Graph, node: int, settings: Settings) -> Derivation:
    terms, parts, distances = _build_layers(graph, node, settings["direction"], inverse=True)
    total = float((1 / distances).sum())
    sentence = _describe_reach(graph, node, len(distances), settings["direction"])
    sentence += ". Each adds 1 over its distance." if terms else ", so its score is 0."
    working = f"{format_sum(parts)} = {format_number(total)}" if terms else "0"
    call = format_path_call(graph, _HARMONIC_CALL, settings["direction"])
    sentence += _describe_exactness(settings)
    return Derivation({"standard": total}, sentence, working, terms, total, "Nodes", "Adds", call)


def _build_layers(
    graph: Graph, node: int, direction: str, inverse: bool
) -> tuple[list[Term], list[str], Floats]:
    """A term and a formatted summand for each distance layer, and the distances of the reachable nodes."""
    require_finite_distances(graph)
    lengths = get_inflow(graph, direction).copy()
    lengths.data = to_lengths(lengths)
    distance, predecessor = csgraph.dijkstra(lengths, indices=node, return_predecessors=True)
    reachable = np.flatnonzero(predecessor >= 0)
    node_layers = _assign_layers(distance[reachable])
    # The shortest-path tree has one edge per reachable node, which belongs to that node's layer.
    parent, child = graph.edges[:2] if direction == "out" else graph.edges[1::-1]
    backward = graph.edges.two_way & (predecessor[parent] == child)
    tree = np.flatnonzero((predecessor[child] == parent) | backward)
    edge_layers = node_layers[np.searchsorted(reachable, np.where(backward[tree], parent[tree], child[tree]))]
    terms, parts = [], []
    for layer in np.unique(node_layers):
        members = reachable[node_layers == layer]
        distances = distance[members]
        low, high = format_number(distances.min()), format_number(distances.max())
        amount = float((1 / distances if inverse else distances).sum())
        legend = f"distance {low}" + (f" to {high}" if high != low else "")
        label = f"{len(members):,} at {legend}"
        terms.append(Term(label, amount, as_tuple(members), as_tuple(tree[edge_layers == layer]), legend))
        product = f"{len(members):,}{'/' if inverse else '·'}{low}"
        parts.append(product if low == high else format_number(amount))
    return terms, parts, distance[reachable]


def _assign_layers(distances: Floats) -> Floats:
    """One layer per distinct distance if there are at most `MAX_TERMS`, or else quantile bins."""
    rounded = np.log(distances).round(9).astype(float)
    if len(np.unique(rounded)) <= MAX_TERMS:
        return rounded
    return np.searchsorted(np.quantile(rounded, np.arange(1, MAX_TERMS) / MAX_TERMS), rounded).astype(float)


def _describe_reach(graph: Graph, node: int, reachable: int, direction: str) -> str:
    verb = "is reached from" if graph.directed and direction == "in" else "reaches"
    others = format_count(len(graph) - 1, "other node")
    targets = f"{reachable:,} of the {others}" if reachable < len(graph) - 1 else f"the {others}"
    return f"{graph.label(node)} {verb} {targets if reachable else 'no other node'}"


def _describe_exactness(settings: Settings) -> str:
    return " This value is exact, so it can differ from the estimate." if settings["samples"] else ""


CLOSENESS = Measure(
    "closeness",
    "Closeness",
    "c(i) = 1 / Σⱼ d(i, j)",
    "A node is central when it is only a short way from all the others.",
    compute_closeness,
    (SCALE, DIRECTION, SAMPLES, SEED),
    citations=(BAVELAS,),
    explain=explain_closeness,
    search=DISTANCES,
)


HARMONIC = Measure(
    "harmonic",
    "Harmonic",
    "h(i) = Σⱼ 1 / d(i, j)",
    "A node is central when many others are near it; those out of reach add nothing.",
    compute_harmonic,
    (DIRECTION, SAMPLES, SEED),
    citations=(MARCHIORI,),
    explain=explain_harmonic,
    search=DISTANCES,
    term="harmonic centrality",
    advanced=True,
)
