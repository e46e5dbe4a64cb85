"""Form controls made from parameter declarations. Each changes the link, which re-renders the page."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ...analysis.declarations import Parameter
from ..elements import Changes, Child, Element, build_link_button, el
from ..specs.context import RequestContext

_MAX_SEGMENTS_LENGTH = 24  # characters, in all captions together


def render_choices(
    title: str,
    name: str,
    captions: Mapping[str, str],
    current: str,
    style: str,
    resets: Changes | None = None,
) -> Element:
    """One button per value, as a "list" or as "segments". Choosing also applies `resets`."""
    buttons = (
        build_link_button(caption, {name: value, **(resets or {})}, "choice", aria_pressed=value == current)
        for value, caption in captions.items()
    )
    group = el(f".{style}", *buttons, role="group", aria_label=title)
    return el(".field", el("span.caption", title), group, key=title)


def render_segments(context: RequestContext, parameter: Parameter, captions: Mapping[str, str]) -> Element:
    return render_choices(parameter.title, parameter.name, captions, context.get_value(parameter), "segments")


def render_options(captions: Mapping[str, str]) -> list[Element]:
    return [el("option", caption, value=value) for value, caption in captions.items()]


def render_field(title: str, widget: Element, help: str = "") -> Element:
    return el("label.field", el("span.caption", title), widget, key=title, title=help or None)


def render_menu(title: str, name: str, captions: Mapping[str, str], current: str, help: str = "") -> Element:
    return render_field(title, el("select", *render_options(captions), name=name, value=current), help)


def render_link_menu(title: str, options: Mapping[str, Changes], current: str) -> Element:
    """A menu whose every option, by its caption, makes several changes to the link."""
    entries = (el("option", caption, value=json.dumps(changes)) for caption, changes in options.items())
    return render_field(title, el("select", *entries, value=json.dumps(options[current]), data_changes=True))


def render_control(context: RequestContext, parameter: Parameter, fallback: Any = None) -> Element:
    """The control for any parameter. Without a value it shows `fallback`, or else `context.resolved`."""
    name, title, value = parameter.name, parameter.title, context.get_value(parameter)
    if value is None:
        value = context.resolved.get(name) if fallback is None else fallback
    if parameter.kind == "bool":
        field = el("input", type="checkbox", name=name, checked=bool(value))
        return el("label.switch", field, title, key=title, title=parameter.help or None)
    if parameter.kind == "choice":
        captions = {choice: choice.capitalize() for choice in parameter.choices}
        if len(captions) <= 3 and len("".join(captions)) <= _MAX_SEGMENTS_LENGTH:
            return render_choices(title, name, captions, value, "segments")
        automatic = {"": "Automatic"} if value not in captions else {}
        return render_menu(title, name, automatic | captions, value or "", parameter.help)
    if parameter.kind in ("int", "float"):
        text, limits = "" if value is None else f"{value:.10g}", _build_limits(parameter)
        field = el("input", type="number", name=name, value=text, placeholder="automatic", **limits)
    else:
        suggestions = "node-names" if parameter.kind == "node" else None
        field = el("input", type="text", name=name, value=value or "", list=suggestions, autoComplete="off")
    return render_field(title, field, parameter.help)


def render_slider(context: RequestContext, parameter: Parameter) -> Element:
    """A slider and a number field. The stops are spaced cubically, for finer steps among small graphs."""
    value = context.get_value(parameter)
    grid = parameter.low + (parameter.high - parameter.low) * np.linspace(0, 1, 120) ** 3
    stops = np.unique(grid.round(0 if parameter.kind == "int" else 3))
    shared = {"name": parameter.name, "aria_label": parameter.title}
    track = el(
        "input",
        type="range",
        max=len(stops) - 1,
        value=str(np.abs(stops - value).argmin()),
        data_stops=" ".join(f"{stop:g}" for stop in stops),
        aria_valuetext=f"{value:g}",
        **shared,
    )
    field = el("input", type="number", value=f"{value:.10g}", **shared, **_build_limits(parameter))
    caption = el("span.caption", parameter.title)
    return el(".field", caption, el(".slider", track, field), key=parameter.name, title=parameter.help)


def render_controls(
    context: RequestContext, parameters: Iterable[Parameter]
) -> tuple[list[Element], list[Element]]:
    """The controls of the basic parameters, and those for "More options"."""
    basic: list[Element] = []
    advanced: list[Element] = []
    for parameter in parameters:
        (advanced if parameter.advanced else basic).append(render_control(context, parameter))
    return basic, advanced


def render_more_options(*controls: Child) -> Element:
    return el("details.more", el("summary.caption", "More options"), *controls, key="more")


def _build_limits(parameter: Parameter) -> dict[str, Any]:
    limits = {"min": parameter.low, "max": parameter.high}
    step = 1 if parameter.kind == "int" else "any"
    return {"step": step} | {name: limit for name, limit in limits.items() if math.isfinite(limit)}
