"""The panels beside a cut: its sweep, the cut profile, and the formulas of its scores."""

from ...analysis.cuts import FIEDLER_RULES, RULES, CutProfile, Sweep
from ...analysis.graph import Ints
from ...analysis.text.wording import format_count, format_number
from ..elements import Element, build_formula, build_method_panel, el, encode_highlight
from ..figures.base import build_plot_panel
from ..figures.profile import plot_cut_profile
from ..figures.results import build_side_groups
from ..figures.sweep import RankAxis, choose_rank_axis, plot_fiedler_vector, plot_thresholds
from ..specs.context import RequestContext
from ..specs.cuts import Cut
from ..specs.parameters import DRAWN, PROFILE
from .optima import SYMBOLS, Optima

_ZERO_CUT = "between components"
_MEANINGS = {
    _ZERO_CUT: "A vector that is constant on each component stretches no edge, so its eigenvalue is 0.",
    DRAWN: "Click or lasso nodes to move them across. A good cut crosses little weight between large sides.",
    PROFILE: "The best of many sweeps, local cuts, clusters and flows at each size. Better ones may exist.",
}
_MAX_LISTED_EDGES = 40


def get_objective(cut: Cut) -> str:
    requested = cut.result.parameters.get("objective") if cut.result else None
    return "conductance" if cut.rule in ("conductance", "local", PROFILE) else requested or "ratio"


def render_sweep_panels(context: RequestContext, cut: Cut, sweep: Sweep, optima: Optima) -> list[Element]:
    style, objective, ranks = context.style, get_objective(cut), choose_rank_axis(sweep.entries)
    is_laplacian = sweep.parameters["matrix"] == "laplacian"
    value = f"{'λ₂' if is_laplacian else 'ν₂'} = {format_number(sweep.value)}"
    threshold = cut.threshold if cut.rule in FIEDLER_RULES else None
    name, sides = "w₂" if is_laplacian else "w₂ / √degree", build_side_groups(cut.labels)
    vector = plot_fiedler_vector(style, context.graph, sweep, sides, ranks, threshold, name)
    scores, title = getattr(sweep, objective), f"{objective} {SYMBOLS[objective]}"
    levels = {} if cut.between_components else optima.get_reference_lines(objective)
    curve = plot_thresholds(style, scores, threshold, title, levels, ranks)
    low, high = map(format_number, sweep.entries[[0, -1]])
    entries = f"Entries run from {low} to {high}; {value}."
    best_size = format_count(int(scores.argmin()) + 1, "node")
    lowest = f"The smallest {title} is {format_number(scores.min())}, after {best_size}."
    action = "drag the line" if threshold else ""
    return [
        build_plot_panel("fiedler", "Fiedler vector", vector, entries, hint=value, action=action),
        build_plot_panel("thresholds", "Every threshold, scored", curve, lowest),
    ]


def render_local_panel(context: RequestContext, cut: Cut) -> Element:
    assert cut.result and cut.result.curve is not None
    scores = cut.result.curve["conductance"].to_numpy()
    axis = RankAxis(len(scores) + 1, "log")
    curve = plot_thresholds(context.style, scores, cut.threshold, "conductance φ", {}, axis)
    summary = f"The conductance of the group as it grows to {format_count(len(scores), 'node')}."
    return build_plot_panel("thresholds", "The group as it grows", curve, summary, action="drag the line")


def render_profile(context: RequestContext, cut: Cut, profile: CutProfile) -> Element:
    values, result = profile.values, cut.result
    is_comparable = result and sum(result.sizes) == (context.graph.components == 0).sum()
    marked = (min(result.sizes), result.conductance) if result and is_comparable else None
    best_size = format_count(profile.best_size, "node")
    summary = f"The lowest conductance is {format_number(values.min())}, around {best_size}."
    figure = plot_cut_profile(context.style, values.to_numpy(), marked)
    return build_plot_panel("profile", "Best cut found at each size", figure, summary, action="click one")


def render_scores(context: RequestContext, cut: Cut, crossing: Ints) -> Element:
    rule = _ZERO_CUT if cut.between_components else cut.rule
    meaning = _MEANINGS.get(rule) or RULES[rule].meaning
    if (result := cut.result) is None:
        return build_method_panel("α = cut(A, B) / min(|A|, |B|)", meaning)
    weight, volume = format_number(result.cut), format_number(min(result.volumes))
    equations = (
        f"α = cut / min(|A|, |B|) = {weight} / {min(result.sizes):,} = {format_number(result.ratio)}\n"
        f"φ = cut / min(vol A, vol B) = {weight} / {volume} = {format_number(result.conductance)}"
    )
    # `equations` already has the formulas of the ratio and conductance rules.
    needs_formula = rule not in (*_MEANINGS, *SYMBOLS) and not cut.dragged
    definition = build_formula(RULES[rule].formula, "small") if needs_formula else None
    edge_list = _render_edge_list(context, crossing) if len(crossing) else None
    return build_method_panel(equations, meaning, definition, edge_list)


def _render_edge_list(context: RequestContext, crossing: Ints) -> Element:
    graph, chips = context.graph, []
    for edge in crossing[:_MAX_LISTED_EDGES].tolist():
        endpoints = [int(graph.edges.source[edge]), int(graph.edges.target[edge])]
        weight = f": {format_number(graph.strengths[edge])}" if graph.weighted else ""
        text = "–".join(map(graph.label, endpoints)) + weight
        chips.append(el("span.chip", text, **encode_highlight(endpoints, [edge])))
    rest = f"and {len(crossing) - _MAX_LISTED_EDGES:,} more" if len(crossing) > _MAX_LISTED_EDGES else None
    summary = el("summary.small", f"The {format_count(len(crossing), 'cut edge')}")
    return el("details", summary, el(".chips", *chips, rest))
