"""The Filter panel, and the status line that reports the filters' mode and counts."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from ...analysis.centrality import MEASURES
from ...analysis.cuts import RULES
from ...analysis.declarations import Parameter
from ...analysis.editing.conditions import Condition, Domain
from ...analysis.editing.filters import FILTERS, KEEP_ISOLATED, Stage, describe_filter, format_result_name
from ...analysis.editing.steps import Step, serialize_steps
from ...analysis.errors import EigencutError
from ...analysis.graph import Graph
from ...analysis.text.wording import format_count
from ..elements import Child, Element, build_action_button, el
from ..specs.clusters import resolve_cluster_call
from ..specs.context import NotReady, RequestContext
from ..specs.filters import drop_filters, evaluate_filters, list_filter_steps
from ..specs.measures import resolve_measure_call
from ..specs.parameters import FILTER_MODE, RULE
from .form import render_options

_MAX_EXACT_WORK = 10**10  # nodes × edges. Above this, path measures are sampled.
_SAMPLE_COUNT = 256
_MODES = {"hide": "Hide the rest", "analyze": "Analyze what is left"}
_MEANINGS = {
    "hide": "All results are those of the whole graph.",
    "analyze": "All results are computed on what is left.",
}


def render_filter_status(context: RequestContext) -> list[Child]:
    """For the strip above the network."""
    if not (steps := list_filter_steps(context)):
        return []
    mode = context.get_value(FILTER_MODE)
    try:
        graph = context.load_graph(drop_filters(context.graph_spec))
        description = "; ".join(describe_filter(step, graph) for step in steps)
        last = evaluate_filters(context, serialize_steps(steps)).stages[-1]
    except NotReady:
        return [el("span", el("strong.accent", "Filtering…"))]
    except EigencutError as error:
        return [el("span.alarm", str(error), role="alert")]
    counts = f"{last.nodes:,} of {format_count(len(graph), context.noun)}"
    counts += f" and {last.edges:,} of {format_count(graph.edge_count, 'arc' if graph.directed else 'edge')}"
    other = "analyze" if mode == "hide" else "hide"
    caption = "Analyze only these" if mode == "hide" else "Only hide the rest"
    switch = build_action_button(caption, "filter-mode", "link", data_mode=other)
    prefix = el("strong.accent", "Showing " if mode == "hide" else "Analyzing only ")
    return [el("span", prefix, f"{counts} ({description}). "), el("span", f"{_MEANINGS[mode]} ", switch)]


def render_filter_panel(context: RequestContext) -> Element:
    steps, graph, alert = list_filter_steps(context), None, None
    stages: tuple[Stage, ...] = ()
    try:
        graph = context.load_graph(drop_filters(context.graph_spec))
        stages = evaluate_filters(context, serialize_steps(steps)).stages if steps else ()
    except (NotReady, EigencutError) as error:
        alert = el("p.small.alarm", str(error)) if str(error) else None
    items = [
        _render_step(context, graph, index, step, stages[index] if stages else None)
        for index, step in enumerate(steps)
    ]
    mode = context.get_value(FILTER_MODE)
    modes = (
        build_action_button(caption, "filter-mode", "choice", data_mode=name, aria_pressed=name == mode)
        for name, caption in _MODES.items()
    )
    return el(
        ".filters",
        el("ol", *items, key="steps") if items else None,
        alert,
        _render_add_menu(context, graph) if graph else None,
        el(".segments", *modes, role="group", aria_label=FILTER_MODE.title, key="mode"),
        el("p.small.muted", _MEANINGS[mode], key="meaning"),
    )


def _render_add_menu(context: RequestContext, graph: Graph) -> Element:
    """A new step's condition is empty, so that it removes nothing until it is set."""
    columns = graph.rows.columns if graph.rows else ()
    filters_edges = any(
        step[0] in FILTERS and FILTERS[step[0]].on_edges for step in list_filter_steps(context)
    )
    backbones: dict[str, Step] = {
        FILTERS["filter_backbone"].title: ["filter_backbone", {}],
        FILTERS["filter_spanning_tree"].title: ["filter_spanning_tree"],
    }
    groups: dict[str, dict[str, Step]] = {
        "Node column": {str(name): ["filter_nodes", str(name), {}] for name in graph.listed_attributes},
        "Edges": ({"Weight": ["filter_weight", {}]} if graph.has_weights else {})
        | (backbones if graph.weighted else {})
        | {str(name): ["filter_edges", str(name), {}] for name in columns},
        "Structure": {
            "k-core": ["filter_core", 2],
            "Component": ["filter_component", 1],
            **({"Strong component": ["filter_strong_component", 1]} if graph.directed else {}),
            "Neighborhood of a node": ["filter_neighborhood", graph.ids[0], 1],
            **({FILTERS[KEEP_ISOLATED].title: [KEEP_ISOLATED]} if filters_edges else {}),
        },
        "Result": {
            format_result_name(*call, graph): ["filter_result", *call, {}]
            for call in _list_result_calls(context)
        },
    }
    options = []
    for title, steps in groups.items():
        if captions := {json.dumps(step): name for name, step in steps.items()}:
            options.append(el("optgroup", *render_options(captions), label=title))
    prompt = el("option", "Add a filter…", value="")
    return el("select", prompt, *options, value="", data_filter="add", aria_label="Add a filter", key="add")


