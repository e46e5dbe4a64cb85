"""The Graph view: the network itself, its counts and its degrees."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.centrality import Statistics, statistics
from ...analysis.comparison import compare_to_null
from ...analysis.graph import Graph, Ints
from ...analysis.layouts import LAYOUTS
from ...analysis.loading.bundled import BUNDLED
from ...analysis.text.wording import format_count, format_number
from ..controls.form import render_control, render_link_menu, render_menu
from ..controls.graph_source import render_import_controls, render_import_report
from ..elements import (
    Child,
    Element,
    build_definition_list,
    build_formula,
    build_link_button,
    build_panel,
    el,
    encode_highlight,
)
from ..figures.base import build_plot
from ..figures.channels import COMPONENT, EDGE_COUNT, STRONG_COMPONENT, build_node_channel
from ..figures.charts import plot_degree_distribution
from ..figures.network import count_incident_edges, recolor_traces
from ..figures.scales import Numbers
from ..specs.columns import NO_COLUMN, resolve_column
from ..specs.context import NotReady, RequestContext
from ..specs.network import resolve_layout_call
from ..specs.parameters import BESIDE, COLOR, COLORING, LOG_DEGREES, NULL
from ..specs.view_spec import Call, ViewSpec
from .network_panel import render_layout_control, render_network
from .ranking import format_names
from .screen import Screen, View
from .uncertainty import render_null_panel

_MIN_LOG_AXIS_DEGREE = 18  # the log–log switch appears if the maximum degree reaches this
_MAX_MARKED_NODES = 1000
_OVERRIDDEN = "as in Appearance"
# By title: the field of `Statistics`, the prefix of a sampled value, and the tooltip
_STATISTICS = {
    "Diameter": ("diameter", "≥ ", "The most steps between two nodes that a path joins"),
    "Mean distance": ("mean_distance", "≈ ", "In steps, over the pairs that a path joins"),
    "Clustering": ("clustering", "", "The mean share of a node’s pairs of neighbors that are linked"),
    "Degree assortativity": ("assortativity", "", "The correlation of the degrees at an edge’s two ends"),
}
_DIRECTED_STATISTICS = {
    "Reciprocity": ("reciprocity", "", "The share of arcs that are returned"),
    "Strong components": ("strong_components", "", "Groups whose nodes all reach each other along the arcs"),
    "Largest strong": ("largest_strong_component", "", "The nodes of the largest strong component"),
}


def _list_colorings(graph: Graph) -> dict[str, str]:
    columns = {str(name): str(name) for name in graph.listed_attributes if name != "label"}
    strong = {STRONG_COMPONENT: "strong component"} if graph.directed else {}
    return columns | {EDGE_COUNT: "number of edges", COMPONENT: "component", **strong, NO_COLUMN: "nothing"}


def _resolve_color_column(context: RequestContext) -> str | None:
    return resolve_column(context, COLORING, list(_list_colorings(context.graph)), context.graph.categories)


def _render_about(context: RequestContext) -> Element:
    if context.source in BUNDLED:
        entry = BUNDLED[context.source]
        return build_panel(entry.title, el("p", entry.story), el("p.muted.small", entry.citation))
    if method := context.generator:
        return build_panel(method.title, build_formula(method.formula), el("p.muted", method.meaning))
    return render_import_report(context.graph)


def _render_statistics(graph: Graph, result: Statistics | None) -> dict[str, Child]:
    """`result` is None while it is being computed."""
    cells: dict[str, Child] = {}
    for title, (name, prefix, meaning) in (
        _STATISTICS | (_DIRECTED_STATISTICS if graph.directed else {})
    ).items():
        text = "–" if result else "…"
        if result and (value := getattr(result, name)) is not None:
            text = prefix * bool(result.samples) + format_number(value)
        cells[title] = el("span", text, title=meaning)
    return cells


def _render_counts(context: RequestContext, spec: ViewSpec, degrees: Ints) -> Element:
    graph, result = context.graph, context.try_evaluate(spec["statistics"])
    pairs = len(graph) * (len(graph) - 1) / (1 if graph.directed else 2)
    arcs = graph.edge_count + (int(graph.edges.two_way.sum()) if graph.directed else 0)
    hubs = np.flatnonzero(degrees == degrees.max())[:_MAX_MARKED_NODES]
    cells: dict[str, Child] = {
        "Nodes": f"{len(graph):,}",
        "Arcs" if graph.directed else "Edges": f"{graph.edge_count:,}",
        "Density": format_number(arcs / pairs) if pairs else "–",
        "Components": f"{graph.component_count:,}",
        "In the largest": f"{np.count_nonzero(graph.components == 0):,}",
        "Isolated": f"{np.count_nonzero(degrees == 0):,}",
        "Mean degree": format_number(float(degrees.mean())),
        "Highest degree": el("span.linked", f"{degrees.max():,}", **encode_highlight(hubs)),
    }
    hint = "distances estimated" if result and result.samples else "weights aside" if graph.weighted else ""
    return build_panel("Counts", build_definition_list(cells | _render_statistics(graph, result)), hint=hint)


def _render_degrees(context: RequestContext, degrees: Ints) -> Element:
    log = context.get_value(LOG_DEGREES)
    figure = plot_degree_distribution(context.style, degrees, context.noun, log)
    summary = f"Degrees run from {degrees.min():,} to {degrees.max():,}."
    chart = build_plot("histogram", "Degrees", figure, summary)
    switch = render_control(context, LOG_DEGREES) if log or degrees.max() >= _MIN_LOG_AXIS_DEGREE else None
    return build_panel(
        "Degrees", switch, chart, action="click or drag", style="grow.degrees", name="distribution"
    )


def _describe_hubs(context: RequestContext, degrees: Ints) -> str:
    hubs = np.flatnonzero(degrees == degrees.max())
    edges = format_count(int(degrees.max()), "arc" if context.graph.directed else "edge")
    if len(hubs) == len(degrees):
        return f"Every {context.noun} has {edges}."
    if len(hubs) > 1:
        names = format_names(context.graph.label, hubs, 2)
        return f"The best connected are {context.noun}s {names}, with {edges} each."
    name = context.graph.label(hubs[0])
    return f"The best connected is {f'{context.noun} ' * name[:1].isdigit()}{name}, with {edges}."


def _resolve_calls(context: RequestContext) -> dict[str, Call]:
    calls = {"result": resolve_layout_call(context, context.get_value(LAYOUTS.selector))}
    if second_layout := context.get_value(BESIDE):
        calls["result 2"] = resolve_layout_call(context, second_layout)
    if null := context.get_value(NULL):
        calls["null"] = context.build_call(compare_to_null, null=null)
    return calls | {"statistics": context.build_call(statistics)}


def _build_figure_arguments(context: RequestContext, spec: ViewSpec) -> dict[str, Any]:
    column = _resolve_color_column(context) or NO_COLUMN
    is_numeric = isinstance(build_node_channel(context.graph, column), Numbers)
    return dict.fromkeys(("color", "size") if is_numeric else ("color",), column)


def _build_screen(context: RequestContext, spec: ViewSpec) -> Screen:
    graph, noun = context.graph, context.noun
    degrees = count_incident_edges(graph)
    column = _resolve_color_column(context)
    nodes = recolor_traces(context.style, len(graph), [], build_node_channel(graph, column or NO_COLUMN))
    edges = format_count(graph.edge_count, "arc" if graph.directed else "edge")
    connected = "connected if direction is ignored" if graph.directed else "all connected"
    connectivity = connected if graph.component_count == 1 else f"in {graph.component_count:,} components"
    headline = f"{format_count(len(graph), noun)} and {edges}, {connectivity}"
    detail = _describe_hubs(context, degrees)
    if column and not context.get_value(COLOR):
        detail += f" Colored by {_list_colorings(graph)[column]}."
    layouts, stage, summary = [], [], f"The network: {headline}."
    for index, call in enumerate(spec.result_calls):
        title, slot = "The network", index if len(spec.result_calls) > 1 else None
        with suppress(NotReady):  # a sketch stands in meanwhile
            layouts.append(context.evaluate(call))
            title = f"{LAYOUTS[layouts[-1].method].title} layout"
        stage.append(render_network(context, spec, nodes, summary, title=title, slot=slot, layout=call))
    side = [_render_counts(context, spec, degrees), _render_degrees(context, degrees), _render_about(context)]
    columns = {"edge count": pd.Series(degrees, index=graph.nodes)}
    if graph.component_count > 1:
        columns["component"] = pd.Series(graph.components + 1, index=graph.nodes)
    if column == STRONG_COMPONENT:
        columns["strong component"] = pd.Series(graph.strong_components + 1, index=graph.nodes)
    screen = Screen(headline, detail, stage, side=side, results=layouts, columns=columns)
    if null := spec.get_call("null"):
        side[1] = render_null_panel(context, null, screen)
    elif not context.is_example:
        screen.actions.append(build_link_button("Against random graphs", {NULL.name: "degrees"}))
    return screen


def _render_color_menu(context: RequestContext) -> Element:
    colorings = _list_colorings(context.graph)
    if not context.get_value(COLOR):
        return render_menu("Color by", "color", colorings, _resolve_color_column(context) or NO_COLUMN)
    options = {caption: {"color": name, COLOR.name: None} for name, caption in colorings.items()}
    return render_link_menu("Color by", {_OVERRIDDEN: {}, **options}, _OVERRIDDEN)


def _build_controls(context: RequestContext) -> list[Child]:
    layouts = {"": "nothing"} | {method.name: method.title for method in LAYOUTS}
    return [
        _render_color_menu(context),
        render_layout_control(context),
        render_menu(BESIDE.title, BESIDE.name, layouts, context.get_value(BESIDE) or ""),
        *render_import_controls(context),
    ]


VIEW = View("graph", "Graph", _resolve_calls, _build_screen, _build_controls, _build_figure_arguments)
