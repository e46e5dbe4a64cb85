"""The Spectrum view: the matrices, their eigenvalues, and one eigenvector on the network."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.clusters import cluster, suggest_k
from ...analysis.errors import EigencutError
from ...analysis.graph import Floats, Graph
from ...analysis.spectra import COUNT, MATRICES, Spectrum, compute_fiedler, spectrum
from ...analysis.spectra.matrices import compute_edge_terms
from ...analysis.spectra.solver import REPEATED_RTOL
from ...analysis.text.wording import format_count, format_number
from .. import elements as ui
from ..controls.form import render_choices, render_control, render_menu, render_more_options, render_segments
from ..controls.graph_source import render_import_controls
from ..elements import Child, Element, el
from ..figures.base import Trace, build_plot, build_plot_panel
from ..figures.charts import plot_eigenvalues
from ..figures.matrix import Image, build_matrix_image, plot_heat_map
from ..figures.results import build_eigenvector_traces, format_subscript
from ..figures.scene import build_edge_trace
from ..specs.clusters import resolve_cluster_call
from ..specs.context import NotReady, RequestContext
from ..specs.parameters import HEAT, HEAT_MAPS, ORDER, SHOW, VECTOR
from ..specs.view_spec import Call, ViewSpec
from .network_panel import render_layout_control, render_network
from .screen import Screen, View

_SYMBOLS = {"laplacian": "λ", "adjacency": "μ"}
_ZERO_PER_COMPONENT = ("laplacian", "normalized")
_MAX_ROW_COUNT = 12
_MAX_SUGGESTED_COUNT = 250
_MAX_AUTO_CLUSTER_EDGES = 300_000


def build_ordered_image(graph: Graph, kind: str, order: str, **clustering: Any) -> Image:
    """Nodes that the order does not cover come last, in file order."""
    keys = np.full(len(graph), np.inf)
    if order == "fiedler":
        second = compute_fiedler(graph)
        keys[second.members] = second.vector
    elif order == "cluster":
        labels = cluster(graph, **clustering).labels.to_numpy()
        keys[labels >= 0] = labels[labels >= 0]
    return build_matrix_image(graph, kind, np.argsort(keys, kind="stable"))


def _render_matrix(context: RequestContext, matrix: str) -> Element:
    kind, order = context.get_value(HEAT) or matrix, context.get_value(ORDER)
    clustering: dict[str, Any] = resolve_cluster_call(context).arguments if order == "cluster" else {}
    try:
        image = context.fetch_result(build_ordered_image, kind=kind, order=order, **clustering)
    except NotReady:
        return el("figure", el("p.muted", "Ordering the matrix…"))
    except EigencutError as error:
        context.notes.append(f"The matrix is in file order. {error}")
        image, order = context.fetch_result(build_ordered_image, kind=kind, order="file"), "file"
    title = f"{HEAT_MAPS[kind]} · {order.capitalize()} order{' · summed in bins' * image.binned}"
    cell_count = int(np.count_nonzero(image.cells))
    summary = f"A heat map of {title}, with {format_count(cell_count, 'filled cell')}."
    figure = plot_heat_map(context.style, context.graph, image)
    return build_plot("matrix", title, figure, title if context.hides_findings else summary, caption=True)


def _render_quadratic_form(
    context: RequestContext, result: Spectrum, vector: Floats, symbol: str
) -> tuple[Element, Trace]:
    """The panel of xᵀLx as a sum over edges, and a trace of the edges with the largest terms."""
    graph = context.graph
    if result.method == "normalized":
        degrees = graph.undirected.sum(axis=1)
        vector = np.divide(vector, np.sqrt(degrees), out=np.zeros(len(graph)), where=degrees > 0)
    first, second, amounts = compute_edge_terms(graph, vector)
    amounts[amounts < 1e-24 * graph.strengths.max(initial=0)] = 0  # rounding error of a constant vector
    total = float(amounts.sum())
    top = np.argpartition(-amounts, min(_MAX_ROW_COUNT, len(amounts)) - 1)[:_MAX_ROW_COUNT]
    top = top[np.argsort(-amounts[top], kind="stable")]
    rows = []
    for source, target, amount in zip(first[top], second[top], amounts[top], strict=True):
        name = f"{graph.labels[source]} – {graph.labels[target]}"
        cells = map(format_number, (round(abs(vector[source] - vector[target]), 12), amount))
        rows.append(ui.build_row(name, *cells, **ui.encode_highlight([source, target])))
    if len(amounts) > len(top):
        remainder = max(0, total - amounts[top].sum())
        rows.append(ui.build_row(f"{len(amounts) - len(top):,} more", "", format_number(remainder)))
    is_eigenvalue = result.method in ("laplacian", "normalized")
    equation = f"xᵀLx = Σ w(xᵢ − xⱼ)² = {format_number(total)}" + f" = {symbol}" * is_eigenvalue
    hint = "x is the vector over √degree" if result.method == "normalized" else ""
    terms = ui.build_table(["Edge", "|xᵢ − xⱼ|", "Stretch"], rows, "The most stretched edges")
    keys = np.sort(graph.edges[:2], axis=0).astype(np.int64).T @ [len(graph), 1]
    nonzero = top[amounts[top] > 0]
    edges = np.flatnonzero(np.isin(keys, first[nonzero].astype(np.int64) * len(graph) + second[nonzero]))
    legend = "most stretched" if len(edges) else ""
    trace = build_edge_trace(edges, legend, color=context.style.text, width=2.2 * context.style.scale)
    formula = ui.build_formula(equation)
    return ui.build_panel("Each edge's stretch", formula, terms, hint=hint, name="stretch"), trace


def _describe_vector(context: RequestContext, result: Spectrum, rank: int) -> str:
    values, vector = result.values, result.vectors[:, rank - 1]
    tolerance = 1e-9 * np.abs(vector).max()
    negative, positive = (int(np.count_nonzero(sign * vector > tolerance)) for sign in (-1, 1))
    multiplicity = np.count_nonzero(np.abs(values - values[rank - 1]) <= REPEATED_RTOL * np.abs(values).max())
    subject = "It is repeated, so its vector is one of many. This one" if multiplicity > 1 else "Its vector"
    detail = f"{subject} has {negative:,} negative and {positive:,} positive entries."
    if result.method in _ZERO_PER_COMPONENT:
        count = context.graph.component_count
        detail += f" {format_count(count, 'component')}, so {format_count(count, 'zero eigenvalue')}."
    return detail


def _render_zero_actions(context: RequestContext, result: Spectrum, rank: int) -> list[Element]:
    """Buttons that skip the zero eigenvalues, whose eigenvectors only indicate the components."""
    zero_count = context.graph.component_count
    if result.method not in _ZERO_PER_COMPONENT or zero_count == 1 or rank > zero_count:
        return []
    if zero_count < len(result.values):
        return [ui.build_link_button("Show the first eigenvalue above 0", {VECTOR.name: zero_count + 1})]
    keep = ui.build_action_button("Keep the largest component", "keep-largest")
    return [keep] if context.graph.edge_count else []


def resolve_spectrum_call(context: RequestContext) -> Call:
    count = min(context.get_value(COUNT), len(context.graph))
    return context.build_call(spectrum, matrix=context.get_method(MATRICES).name, count=count)


def _get_rank(context: RequestContext, spec: ViewSpec) -> int:
    count = len(context.evaluate(spec["result"]).values)
    return context.get_value(replace(VECTOR, default=min(2, count), high=count))


def _build_screen(context: RequestContext, spec: ViewSpec) -> Screen:
    graph, result, rank = context.graph, context.evaluate(spec["result"]), _get_rank(context, spec)
    method = MATRICES[result.method]
    vector = result.vectors[:, rank - 1]
    symbol = _SYMBOLS.get(method.name, "ν") + format_subscript(rank)
    group_count = context.try_fetch_result(suggest_k) if graph.edge_count <= _MAX_AUTO_CLUSTER_EDGES else None
    # The largest of a few eigengaps may be noise, or precede a larger one that was not computed.
    gap = result.gap if result.gap == group_count else None
    headline = f"{symbol} = {format_number(result.values[rank - 1])}"
    detail, actions = _describe_vector(context, result, rank), _render_zero_actions(context, result, rank)
    if gap:
        headline += f"; a gap follows eigenvalue {gap}, as Clusters finds {gap} groups"
    elif group_count and len(result.values) <= group_count < min(len(graph), _MAX_SUGGESTED_COUNT):
        detail += f" Clusters finds {group_count:,} groups, so any gap lies beyond these eigenvalues."
        count = group_count + 4
        actions.append(ui.build_link_button(f"Show {count:,} eigenvalues", {COUNT.name: count}))
    terms, edge_overlay = _render_quadratic_form(context, result, vector, symbol)
    display = context.get_value(SHOW)
    traces = [edge_overlay, *build_eigenvector_traces(context.style, vector, rank)]
    summary = f"The network, colored by eigenvector {rank}."
    plots = [render_network(context, spec, traces, summary, title=f"Eigenvector w{format_subscript(rank)}")]
    if display != "network":
        plots.insert(display == "both", _render_matrix(context, method.name))
    summary = f"Eigenvalues from {format_number(result.values[0])} to {format_number(result.values[-1])}."
    figure = plot_eigenvalues(context.style, result.values, gap, rank)
    solver_note = el("p.small.muted", f"Solver: {result.solver}. Largest residual: {result.residual:.1e}.")
    action = "click one to paint its vector"
    side = [build_plot_panel("eigenvalues", "Eigenvalues", figure, summary, action=action)]
    side += [ui.build_panel("", element, style="grow.square", name="matrix") for element in plots[1:]]
    below = [el(".row.short", terms, ui.build_method_panel(method.formula, method.meaning, solver_note))]
    columns = {f"w{rank} ({method.name})": pd.Series(vector, index=graph.nodes)}
    if method.name == "adjacency":
        columns[f"A·w{rank}"] = pd.Series(graph.undirected @ vector, index=graph.nodes)
    return Screen(headline, detail, plots[:1], below, side, actions, results=[result], columns=columns)


def _build_controls(context: RequestContext) -> list[Child]:
    selector, titles = MATRICES.selector, {method.name: method.title for method in MATRICES}
    return [
        render_choices(selector.title, selector.name, titles, context.get_value(selector), "list"),
        render_control(context, VECTOR),
        render_segments(context, SHOW, {"both": "Both", "network": "Network", "matrix": "Large matrix"}),
        render_menu(HEAT.title, HEAT.name, HEAT_MAPS, context.get_value(HEAT) or context.get_value(selector)),
        render_segments(context, ORDER, {"file": "File", "fiedler": "Fiedler", "cluster": "Cluster"}),
        render_layout_control(context),
        render_more_options(render_control(context, COUNT), *render_import_controls(context)),
    ]


VIEW = View(
    "spectrum",
    "Spectrum",
    lambda context: {"result": resolve_spectrum_call(context)},
    _build_screen,
    _build_controls,
    lambda context, spec: {"vector": _get_rank(context, spec)},
)
