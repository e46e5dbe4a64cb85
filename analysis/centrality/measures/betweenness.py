"""Betweenness: how many shortest paths pass through a node or an edge."""

from collections.abc import Callable

from ...declarations import SEED
from ...graph import Graph
from ..citations import BRANDES, FREEMAN_1977, GIRVAN
from ..declaration import SAMPLES, SCALE, Measure, Settings
from ..explain.pairs import Arc, derive_pair_sum
from ..explain.terms import Derivation
from ..kernels.path_graph import split_mixed_edges
from ..kernels.searches import DEPENDENCIES, EDGE_DEPENDENCIES
from ..kernels.source_sums import Sums, sum_over_sources
from ..networkx_calls import format_path_count_call
from ..sampling import build_path_scores
from ..scores import Scores

_FORMULA = "b(i) = Σⱼₖ σ(i; j, k) / σ(j, k)"
_EDGE_FORMULA = "b(e) = Σⱼₖ σ(e; j, k) / σ(j, k)"


def compute_betweenness(
    graph: Graph, scale: str, samples: int | None, seed: int, scheduler: str | None = None
) -> Scores:
    """Σ over pairs of the fraction of their shortest paths that pass a node (Freeman, 1977).

    An edge's length is 1 / strength, and lengths that differ only by rounding tie. Pairs are ordered in a
    directed graph, and a pair with no path adds nothing. Costs O(nm).
    """
    sums = sum_over_sources(graph, DEPENDENCIES, False, samples, seed, scheduler)
    return _scale_sums(graph, sums, samples, scale, "node")


def compute_edge_betweenness(
    graph: Graph, scale: str, samples: int | None, seed: int, scheduler: str | None = None
) -> Scores:
    """Σ over pairs of the fraction of their shortest paths that use an edge (Girvan and Newman, 2002).

    The edge's endpoints count as a pair. Lengths, ties and direction are as for nodes. Costs O(nm).
    """
    sums = sum_over_sources(split_mixed_edges(graph), EDGE_DEPENDENCIES, False, samples, seed, scheduler)
    return _scale_sums(graph, sums, samples, scale, "edge")


def _scale_sums(graph: Graph, sums: Sums, samples: int | None, scale: str, kind: str) -> Scores:
    """The betweenness of each "node" or "edge" on a scale, from its sum over ordered pairs."""
    on_edges = kind == "edge"
    divisor = _count_pairs(graph, scale, on_edges) * (1 if graph.directed else 2)
    formula, call = _EDGE_FORMULA if on_edges else _FORMULA, ""
    if scale != "raw":
        pairs = "(n − 1)(n − 2)" if scale == "standard" and not on_edges else "n(n − 1)"
        formula = formula.replace("= ", f"= {1 if graph.directed else 2} / ({pairs}) · ")
    if scale != "textbook" or on_edges:
        options = ", normalized=False" if scale == "raw" else ""
        call = f"nx.{'edge_' * on_edges}betweenness_centrality({{G}}{options}, weight={{weight}})"
        call = format_path_count_call(graph, call)
    return build_path_scores(graph, sums, lambda x: x[:, 0] / divisor, samples, call, formula, kind=kind)


def _count_pairs(graph: Graph, scale: str, on_edges: bool) -> int:
    """The divisor of the raw sum for `scale`. A node, unlike an edge, excludes the pairs that contain it."""
    if scale == "raw":
        return 1
    size = len(graph) - (scale == "standard" and not on_edges)
    return max(1, size * (size - 1) // (1 if graph.directed else 2))


def _derive_score(
    graph: Graph, compute: Callable[..., Scores], row: int, arc: Arc, settings: Settings
) -> Derivation:
    """The derivation of one `row` of the scores, whose edge or node is `arc`."""
    scores = {scale: compute(graph, **{**settings, "scale": scale}) for scale in SCALE.choices}
    scales = {scale: float(result.values[row]) for scale, result in scores.items()}
    pair_count = _count_pairs(graph, settings["scale"], arc[0] != arc[1])
    return derive_pair_sum(graph, arc, scales, settings["scale"], pair_count, scores["standard"])


def explain_betweenness(graph: Graph, node: int, settings: Settings) -> Derivation:
    return _derive_score(graph, compute_betweenness, node, (node, node), settings)


def explain_edge_betweenness(graph: Graph, edge: int, settings: Settings) -> Derivation:
    source, target = (int(nodes[edge]) for nodes in split_mixed_edges(graph).edges[:2])
    return _derive_score(graph, compute_edge_betweenness, edge, (source, target), settings)


BETWEENNESS = Measure(
    "betweenness",
    "Betweenness",
    _FORMULA,
    "A node is central when many shortest paths between other nodes pass through it.",
    compute_betweenness,
    (SCALE, SAMPLES, SEED),
    citations=(FREEMAN_1977, BRANDES),
    explain=explain_betweenness,
    search=DEPENDENCIES,
)
EDGE_BETWEENNESS = Measure(
    "betweenness",
    "Edge betweenness",
    _EDGE_FORMULA,
    "An edge is central when many shortest paths run along it, as they do on a bridge between groups.",
    compute_edge_betweenness,
    (SCALE, SAMPLES, SEED),
    citations=(GIRVAN, BRANDES),
    explain=explain_edge_betweenness,
    search=EDGE_DEPENDENCIES,
)
