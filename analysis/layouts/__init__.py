"""Positions for the nodes in the plane."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..coercion import accept_any_source
from ..compute.hop_counts import is_small_world
from ..declarations import SEED, Family, Method, Parameter
from ..errors import EigencutError
from ..graph import Graph
from ..result import Result
from .citations import GANSNER, HALL, HU, MAATEN
from .columns import draw_from_columns, has_positions
from .force_directed import MAX_STRESS_NODES, draw_clustered, draw_preview, draw_spring
from .geometry import Drawing
from .spectral import draw_eigenvectors


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Layout(Result):
    """`values` has the columns x and y, by node id. Draw both axes to the same scale."""

    values: pd.DataFrame


def draw_circular(graph: Graph) -> Drawing:
    """The unit circle, clockwise from the top in file order."""
    return Drawing(1j * np.exp(-2j * np.pi * np.linspace(0, 1, len(graph), endpoint=False)))


LAYOUTS: Family[Drawing] = Family(
    "layout",
    "Layout",
    Method(
        "spring",
        "Spring",
        "edges pull, nodes push",
        "Edges draw their ends together while all nodes keep each other away, so close-knit groups gather.",
        draw_spring,
        (SEED,),
        (GANSNER, HU),
    ),
    Method(
        "clustered",
        "Clustered",
        "t-SNE on the edges",
        "Keeps each node beside its neighbors and lets groups come apart. The gaps' widths mean little.",
        draw_clustered,
        (SEED,),
        (MAATEN,),
    ),
    Method(
        "file",
        "From the file",
        "(x, y) = two node columns",
        "Nodes stand where the file puts them, or at their values in any two numeric columns.",
        draw_from_columns,
        (
            Parameter("x_column", "Across", "column", help="The node column for x, if not x or longitude."),
            Parameter("y_column", "Up", "column", help="The node column for y, if not y or latitude."),
        ),
    ),
    Method(
        "spectral",
        "Spectral",
        "(x, y) = (w₂, w₃)",
        "Each axis in turn makes the edges as short as it can, by an eigenvector of the Laplacian.",
        partial(draw_eigenvectors, axis_count=2),
        citations=(HALL,),
    ),
    Method(
        "circular",
        "Circle",
        "angle of node i = 2πi/n",
        "Nodes stand around a circle in file order, whatever their edges.",
        draw_circular,
    ),
    Method(
        "line",
        "Along w₂",
        "x = w₂",
        "The Fiedler vector is the spring layout in one dimension: it makes Σ w(xᵢ − xⱼ)² smallest. "
        "Nodes are stacked only to keep them in sight.",
        partial(draw_eigenvectors, axis_count=1),
        citations=(HALL,),
    ),
    automatic=True,
)


@accept_any_source
def layout(graph: Graph, layout: str | None = None, **parameters: Any) -> Layout:
    """Give every node a position: by default the file's, or else by forces.

    Large graphs with short paths get `clustered`, and the others `spring`.
    Direction plays no part. Components are packed side by side, the largest first. Weights that
    cannot be used are ignored with a note, so that such a graph can still be looked at.

    >>> ec.layout(ec.load("six"), "circular").values.loc["1"].round(3).abs().tolist()
    [0.0, 1.0]
    """
    method = LAYOUTS[layout or _choose_layout(graph, parameters)]
    return _compute_layout(graph, method, method.parse(parameters))


def compute_preview_layout(graph: Graph) -> Layout:
    """An approximate layout of a large graph, to show while its final layout is computed."""
    return _compute_layout(graph, replace(LAYOUTS["spring"], name="sketch", function=draw_preview), {})


def _choose_layout(graph: Graph, parameters: dict[str, Any]) -> str:
    if parameters.keys() & {"x_column", "y_column"} or ("seed" not in parameters and has_positions(graph)):
        return "file"
    members = np.flatnonzero(graph.components == 0)
    if len(members) <= MAX_STRESS_NODES:
        return "spring"
    sources = np.random.default_rng(0).choice(members, 4, replace=False)
    return "clustered" if is_small_world(graph.undirected, sources, len(members)) else "spring"


def _compute_layout(graph: Graph, method: Method[Drawing], parameters: dict[str, Any]) -> Layout:
    usable_graph, notes = graph, []
    try:
        graph.require_usable_weights()
    except EigencutError:
        usable_graph = replace(graph, weights="ignore")
        notes.append("This layout ignores the weights, because some are negative or infinitely strong.")
    drawing = method.function(usable_graph, **parameters)
    if not np.isfinite(drawing.points).all():
        raise EigencutError(
            f"The {method.name} layout left some nodes without a position. Use the circular layout.",
            {"Use the circle": {"layout": "circular"}},
        )
    return Layout(
        graph=graph,
        method=method.name,
        parameters=parameters,
        notes=(*notes, *drawing.notes),
        values=pd.DataFrame({"x": drawing.points.real, "y": drawing.points.imag}, index=graph.nodes.copy()),
    )
