"""The cut profile: the lowest conductance found against the size of the smaller side."""

import numpy as np
import pandas as pd

from ...analysis.graph import Floats
from ..theme import Style
from .base import Figure, build_axis, build_layout, build_log_ticks
from .scene import pad_range

_BIN_COUNT = 60


def plot_cut_profile(style: Style, values: Floats, marked: tuple[int, float] | None) -> Figure:
    """The best cut per logarithmic bin of sizes. `marked` is the size and score of the cut on screen."""
    sizes = np.arange(1, len(values) + 1)
    bins = (_BIN_COUNT * np.log(sizes) / np.log(len(values) + 1)).astype(int)
    best = pd.Series(values).groupby(bins).idxmin().to_numpy()
    line = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": sizes[best].tolist(),
        "y": values[best].tolist(),
        "line": {"color": style.accent, "width": 1.5 * style.scale},
        "marker": {"size": 5 * style.scale},
    }
    ring = {"symbol": "circle-open", "size": 13 * style.scale, "color": style.text, "line": {"width": 2}}
    markers = [{"type": "scatter", "x": [marked[0]], "y": [marked[1]], "marker": ring}] if marked else []
    x, y = [
        build_axis(style, title, type="log", range=pad_range(np.log10(data), 0.06), **build_log_ticks(data))
        for title, data in (
            ("nodes on the smaller side", np.array([1.0, len(values)])),
            ("conductance φ", np.append(values[best], marked[1:] if marked else [])),
        )
    ]
    layout = build_layout(style, x, y, left=62)
    return {"data": [line, *markers], "layout": layout, "meta": {"kind": "profile"}}
