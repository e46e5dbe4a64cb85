"""The title above a network and the legend below it, where assets/js/export/figure.js puts them."""

from collections.abc import Sequence
from typing import Any
from unicodedata import east_asian_width

import numpy as np

from eigencut.components.figures.base import Figure, Trace, build_colorscale, escape_text
from eigencut.components.figures.geometry import GEOMETRY
from eigencut.components.figures.scales import Key

_MARGIN, _TITLE, _LEGEND = GEOMETRY["margin"], GEOMETRY["title"], GEOMETRY["legend"]
_TRANSPARENT = "rgba(0,0,0,0)"
_SWATCH_WIDTH_PX = 45  # with its padding, fixed by Plotly
_PADDED_FONT_SIZE = 1.14 * GEOMETRY["fontSize"]  # a system without Arial may use a wider font
_GLYPHS_BY_WIDTH = {0.22: "ijl'", 0.28: " .,:;!/ftI", 0.33: "r()-", 0.5: "cksvxyzJ", 0.72: "w", 0.85: "mMW"}
_GLYPH_WIDTHS = {glyph: width for width, glyphs in _GLYPHS_BY_WIDTH.items() for glyph in glyphs}


def estimate_text_width(text: str, font_size: float = GEOMETRY["fontSize"]) -> float:
    """In pixels, from Arial's approximate glyph widths."""
    return font_size * sum(
        _GLYPH_WIDTHS.get(glyph, 1 if east_asian_width(glyph) == "W" else 0.69 if glyph.isupper() else 0.556)
        for glyph in text
    )


def _wrap_items[T](items: Sequence[tuple[T, float]], width: float) -> list[list[tuple[T, float]]]:
    """Rows of (item, left offset) for (item, item width) pairs, in a figure of `width`."""
    rows: list[list[tuple[T, float]]] = []
    left = float("inf")
    for item, item_width in items:
        if left + item_width > width - _MARGIN:
            rows, left = [*rows, []], _MARGIN
        rows[-1].append((item, left))
        left += item_width
    return rows


def _wrap_title(title: str, width: float) -> list[str]:
    bold_size = 1.28 * _TITLE["fontSize"]  # the widths of bold type in a wide fallback font
    words = [(word, estimate_text_width(f"{word} ", bold_size)) for word in title.split()]
    return [" ".join(word for word, _ in row) for row in _wrap_items(words, width)]


def build_key_trace(text: str, **appearance: Any) -> Trace:
    """An empty trace that only adds a legend entry. Without a `marker` or a `line`, the entry is text."""
    mode = "lines" if "line" in appearance else "markers"
    trace = {"x": [None], "y": [None], "mode": mode, "name": escape_text(text)}
    return trace | (appearance or {"marker": {"color": _TRANSPARENT}})


