"""Katz centrality: all walks to a node, with long ones discounted."""

import numpy as np

from ...compute.blas import limit_blas_threads
from ...compute.progress import report_progress
from ...declarations import Parameter
from ...errors import EigencutError
from ...graph import Floats, Graph
from ...text.wording import format_number
from ..citations import KATZ_1953
from ..declaration import DIRECTION, Measure, Settings
from ..explain.neighbor_sums import build_neighbor_terms, derive_affine, describe_weighting
from ..explain.terms import MAX_TERMS, Derivation
from ..kernels.arc_list import ArcList
from ..kernels.gauss_seidel import try_gauss_seidel
from ..kernels.krylov import solve_fixed_point
from ..kernels.neumann import TOLERANCE, sum_neumann_series
from ..kernels.path_graph import get_inflow
from ..kernels.perron import TIE_RTOL, find_dominant, normalize_l2
from ..networkx_calls import format_strength_call
from ..scores import Scores

ALPHA = Parameter(
    "alpha", "Alpha", "float", help="The discount per step. It must be below 1/λ; 0.85/λ if left out.", low=0
)
_MAX_DENSE_NODES = 2000  # up to this, the networkx call uses its dense solver


def compute_katz(graph: Graph, direction: str, alpha: float | None) -> Scores:
    """x = αAx + 1 at unit length: all walks to a node, each step discounted by α (Katz, 1953).

    The sum converges only for α < 1/λ. α defaults to 0.85/λ, or to 0.1 when λ is 0.
    """
    report_progress("Counting walks")
    if alpha is None or (walks := _certify_walks(try_gauss_seidel(graph, alpha), 1)) is None:
        alpha, walks = _sum_walks(graph, direction, alpha)
    values = normalize_l2(walks)
    function = "_numpy({G}" if len(graph) <= _MAX_DENSE_NODES else "({G}, max_iter=10000, tol=1e-10"
    template = f"nx.katz_centrality{function}, alpha={alpha:.10g}, {{weight}})"
    return Scores(
        values,
        format_strength_call(graph, template, direction),
        constants={"alpha": alpha, "base": values.max() / walks.max()},
        formula=f"x = αA{'ᵀ' * (graph.directed and direction == 'in')}x + 1, scaled to unit length",
    )


@limit_blas_threads()
def try_sum_walks(matrix: ArcList, alpha: float, start: Floats) -> Floats | None:
    """The x with x = αAx + `start`, if it certifies α < 1/λ without computing λ; otherwise None."""
    return _certify_walks(
        solve_fixed_point(matrix, np.full(matrix.size, alpha), start, TOLERANCE), start.min()
    )


def _certify_walks(walks: Floats | None, min_start: float) -> Floats | None:
    """A positive x has αλ ≤ max (αAx)ᵢ / xᵢ = 1 − min (startᵢ / xᵢ) (Collatz and Wielandt)."""
    limit = 0.1 / TIE_RTOL * min_start
    return walks if walks is not None and 0 < walks.min() <= walks.max() < limit else None


def _sum_walks(graph: Graph, direction: str, alpha: float | None) -> tuple[float, Floats]:
    matrix = ArcList.from_graph(graph, direction)
    if alpha is not None and (walks := try_sum_walks(matrix, alpha, np.ones(len(graph)))) is not None:
        return alpha, walks
    eigenvalue = find_dominant(graph, matrix, direction).value
    default = 0.85 / eigenvalue if eigenvalue else 0.1
    alpha = default if alpha is None else alpha
    if alpha * eigenvalue >= 1 - TIE_RTOL:
        raise EigencutError(
            f"alpha cannot be {alpha:g}: on this graph it must be below {1 / eigenvalue:.5g}, which is 1 "
            "over the largest eigenvalue. Lower it, or leave it out.",
            {f"Use alpha = {default:.3g}": {"alpha": f"{default:.3g}"}},
        )
    walks = sum_neumann_series(matrix, np.full(len(graph), alpha), np.ones(len(graph)))
    if walks is None:
        safe_alpha = f"{0.85 / matrix.sum_rows().max():.3g}"
        raise EigencutError(
            f"With alpha = {alpha:g}, Katz scores grow too large to compute. Lower it to {safe_alpha}.",
            {f"Use alpha = {safe_alpha}": {"alpha": safe_alpha}},
        )
    return alpha, walks


def explain_katz(graph: Graph, node: int, settings: Settings) -> Derivation:
    scores, direction = compute_katz(graph, **settings), settings["direction"]
    alpha, base = scores.constants["alpha"], format_number(scores.constants["base"])
    matrix = alpha * get_inflow(graph, direction)
    terms, intro = build_neighbor_terms(graph, node, direction, matrix, scores.values, MAX_TERMS - 1)
    sentence = (
        f"{intro}. It gets α = {format_number(alpha)} of each neighbor's score{describe_weighting(graph)} on "
        f"top of the 1 that every node starts with, which is {base} once the scores have unit length."
    )
    return derive_affine(scores, node, sentence, terms, "Its own start")


KATZ = Measure(
    "katz",
    "Katz",
    "x = αAx + 1",
    "A node is central when many walks end at it, with long walks counting less.",
    compute_katz,
    (DIRECTION, ALPHA),
    citations=(KATZ_1953,),
    explain=explain_katz,
    term="Katz centrality",
    advanced=True,
)
