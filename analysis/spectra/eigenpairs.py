"""The spectrum of a graph, and the declarations of its matrices."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..coercion import accept_any_source
from ..declarations import Family, Method, Parameter
from ..graph import Floats, Graph
from ..graph_notes import make_direction_notes
from ..notes import make_warning
from ..result import Result
from ..text.wording import format_count, format_number
from .citations import FIEDLER, QIN
from .decomposition import compute_eigenpairs
from .matrices import compute_tau

COUNT = Parameter("count", "Eigenvalues", "int", 16, "How many to compute.", low=1, high=4096)
_WARNING_RELATIVE_RESIDUAL = 1e-7


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Spectrum(Result):
    """Eigenvalues with one unit eigenvector per column.

    `residual` is the largest ‖Mx − λx‖. `gap` is the number of `values` before the largest eigengap.
    """

    values: Floats
    vectors: Floats
    solver: str
    residual: float
    gap: int | None


@accept_any_source
def spectrum(graph: Graph, count: int = 16, matrix: str = "laplacian") -> Spectrum:
    """The `count` smallest eigenvalues of a Laplacian, or the largest of A, with their eigenvectors.

    Uses the strengths of the undirected view. Components are solved one by one, so each vector lies on one
    component. A vector's first clearly non-zero entry is negative. Every pair's residual is checked.

    >>> ec.spectrum(ec.load("six"), 6).values.round(6).tolist()
    [0.0, 1.0, 3.0, 3.0, 4.0, 5.0]
    """
    return MATRICES[matrix].function(graph, COUNT.parse(count))


def find_eigengap(values: Floats) -> int | None:
    """The number of `values` before the largest gap. The first gap is skipped: it indicates no clusters."""
    gaps = np.abs(np.diff(values))[1:]
    if not gaps.size or gaps.max() <= 1e-6 * np.abs(values).max():
        return None
    return int(np.argmax(gaps >= gaps.max() * (1 - 1e-6))) + 2


def _compute_spectrum(kind: str, graph: Graph, count: int = 16) -> Spectrum:
    components = graph.component_count
    pairs = compute_eigenpairs(graph, kind, count, components)
    values = 0 - pairs.values if kind == "adjacency" else pairs.values
    residual = float(pairs.residuals.max())
    notes = make_direction_notes(graph)
    if len(values) < count:
        nodes, eigenvalues = (format_count(len(values), noun) for noun in ("node", "eigenvalue"))
        notes.append(f"With {nodes} there can be only {eigenvalues}.")
    if components > 1 and kind in ("laplacian", "normalized"):
        notes.append(f"The graph has {components:,} components, and 0 is an eigenvalue once for each.")
    if kind == "regularized":
        notes.append(f"τ is {format_number(compute_tau(graph))}.")
    if residual > _WARNING_RELATIVE_RESIDUAL * pairs.norm:
        text = f"The solver stopped at its limit, so the eigenvalues may be off by {residual:.1g}."
        notes.append(make_warning(text))
    elif kind != "adjacency" and (tiny := int(((values != 0) & (values < 10 * pairs.residuals)).sum())):
        text = f"{format_count(tiny, 'eigenvalue')} too small for the residual to confirm may be inexact."
        notes.append(make_warning(text))
    return Spectrum(
        graph=graph,
        method=kind,
        parameters={"count": len(values)},
        notes=tuple(notes),
        values=values,
        vectors=pairs.vectors,
        solver=pairs.solver,
        residual=residual,
        gap=find_eigengap(values),
    )


def _make_method(kind: str, title: str, formula: str, meaning: str, *citations: str) -> Method[Spectrum]:
    return Method(kind, title, formula, meaning, partial(_compute_spectrum, kind), (COUNT,), citations)


MATRICES = Family(
    "matrix",
    "Matrix",
    _make_method(
        "laplacian",
        "Laplacian",
        "L = D − A",
        "Each eigenvalue is how much its vector stretches the edges, so small ones point to cheap cuts.",
        FIEDLER,
    ),
    _make_method(
        "normalized",
        "Normalized Laplacian",
        "I − D^(−1/2) A D^(−1/2)",
        "Weighs each node by its degree, so eigenvalues lie from 0 to 2 and small ones mean low conductance.",
    ),
    _make_method(
        "regularized",
        "Regularized Laplacian",
        "I − (D + τI)^(−1/2) A (D + τI)^(−1/2)",
        "Adds τ, a quarter of the mean degree, to every degree, so dangling nodes count for less.",
        QIN,
    ),
    _make_method(
        "adjacency",
        "Adjacency",
        "(Ax)ᵢ = Σⱼ Aᵢⱼ xⱼ",
        "Sums a vector over each node’s neighbors, so the largest eigenvalues belong to dense groups.",
    ),
)