def _list_result_calls(context: RequestContext) -> list[tuple[str, Mapping[str, Any]]]:
    """Each result's function name and arguments, as its view resolves them. Must not start any job."""
    # Discard the notes: an invalid parameter is reported by its own view.
    clusters, cuts = (replace(context.switch_view(view), notes=[]) for view in ("clusters", "partition"))
    rule = cuts.get_value(RULE) if cuts.get_value(RULE) in RULES.selector.choices else RULE.default
    is_slow = len(context.graph) * context.graph.edge_count > _MAX_EXACT_WORK
    measures: dict[str, dict[str, Any]] = {
        method.name: {"measure": method.name} for method in MEASURES.list_applicable(context.graph)
    }
    measures["degree"] |= {"scale": "raw"} if context.graph.weighted else {}
    for method in MEASURES:
        if is_slow and any(parameter.name == "samples" for parameter in method.parameters):
            measures[method.name]["samples"] = _SAMPLE_COUNT
    if context.view == "centrality":
        with suppress(NotReady):
            current = context.get_method(MEASURES)
            measures[current.name] = resolve_measure_call(context, current).arguments
    return [
        *(("centrality", arguments) for arguments in measures.values()),
        ("cluster", resolve_cluster_call(clusters).arguments),
        ("partition", {"rule": rule, **cuts.get_overrides(RULES[rule].parameters)}),
    ]


def _render_step(
    context: RequestContext, graph: Graph | None, index: int, step: Step, stage: Stage | None
) -> Element:
    try:
        description = describe_filter(step, graph)
        title, fields = _render_fields(graph, step, stage.domain if stage else None)
    except EigencutError:
        description, title, fields = step[0], step[0], []
    remove = build_action_button("×", "remove-filter", "icon", aria_label=f"Remove the filter {description}")
    noun = context.noun
    counts = stage and f"Leaves {format_count(stage.nodes, noun)} and {format_count(stage.edges, 'edge')}"
    header, footer = el(".filter-head", el("strong", title), remove), el("p.small.muted", counts or "…")
    return el("li", header, *fields, footer, data_step=index, key=f"{index} {title}")


def _render_fields(graph: Graph | None, step: Step, domain: Domain | None) -> tuple[str, list[Element]]:
    """A step's title and controls. `data-filter` tells filters.js which argument or key a control sets."""
    declaration = FILTERS[step[0]]
    if not any(parameter.kind == "condition" for parameter in declaration.parameters):
        fields = (_render_argument(step, *pair, domain) for pair in enumerate(declaration.parameters, 1))
        return declaration.title, [el(".filter-row", *fields)]
    match step[0]:
        case "filter_result":
            title = format_result_name(step[1], step[2], graph)
        case "filter_weight":
            title = declaration.title
        case _:
            title = step[1]
    if domain is None:
        return title, []
    if domain.kind == "text":
        return title, [_render_choices(title, step[-1], domain)]
    return title, _render_range(title, step[-1], domain)


