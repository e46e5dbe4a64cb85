"""The table that compares the cut rules."""

import json
from contextlib import suppress
from typing import Any

from ...analysis.clusters import agreement
from ...analysis.cuts import FIEDLER_RULES, RULES, Partition
from ...analysis.errors import EigencutError
from ...analysis.graph import Graph
from ...analysis.text.wording import format_number, format_score
from ..elements import Changes, Child, Element, build_link_button, build_panel, build_row, build_table, el
from ..figures.clusters import get_true_groups
from ..specs.context import NotReady, RequestContext
from ..specs.cuts import Cut, is_disconnected_by_edits, is_large, resolve_rule_call
from ..specs.parameters import DRAWN, OPTIMUM, PROFILE, RULE_TITLES
from ..specs.view_spec import Call, ViewSpec
from .optima import SYMBOLS, Optima, format_percent

EXTRA_RULES = ("balanced", "local", PROFILE)  # not covered by the lectures
_MAX_LECTURE_NODES = 120


def is_lecture_sized(graph: Graph) -> bool:
    """At this size the lectures' rules suffice, so `EXTRA_RULES` go under "More options"."""
    return len(graph) <= _MAX_LECTURE_NODES


def build_rule_resets(context: RequestContext) -> Changes:
    """The link changes that show a selected rule's cut, even if an edit has disconnected the graph."""
    return {"place": None, "within": "true" if is_disconnected_by_edits(context) else None}


def _list_headers(context: RequestContext) -> list[Any]:
    scores = (el("span", el("span.score-name", f"{name.title()} "), SYMBOLS[name]) for name in SYMBOLS)
    return ["Rule", "Sides", "Cut", *scores, *(["ARI"] if get_true_groups(context) else [])]


def _render_objective(cut: Partition, objective: str, optima: Optima) -> Element:
    gap = optima.compute_gap(cut, objective)
    text = "" if gap is None else f"+{format_percent(gap)}" if gap else "best"
    # If any row can have a badge, every row reserves its width, so that the scores align.
    has_badge = text or optima.get_proven(objective) or not optima.is_connected
    return el("span", format_number(getattr(cut, objective)), el("span.excess", text) if has_badge else None)


def _render_cells(context: RequestContext, cut: Partition, optima: Optima) -> list[Child]:
    cells: list[Child] = ["{:,} | {:,}".format(*cut.sizes), format_number(cut.cut)]
    cells += [_render_objective(cut, objective, optima) for objective in SYMBOLS]
    if truth := get_true_groups(context):
        cells.append(format_score(agreement(cut.labels.to_numpy(), truth.codes).ari))
    return cells


def _is_cheap(context: RequestContext, rule: str, cut: Cut) -> bool:
    """Whether computing `rule` adds little to the cost of `cut`."""
    if rule == cut.rule or not is_large(context.graph):
        return True
    if rule not in FIEDLER_RULES or not cut.sweep:
        return False
    return bool(context.get_value(RULES[rule].parameters[0]) == cut.sweep.parameters["matrix"])


def _list_rules(context: RequestContext, cut: Cut) -> list[str]:
    """The table's rows, apart from the optima."""
    defaults = {*FIEDLER_RULES, "st", "mincut", *(() if is_lecture_sized(context.graph) else ("balanced",))}
    return [rule.name for rule in RULES if rule.name in (defaults | {cut.rule}) - {"exact"}]


def resolve_rule_calls(context: RequestContext, cut: Cut) -> dict[str, Call]:
    """The calls of the rows that are computed automatically, except one whose terminals are pending."""
    calls = {}
    for rule in _list_rules(context, cut):
        with suppress(NotReady):
            if _is_cheap(context, rule, cut):
                calls[f"rule {rule}"] = resolve_rule_call(context, rule)
    return calls


def _render_row(
    context: RequestContext, spec: ViewSpec, cut: Cut, optima: Optima, rule: str, objective: str | None = None
) -> Element:
    width = len(_list_headers(context)) - 1
    title = RULE_TITLES[rule] + (f" {SYMBOLS[objective]}" if objective else "")
    changes = {"rule": rule, **build_rule_resets(context)} | ({"objective": objective} if objective else {})
    status = "computing…" if _is_cheap(context, rule, cut) else "click to compute"
    cells, result = [el("td.muted", status, colSpan=width)], None
    try:
        if call := spec.get_call(objective or f"rule {rule}"):
            result = context.evaluate(call)
            cells = [el("td", cell) for cell in _render_cells(context, result, optima)]
            title += ", largest component" if sum(result.sizes) < len(context.graph) else ""
            title += " (unproven)" if result.proven is False else ""
    except (NotReady, EigencutError) as error:
        cells = [el("td.muted", "no answer" if str(error) else "computing…", colSpan=width, title=str(error))]
    current = cut.result and (cut.result.method, cut.result.parameters)
    is_current = result and (rule, result.parameters) == current
    name = el("td", build_link_button(title, changes, "plain"))
    return el("tr.current" if is_current else "tr", name, *cells, data_set=json.dumps(changes))


def _render_bounds(optima: Optima, width: int) -> Element:
    limits = [optima.lower_bounds.get(objective) for objective in SYMBOLS]
    search = build_link_button(OPTIMUM.title, {"optimum": "true"}, "link")
    return el(
        "tr.muted",
        el("td", "Lower bounds" if optima.is_connected else "Bounds, largest component"),
        el("td", search if len(optima.best_cuts) < 2 else None, colSpan=2),
        *(el("td", None if limit is None else f"≥ {format_number(limit)}") for limit in limits),
        el("td") if width > 4 else None,
    )


def render_rules_table(context: RequestContext, spec: ViewSpec, cut: Cut, optima: Optima) -> Element:
    headers = _list_headers(context)
    rows = [_render_row(context, spec, cut, optima, rule) for rule in _list_rules(context, cut)]
    rows += [_render_row(context, spec, cut, optima, "exact", objective) for objective in optima.best_cuts]
    if cut.result and cut.result.method not in RULES.selector.choices:
        title = {DRAWN: "Your cut", PROFILE: "From the profile"}.get(cut.rule, "Your threshold")
        rows.insert(0, build_row(title, *_render_cells(context, cut.result, optima), className="current"))
    if optima.lower_bounds and not all(map(optima.get_proven, SYMBOLS)):
        rows.append(_render_bounds(optima, len(headers) - 1))
    return build_panel("", build_table(headers, rows, "Every rule compared"), style="rules", name="rules")
