"""Eigenvector centrality, and the power iteration that converges to it."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.sparse import csgraph

from ...compute.adjacency import label_components
from ...compute.progress import report_progress
from ...errors import EigencutError
from ...graph import Bools, Floats, Graph
from ...memo import memoize_on_graph
from ...notes import make_warning
from ...text.wording import format_count, format_number
from ..citations import BONACICH
from ..declaration import DIRECTION, Measure, Settings
from ..explain.neighbor_sums import build_neighbor_terms, derive_sum, describe_weighting, format_terms
from ..explain.terms import Derivation
from ..kernels.arc_list import ArcList
from ..kernels.path_graph import get_arc_matrix, get_inflow, require_bounded_weights
from ..kernels.perron import TIE_RTOL, Dominant, find_dominant, find_perron_pair, normalize_l2, solve_entries
from ..networkx_calls import format_strength_call
from ..scores import Scores

_REMEDIES = {"Use PageRank": {"measure": "pagerank"}, "Use Katz": {"measure": "katz"}}
_MIN_MASS_FRACTION = 0.01  # of the sum of squared scores


def compute_eigenvector(graph: Graph, direction: str) -> Scores:
    """The non-negative unit vector e with Ae = λe for the largest λ (Bonacich, 1972).

    Only the strong component with that λ and the nodes reachable from it are nonzero. Raises if the graph
    is acyclic, or if several components tie for λ and none is downstream of all the others.
    """
    report_progress("Finding the leading eigenvector")
    value, vector, is_leading = _compute_eigenpair(graph, direction)
    notes = []
    if not is_leading.all() and (zero_count := int((vector == 0).sum())):
        clause = "that it leads to" if direction == "in" else "that lead to it"
        part = f"strongly connected component and the nodes {clause}" if graph.directed else "component"
        note = f"Only the leading {part} can score, which leaves {format_count(zero_count, 'node')} at 0."
        notes.append(make_warning(f"{note} PageRank and Katz score every node.", _REMEDIES))
    if not graph.directed and graph.edge_count and _is_nearly_reducible(graph, value, vector):
        note = (
            "These scores are nearly not unique: barely linked parts of the graph tie for the largest "
            "eigenvalue, so how the scores divide among them means little. PageRank and Katz avoid this."
        )
        notes.append(make_warning(note, _REMEDIES))
    use_numpy = is_leading.all() and len(graph) > 2
    call = "_numpy({G}, {weight})" if use_numpy else "({G}, max_iter=10000, tol=1e-12, {weight})"
    call = format_strength_call(graph, f"nx.eigenvector_centrality{call}", direction)
    formula = f"A{'ᵀ' * (graph.directed and direction == 'in')}e = λe, with ‖e‖ = 1"
    return Scores(vector, call, tuple(notes), constants={"eigenvalue": value}, formula=formula)


@memoize_on_graph
def _compute_eigenpair(graph: Graph, direction: str, /) -> tuple[float, Floats, Bools]:
    matrix = ArcList.from_graph(graph, direction)
    dominant = find_dominant(graph, matrix, direction)
    label = _find_leading_component(graph, direction, dominant)
    value, is_leading, vector = dominant.value, dominant.labels == label, np.zeros(len(graph))
    cached = dominant.vectors.get(label)
    vector[is_leading] = find_perron_pair(matrix.select_nodes(is_leading))[1] if cached is None else cached
    if graph.directed and not is_leading.all():
        outflow = get_arc_matrix(graph, reverse=direction == "out")
        reached = csgraph.breadth_first_order(outflow, int(is_leading.argmax()), return_predecessors=False)
        downstream = np.zeros(len(graph), dtype=bool)
        downstream[reached] = ~is_leading[reached]
        if (extended := solve_entries(matrix, value, vector, downstream)) is None:
            raise EigencutError("Eigenvector scores overflow on this graph. Use PageRank.", _REMEDIES)
        vector = extended
    return value, normalize_l2(vector), is_leading


def _is_nearly_reducible(graph: Graph, value: float, vector: Floats) -> bool:
    """Whether `vector` has mass on several parts whose coupling is below `TIE_RTOL` · `value`."""
    source, target = graph.edges[:2]
    coupling = vector.take(source) * vector.take(target)
    is_coupled = (coupling * graph.strengths if graph.weighted else coupling) > TIE_RTOL * value
    labels = label_components(len(graph), source, np.where(is_coupled, target, source), compiled=True)
    return bool((np.bincount(labels, vector**2) > _MIN_MASS_FRACTION).sum() > 1)


def _find_leading_component(graph: Graph, direction: str, dominant: Dominant) -> int:
    value, labels, tied, _ = dominant
    if len(tied) == 1:
        return int(tied[0])
    if value == 0:
        missing = "cycles" if graph.edge_count else "edges"
        raise EigencutError(
            f"Eigenvector centrality is not defined for a graph without {missing}: every eigenvalue is 0. "
            "Use PageRank or Katz.",
            _REMEDIES,
        )
    # A component upstream of another with the same eigenvalue has no non-negative eigenvector.
    matrix = get_inflow(graph, direction)
    arcs = matrix.tocoo()
    entering = np.isin(labels[arcs.row], tied) & (labels[arcs.row] != labels[arcs.col])
    if entering.any():
        hops = csgraph.dijkstra(matrix, indices=np.unique(arcs.col[entering]), unweighted=True, min_only=True)
        tied = np.setdiff1d(tied, labels[np.isfinite(hops)])
    if len(tied) > 1:
        raise EigencutError(
            f"Eigenvector centrality is not unique here: {format_count(len(tied), 'component')} share "
            f"the largest eigenvalue, {format_number(value)}, so any combination of their vectors is valid. "
            "Use PageRank or Katz.",
            _REMEDIES,
        )
    return int(tied[0])


def power_steps(graph: Graph, count: int = 20, direction: str = "in") -> Floats:
    """All ones, then `count` times x ← Ax, each at unit length: shape (count + 1, n).

    The rows approach eigenvector centrality, except that they oscillate on a bipartite graph and reach
    zero on an acyclic one.
    """
    return np.array(list(islice(_iter_power_steps(graph, direction), count + 1)))


def compute_power_step(graph: Graph, count: int, direction: str) -> Floats:
    """The last row of `power_steps`, without storing the others."""
    return next(islice(_iter_power_steps(graph, direction), count, None))


def _iter_power_steps(graph: Graph, direction: str) -> Iterator[Floats]:
    require_bounded_weights(graph)
    matrix, vector = ArcList.from_graph(graph, direction), np.ones(len(graph))
    while True:
        yield (vector := normalize_l2(vector))
        vector = matrix @ vector


def explain_eigenvector(graph: Graph, node: int, settings: Settings) -> Derivation:
    scores, direction = compute_eigenvector(graph, **settings), settings["direction"]
    terms, intro = build_neighbor_terms(graph, node, direction, get_inflow(graph, direction), scores.values)
    total = math.fsum(term.amount for term in terms)
    eigenvalue = format_number(scores.constants["eigenvalue"])
    value = format_number(scores.values[node])
    if not terms:
        return derive_sum(scores, node, f"{intro}, and its score is {value}.", terms, value)
    sentence = (
        f"{intro}. Their scores{describe_weighting(graph)} add up to {format_number(total)}, which is "
        f"divided by the largest eigenvalue, λ = {eigenvalue}."
    )
    working = f"({format_terms(terms)}) / λ = {format_number(total)} / {eigenvalue} = {value}"
    return derive_sum(scores, node, sentence, terms, working)


EIGENVECTOR = Measure(
    "eigenvector",
    "Eigenvector",
    "Ae = λe",
    "A node is central when its neighbors are central.",
    compute_eigenvector,
    (DIRECTION,),
    citations=(BONACICH,),
    explain=explain_eigenvector,
    term="eigenvector centrality",
)