def _render_argument(step: Step, index: int, parameter: Parameter, domain: Domain | None) -> Element:
    """The field of the argument `step[index]`, or of a keyword."""
    has_keywords = FILTERS[step[0]].has_keywords
    value = dict[str, Any](*step[1:]).get(parameter.name, parameter.default) if has_keywords else step[index]
    attributes: dict[str, Any] = {"type": "number", "min": parameter.low, "max": parameter.high}
    attributes["step"] = "any" if parameter.kind == "float" else None
    if parameter.kind == "node":
        attributes = {"type": "text", "list": "node-names", "autoComplete": "off"}
    key = parameter.name if has_keywords else index
    if parameter.kind == "bool":
        field = el("input", type="checkbox", checked=parameter.parse(value), data_filter=key)
        return el("label.switch.small", field, parameter.title)
    field = el("input", value=str(value), data_filter=key, required=True, **attributes)
    limit = f" (up to {domain.stops[-1]:,})" if domain else ""
    return el("label", el("span.small", parameter.title + limit), field)


def _render_choices(title: str, condition: Condition, domain: Domain) -> Element:
    if not domain.counts:
        attributes = {"value": condition.get("contains", ""), "aria_label": f"{title} contains"}
        return el("input", type="text", placeholder="contains", data_filter="contains", **attributes)
    selected = {str(choice) for choice in condition.get("in", domain.counts)}
    switches = []
    for name, count in domain.counts.items():
        field = el("input", type="checkbox", checked=name in selected, data_filter="in", data_choice=name)
        texts, label = (el("span", name), el("span.small.muted", f"{count:,}")), f"Only {name}"
        only = build_action_button("only", "filter-only", "link.small", data_choice=name, aria_label=label)
        switches.append(el("label.switch", field, *texts, only))
    return el(".filter-choices", *switches, role="group", aria_label=title)


def _render_range(title: str, condition: Condition, domain: Domain) -> list[Element]:
    """A two-handle slider, whose extremes mean no limit, and two fields for exact values."""
    stops = domain.stops or [0]
    kind = "number" if domain.kind == "number" else "datetime-local" if "T" in stops[0] else "date"
    handles, fields = [], []
    for end, caption, extreme in (("min", "From", 0), ("max", "To", len(stops) - 1)):
        limit = condition.get(end)
        if limit is not None and kind != "number":
            limit = _format_instant(limit, end)[: len(stops[0])]
        index = extreme if limit is None else _find_stop_index(stops, limit)
        shared = {"data_filter": end, "aria_label": f"{title} {caption.lower()}"}
        is_on_top = index == len(stops) - 1 != extreme
        state = {"value": str(index), "data_on_top": is_on_top or None, "aria_valuetext": str(stops[index])}
        handles.append(el("input", type="range", max=len(stops) - 1, **state, **shared))
        # A date input cannot show a placeholder.
        value = str(limit) if limit is not None else "" if kind == "number" else stops[extreme]
        field = el("input", type=kind, step="any", value=value, placeholder=str(stops[extreme]), **shared)
        fields.append(el("label", el("span.small", caption), field))
    return [el(".filter-track", *handles, data_stops=json.dumps(stops)), el(".filter-row", *fields)]


def _format_instant(limit: Any, end: str) -> str:
    """The first or last instant of `limit`, which may be a month or year that a date input cannot show."""
    period = pd.Period(str(limit))
    return (period.start_time if end == "min" else period.end_time).isoformat()


def _find_stop_index(stops: list[Any], limit: Any) -> int:
    target = str(limit) if isinstance(stops[0], str) else float(limit)
    return min(sum(stop < target for stop in stops), len(stops) - 1)
