"""PageRank: the stationary distribution of a random walk with teleportation."""

from dataclasses import replace

import numpy as np

from ...compute.progress import report_progress
from ...declarations import Parameter
from ...errors import EigencutError
from ...graph import Graph
from ...text.wording import format_count, format_number
from ..citations import BRIN
from ..declaration import DIRECTION, Measure, Settings
from ..explain.neighbor_sums import build_neighbor_terms, derive_affine, derive_sum
from ..explain.terms import MAX_TERMS, Derivation
from ..kernels.arc_list import ArcList
from ..kernels.neumann import TOLERANCE, sum_neumann_series
from ..kernels.path_graph import get_inflow
from ..networkx_calls import format_strength_call
from ..scores import Scores

DAMPING = Parameter(
    "damping", "Damping", "float", 0.85, "The chance that the walk follows an edge.", low=0, high=0.9999
)
SOURCE = Parameter(
    "source",
    "Personalize from",
    "node",
    help="The walk jumps back to this node, not to any, and so scores the others by nearness to it.",
    advanced=True,
)
_MAX_ACCURATE_NODES = 200  # up to this size, personalized scores have no noise floor


def compute_pagerank(graph: Graph, direction: str, damping: float, source: object = None) -> Scores:
    """The fraction of time that a random walk spends at each node (Brin and Page, 1998).

    The walk follows an arc, chosen by strength, with probability `damping`. Otherwise, and always at a
    dangling node, it teleports to a uniform node, or to `source` if given. Costs about 20 passes over arcs.
    """
    report_progress("Following random walks")
    teleport, floor, personalization = np.ones(len(graph)), 0.0, ""
    if source is not None:
        teleport[:], floor = 0, (len(graph) > _MAX_ACCURATE_NODES) / len(graph)
        teleport[start := graph.position(source)] = 1
        personalization = f", personalization={{{{{_format_node_literal(graph, start)}: 1}}}}"
    matrix = ArcList.from_graph(graph, direction)
    outflow = matrix.sum_columns()
    if len(matrix.weights):  # the reciprocal of a subnormal strength would overflow
        matrix = replace(matrix, weights=matrix.weights / outflow[matrix.tails])
        factors = np.full(len(graph), damping)
    else:
        factors = damping / np.maximum(outflow, 1)
    visits = sum_neumann_series(matrix, factors, teleport, floor)
    if visits is None:
        message = f"PageRank did not converge with damping = {damping:g}. Lower the damping."
        raise EigencutError(message, {"Use 0.85": {"damping": "0.85"}})
    notes, total, noise = [], float(visits.sum()), 10 * TOLERANCE * floor
    if (is_noise := visits < noise).any():
        visits[is_noise] = 0
        nodes = format_count(int(is_noise.sum()), "node")
        notes.append(f"Scores below {noise / total:.0e} are given as 0, which holds for {nodes}.")
    call = f"nx.pagerank({{G}}, alpha={damping}{personalization}, max_iter=10000, tol=1e-12, {{weight}})"
    formula = _format_formula(graph.directed and direction == "out", source is not None, not outflow.all())
    call = format_strength_call(graph, call, direction)
    constants = {"damping": damping, "base": 1 / total}
    return Scores(visits / total, call, tuple(notes), constants=constants, formula=formula)


def _format_node_literal(graph: Graph, node: int) -> str:
    """A Python expression for `node`, with braces escaped. A file's id 7 can be a str or an int in G."""
    node_id = graph.nodes[node : node + 1].tolist()[0]
    has_known_type = (isinstance(node_id, str) and not node_id.isdecimal()) or type(node_id) is int
    text = repr(node_id) if has_known_type else f"next(v for v in G if str(v) == {str(node_id)!r})"
    return text.replace("{", "{{").replace("}", "}}")


def _format_formula(reverse: bool, personalized: bool, has_dangling: bool) -> str:
    mass = "(1 − d + d·z)" if has_dangling else "(1 − d)"
    distribution, arc = "·[i = s]" if personalized else "/n", "Aᵢⱼ" if reverse else "Aⱼᵢ"
    formula = f"p(i) = {mass}{distribution} + d Σⱼ p(j) {arc} / k(j)"
    return formula + (", with z the total score of dead ends" if has_dangling else "")


def explain_pagerank(graph: Graph, node: int, settings: Settings) -> Derivation:
    scores, direction = compute_pagerank(graph, **settings), settings["direction"]
    transitions = get_inflow(graph, direction).copy()  # (i, j): the probability of a step from j to i
    transitions.data /= transitions.sum(axis=0)[transitions.indices]
    matrix = settings["damping"] * transitions
    terms, intro = build_neighbor_terms(graph, node, direction, matrix, scores.values, MAX_TERMS - 1)
    sentence = f"{intro}. Every node shares out {settings['damping']:g} of its score along its edges, and "
    base = format_number(scores.constants["base"])
    if settings["source"] is None:
        sentence += f"receives {base} from random jumps."
        return derive_affine(scores, node, sentence, terms, "Random jumps")
    source = graph.position(settings["source"])
    sentence += f"the other {base} jumps back to {graph.label(source)}."
    if node == source:
        return derive_affine(scores, node, sentence, terms, "Jumps back")
    return derive_sum(scores, node, sentence, terms)


PAGERANK = Measure(
    "pagerank",
    "PageRank",
    "p(i) = (1 − d)/n + d Σⱼ p(j) Aⱼᵢ / k(j)",
    "A node is central when a random walk, which now and then jumps anywhere, visits it often.",
    compute_pagerank,
    (DIRECTION, DAMPING, SOURCE),
    citations=(BRIN,),
    explain=explain_pagerank,
    term="PageRank",
)
