"""Charts of counts and scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...analysis.graph import Floats, Ints
from ..serialization import encode_array
from ..theme import Style
from . import base
from .base import Figure, Trace
from .scene import MAX_GROUP_COUNT, pad_range

_MAX_TICK_COUNT = 14
_BIN_COUNT = 24


def plot_degree_distribution(style: Style, degrees: Ints, noun: str, log: bool) -> Figure:
    """A histogram, or on log–log axes the number of nodes per degree, in bins that grow by a quarter."""
    if not log or not degrees.any():
        return plot_histogram(style, degrees.astype(float), "edges at a node", noun)
    limits = np.unique(np.ceil(1.25 ** np.arange(np.log(degrees.max() + 1) / np.log(1.25) + 2)))
    bins = np.searchsorted(limits, degrees, side="right") - 1  # -1 for an isolated node
    counts = np.bincount(bins[bins >= 0], minlength=len(limits) - 1)
    centers, heights = np.sqrt(limits[:-1] * (limits[1:] - 1)), counts / np.diff(limits)
    marker = {"color": style.accent, "size": 6 * style.scale}
    points = {"x": centers.tolist(), "y": [height or None for height in heights.tolist()], "marker": marker}
    title = "edges at a node"
    x_axis = _build_log_axis(style, title, centers[counts > 0])
    y_axis = _build_log_axis(style, f"{noun}s per degree", heights[counts > 0])
    layout = base.build_layout(style, x_axis, y_axis)
    meta = {"kind": "logBins", "x": encode_array(bins, "i4"), "limits": limits.tolist(), "title": title}
    return {"data": [{"type": "scatter", "mode": "markers", **points}], "layout": layout, "meta": meta}


def _build_log_axis(style: Style, title: str, values: Floats) -> dict[str, Any]:
    extent = [np.log10(values.min()) - 0.15, np.log10(values.max()) + 0.15]
    return base.build_axis(style, title, type="log", range=extent, **base.build_log_ticks(values))


def plot_histogram(style: Style, values: Floats, title: str, noun: str) -> Figure:
    """Counts by value. Integers get integer bin widths. A dominant bin makes the count axis logarithmic."""
    finite = np.isfinite(values)
    values = values[finite] if finite.any() else np.zeros(1)
    low, high = float(values.min()), float(values.max())
    if (values == np.round(values)).all() and high < 1e9:
        width, start = float(np.ceil((high - low + 1) / (_BIN_COUNT * 1.5))), low - 0.5
    elif high - low > 1e-9 * abs(high):
        width, start = (high - low) / _BIN_COUNT * (1 + 1e-9), low
    else:
        width, start = abs(high) / 10, low - abs(high) / 20
    bins = np.full(len(finite), -1)
    bins[finite] = (values - start) / width
    counts = np.bincount(bins[finite], minlength=1)
    centers = start + width * (np.arange(len(counts)) + 0.5)
    is_log = counts.any() and counts.max() > 25 * np.median(counts[counts > 0])
    bars = {"type": "bar", "x": centers.tolist(), "y": counts.tolist(), "width": width * 0.92}
    margin = width * max(0.7, (8 - len(counts)) / 2)
    # Limit the margin, so that nonnegative values get no negative ticks.
    left = max(centers[0] - margin, -0.7 * width) if low >= 0 else centers[0] - margin
    log_axis = _build_log_axis(style, f"{noun}s, log", np.array([0.75, counts.max()])) if is_log else None
    x_range = [left, left + np.ptp(centers) + 2 * margin]
    x_axis = base.build_axis(style, title, showgrid=False, zeroline=False, nticks=6, range=x_range)
    y_range = [0, 1.05 * float(counts.max(initial=1))]
    y_axis = log_axis or base.build_axis(style, f"{noun}s", nticks=5, range=y_range)
    layout = base.build_layout(style, x_axis, y_axis)
    if counts.max() < 5:
        layout["yaxis"]["dtick"] = 1 if counts.max() < 3 else 2
    meta = {"kind": "bins", "x": encode_array(bins, "i4"), "start": start, "width": width, "title": title}
    return {"data": [bars | {"marker": {"color": style.accent}}], "layout": layout, "meta": meta}


def _build_ticks(names: Sequence[str]) -> dict[str, Any]:
    """At most `_MAX_TICK_COUNT` evenly spaced names, so that they do not overlap."""
    indices = range(0, len(names), -(-len(names) // _MAX_TICK_COUNT))
    return {"tickvals": list(indices), "ticktext": [base.escape_text(names[index]) for index in indices]}


def plot_confusion_matrix(
    style: Style, rows: Ints, columns: Ints, row_names: Sequence[str], column_names: Sequence[str]
) -> Figure:
    """The node count for each pair of codes. A code of -1 excludes the node."""
    height, width = min(len(row_names), MAX_GROUP_COUNT), min(len(column_names), MAX_GROUP_COUNT)
    mask = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    counts = np.bincount(rows[mask] * width + columns[mask], minlength=height * width).reshape(height, width)
    labels = [base.truncate_text(name, 16) for name in row_names[:height]]
    cells = {
        "type": "heatmap",
        "z": np.sqrt(counts).round(3).tolist(),
        "text": [[str(count or "") for count in line] for line in counts.tolist()],
        "colorscale": base.build_colorscale([style.surface, style.accent]),
        "zmin": 0,
        "zmax": 1.9 * float(np.sqrt(counts.max(initial=1))),  # keeps the cell text legible in both themes
        "textfont": {"color": style.text},
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
    }
    options = {"showgrid": False, "zeroline": False, "tickfont": {"size": 11 * style.scale}}
    x_axis = base.build_axis(style, "cluster", **_build_ticks(column_names[:width]), tickangle=0, **options)
    y_axis = base.build_axis(style, **_build_ticks(labels), autorange="reversed", **options)
    layout = base.build_layout(style, x_axis, y_axis, left=14 + 6.3 * max(map(len, labels)))
    meta = {
        "kind": "cells",
        "x": encode_array(np.where(mask, columns, -1), "i4"),
        "y": encode_array(rows, "i4"),
        "rowNames": list(row_names[:height]),
        "columnNames": [f"cluster {name}" for name in column_names[:width]],
    }
    return {"data": [cells], "layout": layout, "meta": meta}


def build_selectable_traces(style: Style, values: Floats, current: int, hover: str, mode: str) -> list[Trace]:
    """Points numbered from 1, with a ring around the current one."""
    points = {
        "type": "scatter",
        "mode": mode,
        "x": list(range(1, len(values) + 1)),
        "y": values.tolist(),
        "line": {"color": style.accent, "width": 2 * style.scale},
        "marker": {"color": style.accent, "size": (7 if len(values) <= 32 else 4) * style.scale},
        "hovertemplate": hover + "<extra></extra>",
    }
    if current > len(values):
        return [points]
    ring = {"symbol": "circle-open", "size": 15 * style.scale, "color": style.text, "line": {"width": 1.8}}
    selected = {"x": [current], "y": [float(values[current - 1])], "marker": ring, "hoverinfo": "skip"}
    return [points, {"type": "scatter", "mode": "markers", "cliponaxis": False, **selected}]


def build_index_axis(style: Style, title: str, count: int) -> dict[str, object]:
    step = int(np.ceil(count / (12 / style.scale)))
    ticks = {"dtick": step, "tickangle": 0}
    return base.build_axis(style, title, range=[0.4, count + 0.6], showgrid=False, zeroline=False, **ticks)


def plot_eigenvalues(style: Style, values: Floats, gap: int | None, current: int) -> Figure:
    """The eigenvalues in order, with the eigengap shaded. A click sets `vector`."""
    y_axis = base.build_axis(style, "eigenvalue", range=pad_range(values, 0.1), nticks=6)
    layout = base.build_layout(style, build_index_axis(style, "index", len(values)), y_axis, hovermode="x")
    if gap:
        before, after = float(values[gap - 1]), float(values[gap])
        box = {"xref": "paper", "x0": 0, "x1": 1, "y0": before, "y1": after, "layer": "below"}
        layout["shapes"] = [{"type": "rect", "fillcolor": style.band, "line": {"width": 0}, **box}]
        is_right = gap <= len(values) / 2
        position = {"xref": "paper", "x": int(is_right), "xanchor": "right" if is_right else "left"}
        layout["annotations"] = [base.build_annotation(style, "eigengap", y=(before + after) / 2, **position)]
    points = build_selectable_traces(style, values, current, "eigenvalue %{x}: %{y:.6~g}", "markers")
    meta = {"kind": "choose", "name": "vector", "count": len(values)}
    return {"data": points, "layout": layout, "meta": meta}