def _wrap_legend(entries: list[Key | Trace], width: float, max_height: float) -> list[list[Any]]:
    """Past `max_height`, the last row counts the omitted entries."""
    bar_width = _LEGEND["barWidth"] + 2 * _LEGEND["gap"]
    widths = [
        estimate_text_width(entry["text"] + entry["end"], _PADDED_FONT_SIZE) + bar_width
        if "colors" in entry
        else estimate_text_width(entry["name"], _PADDED_FONT_SIZE) + _SWATCH_WIDTH_PX
        for entry in entries
    ]
    rows = _wrap_items(list(zip(entries, widths, strict=True)), width)
    max_row_count = max(2, int(max_height // _LEGEND["lineHeight"]))
    if len(rows) <= max_row_count:
        return rows
    omitted_count = sum(map(len, rows[max_row_count - 1 :]))
    return [*rows[: max_row_count - 1], [(build_key_trace(f"and {omitted_count:,} more entries"), _MARGIN)]]


def _build_color_bar(key: Key, left: float, y: float) -> tuple[Trace, list[dict[str, Any]]]:
    """A trace for the bar, and annotations for the texts at its ends. `left` is relative to the plot area."""
    padding = _LEGEND["gap"] / 2
    bar_left = left + estimate_text_width(key["text"], _PADDED_FONT_SIZE) + padding
    bar = {"orientation": "h", "showticklabels": False, "outlinewidth": 0, "thickness": _LEGEND["barHeight"]}
    # Plotly has no pixel offset for a color bar, but pads it on both sides.
    bar |= {"x": 0, "xanchor": "left", "xpad": bar_left, "y": y, "yanchor": "middle", "ypad": 0}
    bar |= {"lenmode": "pixels", "len": _LEGEND["barWidth"] + 2 * bar_left}
    colorscale = build_colorscale(key["colors"])
    marker = {"color": [0], "cmin": 0, "cmax": 1, "colorscale": colorscale, "colorbar": bar}
    anchor = {"xref": "paper", "x": 0, "xanchor": "left", "yref": "paper", "y": y, "yanchor": "middle"}
    texts = {left: key["text"], bar_left + _LEGEND["barWidth"] + padding: key["end"]}
    return build_key_trace(key["text"], marker=marker, showlegend=False), [
        anchor | {"text": escape_text(text), "xshift": offset, "borderpad": 0, "showarrow": False}
        for offset, text in texts.items()
    ]


def lay_out_page(
    title: str, entries: list[Key | Trace], size: tuple[float, float], plot_area: Sequence[float] | None
) -> tuple[Figure, tuple[float, float]]:
    """A figure with the margins, title, legends and key traces, and the size of its plot area.

    `entries` are color keys, key traces and scene traces. A scene trace is assigned to its legend in place.
    Without `plot_area`, the plot gets all the space that the title and the legend leave.
    """
    (width, height), lines, line_height = size, _wrap_title(title, size[0]), _LEGEND["lineHeight"]
    max_height = _LEGEND["maxHeightFraction"] * height if plot_area is None else height - sum(plot_area[1::2])
    rows = _wrap_legend(entries, width, max_height)
    top = _MARGIN + len(lines) * _TITLE["lineHeight"]
    free_size = np.maximum([width - 2 * _MARGIN, height - top - _MARGIN - len(rows) * line_height], 64)
    left, top, plot_width, plot_height = (_MARGIN, top, *free_size) if plot_area is None else plot_area
    margin = {"l": left, "t": top, "r": width - left - plot_width, "b": height - top - plot_height}
    font = {"size": _TITLE["fontSize"], "weight": "bold"}
    heading = {"text": "<br>".join(map(escape_text, lines)), "font": font, "x": _MARGIN / width}
    layout: dict[str, Any] = {
        "margin": {side: max(0, length) for side, length in margin.items()} | {"autoexpand": False},
        "title": heading | {"y": 1 - (_MARGIN + _TITLE["fontSize"]) / height, "yanchor": "bottom"},
        "annotations": [],
    }
    # One Plotly legend aligns its entries in columns, which takes more rows, so each row is a legend.
    # Swatches of scene traces are of one size. Key traces keep their sizes, in a separate legend.
    traces, legends = [], dict[tuple[int, str], str]()
    for row_index, row in enumerate(rows):
        y = -(row_index + 0.6) * line_height / plot_height
        for rank, (entry, offset) in enumerate(row):
            if "colors" in entry:
                bar, texts = _build_color_bar(entry, offset - _MARGIN, y)
                traces.append(bar)
                layout["annotations"] += texts
                continue
            sizing = "constant" if "meta" in entry else "trace"
            name = legends.setdefault((row_index, sizing), f"legend{len(legends) + 1 if legends else ''}")
            anchor = {"x": (offset - _MARGIN) / plot_width, "xanchor": "left", "y": y, "yanchor": "middle"}
            legend = {"orientation": "h", "itemsizing": sizing, "bgcolor": _TRANSPARENT}
            layout.setdefault(name, legend | anchor)
            entry |= {"legend": name, "legendrank": rank, "showlegend": True}
            traces += [] if entry.get("meta") else [entry]
    return {"data": traces, "layout": layout}, (plot_width, plot_height)
