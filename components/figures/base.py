"""Axes, layout and encoding for all figures."""

import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...analysis.graph import Floats
from ..elements import Element, build_panel, el
from ..serialization import encode_array, encode_index_set, quantize_array
from ..theme import FONT, Style

_MAX_DECADE_TICK_COUNT = 5

Trace = dict[str, Any]
Figure = dict[str, Any]  # "data" and "layout" for Plotly, and "meta", which links the figure to the nodes


def escape_text(text: object) -> str:
    """Escape `text`, so that Plotly does not parse it as markup, mathematics or a template."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%", "&#37;")


def truncate_text(text: str, max_length: int) -> str:
    """Elide the middle of `text`, since long names often differ only at the end."""
    tail = max_length // 3
    return text if len(text) <= max_length else f"{text[: max_length - tail - 1]}…{text[-tail:]}"


def build_axis(style: Style, title: str = "", /, **settings: Any) -> dict[str, Any]:
    return {
        "title": {"text": escape_text(title), "standoff": 6},
        "gridcolor": style.grid,
        "zerolinecolor": style.edge,
        "fixedrange": True,
        "automargin": False,
        "ticks": "",
        "ticklabelstandoff": 3,
        "exponentformat": "power",
        "minexponent": 6,
        "separatethousands": True,
        **settings,
    }


def build_log_ticks(values: Floats) -> dict[str, Any]:
    """About five ticks, without exponent notation where possible."""
    low, high = np.log10([values.min(), values.max()])
    decades = np.arange(np.floor(low), np.ceil(high) + 1)[:: 1 + int((high - low) / _MAX_DECADE_TICK_COUNT)]
    ticks = np.outer(10**decades, [1] if high - low > 2 else [1, 2, 5] if high - low > 0.6 else range(1, 10))
    return {"tickvals": ticks.ravel().tolist(), "ticktext": [*map(format_tick, ticks.ravel())]}


def format_tick(value: float) -> str:
    text = f"{value:,.0f}" if 1 <= abs(value) < 1e7 else f"{value:.1g}".replace("e-0", "e-")
    return text.replace("-", "−")


def _compute_left_margin(y: dict[str, Any]) -> float:
    """The left margin that keeps an axis's title clear of its tick labels."""
    length = max(map(len, y.get("ticktext", [""])))
    if not length and "range" in y and y.get("type") != "log":
        low, high = y["range"]
        decimals = max(0, -math.floor(math.log10(abs(high - low) / 4 or 1)))
        length = min(8, max(len(f"{end:,.{decimals}f}") for end in (low, high)))
    return max(56, 30 + 6.5 * length)


def build_layout(
    style: Style, x: dict[str, Any], y: dict[str, Any], left: float | None = None, **settings: Any
) -> dict[str, Any]:
    left = left or _compute_left_margin(y)
    return {
        "xaxis": x,
        "yaxis": y,
        "font": {"family": FONT, "size": 12 * style.scale, "color": style.muted},
        "margin": {"l": left * style.scale, "r": 10, "t": 8, "b": 40 * style.scale},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hoverlabel": {"bgcolor": style.surface, "bordercolor": style.edge, "font": {"color": style.text}},
        "showlegend": False,
        "dragmode": False,
        "hovermode": False,
        **settings,
    }


def build_colorscale(colors: Sequence[str]) -> list[list[Any]]:
    return [[step / (len(colors) - 1), color] for step, color in enumerate(colors)]


def build_annotation(style: Style, text: str, **position: Any) -> dict[str, Any]:
    font = {"size": 11.5 * style.scale, "color": style.text}
    return {"text": escape_text(text), "showarrow": False, "font": font, **position}


def encode_figure(value: Any, name: str = "") -> Any:
    """A figure for the browser: arrays in their most compact form, and without the Python-only `source`."""
    if isinstance(value, dict):
        return {key: encode_figure(item, key) for key, item in value.items() if key != "source"}
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [encode_figure(item) for item in value]
    if not isinstance(value, np.ndarray):
        return value
    if name in ("members", "squares"):
        return encode_index_set(value)
    if name in ("color", "sizes"):
        return quantize_array(value, "u1")
    return encode_array(value, "f4" if value.dtype.kind == "f" else "i4")


def build_plot(name: str, title: str, figure: Figure, summary: str, caption: bool = False) -> Element:
    """A figure's element on the page. `summary` is its text alternative."""
    content = el("plot", name=name, title=title, figure=encode_figure(figure), summary=summary)
    return el("figure", el("figcaption", title) if caption else None, content, key=name)


def build_plot_panel(
    name: str, title: str, figure: Figure, summary: str, style: str = "grow", hint: str = "", action: str = ""
) -> Element:
    chart = build_plot(name, title, figure, summary)
    return build_panel(title, chart, hint=hint, action=action, style=style, name=name)
