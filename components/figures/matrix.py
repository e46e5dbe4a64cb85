"""A graph's matrices as heat maps: cell by cell when small, summed into bins when large."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...analysis.graph import Floats, Graph, Ints
from ...analysis.spectra import matrix_of
from ..serialization import encode_array
from ..theme import Style
from .base import Figure, build_axis, build_colorscale, build_layout, escape_text, truncate_text

_MAX_BIN_COUNT = 128
_MIN_COMPACT_SIZE = 16
_MAX_LABEL_COUNT = 40


@dataclass(frozen=True)
class Image:
    cells: Floats
    order: Ints  # the nodes, left to right
    node_bins: Ints
    edge_rows: Ints | None  # for the incidence matrix: the row of each of the graph's edges
    binned: bool


def _bin_ranks(ranks: Ints) -> Ints:
    return ranks.astype(np.int64) * min(len(ranks), _MAX_BIN_COUNT) // max(len(ranks), 1)


def build_matrix_image(graph: Graph, kind: str, order: Ints) -> Image:
    ranks = np.argsort(order)
    matrix = sparse.csr_array(graph.adjacency if kind == "adjacency" else matrix_of(graph, kind))
    rows = columns = _bin_ranks(ranks)
    edge_rows = None
    if kind == "incidence":
        pairs = _compute_pair_keys(ranks, *matrix.indices.reshape(-1, 2).T)
        rows = _bin_ranks(np.argsort(np.argsort(pairs)))
        keys = _compute_pair_keys(ranks, *graph.edges[:2])
        edge_rows = np.sort(rows)[np.searchsorted(np.sort(pairs), keys)]
    entries, binned = matrix.tocoo(), max(matrix.shape) > _MAX_BIN_COUNT
    # An edge's two entries would cancel if its endpoints are in one bin.
    values = np.abs(entries.data) if binned and kind == "incidence" else entries.data
    shape = (max(1, min(matrix.shape[0], _MAX_BIN_COUNT)), min(matrix.shape[1], _MAX_BIN_COUNT))
    cells = sparse.coo_array((values, (rows[entries.row], columns[entries.col])), shape=shape).toarray()
    return Image(cells, order, columns, edge_rows, binned)


def _compute_pair_keys(ranks: Ints, first: Ints, second: Ints) -> Ints:
    return np.minimum(ranks[first], ranks[second]) * len(ranks) + np.maximum(ranks[first], ranks[second])


def plot_heat_map(style: Style, graph: Graph, image: Image) -> Figure:
    cells = image.cells
    magnitudes = np.abs(cells)
    # A few large entries, such as the degrees, would leave the others no contrast on a linear scale.
    median = float(np.median(magnitudes[magnitudes > 0])) if magnitudes.any() else 1
    shades = np.sign(cells) * np.log1p(3 * magnitudes / median)
    limit = float(np.abs(shades).max()) or 1
    colors = [*style.diverging[:2], style.surface, *style.diverging[3:]]
    trace = {
        "type": "heatmap",
        "z": encode_array(shades) | {"shape": "{},{}".format(*cells.shape)},
        "zmin": -limit * 1.15,
        "zmax": limit * 1.15,
        "colorscale": build_colorscale(colors),
        "showscale": False,
    }
    if max(cells.shape) <= 2 * _MAX_LABEL_COUNT:
        minus = "−" if max(cells.shape) < _MIN_COMPACT_SIZE else "-"  # a hyphen is half as wide
        trace["text"] = [[_format_cell(cell).replace("-", minus) for cell in row] for row in cells.tolist()]
    nodes = image.order[: _MAX_LABEL_COUNT + 1]
    names = [escape_text(truncate_text(graph.labels[node], 9)) for node in nodes]
    font = {"size": (12 if len(names) < _MIN_COMPACT_SIZE else 8) * style.scale}
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "tickfont": font}
    labels = ticks if len(names) <= _MAX_LABEL_COUNT else {"showticklabels": False}
    border = {"showline": True, "mirror": True, "linecolor": style.edge}
    options = {"showgrid": False, "zeroline": False, "constrain": "domain", **border}
    rows = {"scaleanchor": "x", **labels} if image.edge_rows is None else {"showticklabels": False}
    margin = style.scale * (14 + 7 * max(map(len, names))) if len(names) <= _MAX_LABEL_COUNT else 4
    angle = 0 if margin < 36 * style.scale and len(names) <= 20 else -90
    x_axis = build_axis(style, side="top", tickangle=angle, **options, **labels)
    y_title = "" if image.edge_rows is None else "one row per edge"
    y_axis = build_axis(style, y_title, autorange="reversed", **options, **rows)
    layout = build_layout(style, x_axis, y_axis, margin={"l": max(margin, 24), "r": 4, "t": margin, "b": 4})
    low = float(min(cells.min(), 0))
    meta = {
        "kind": "matrix",
        "x": encode_array(image.node_bins, "i4"),
        "edgeRows": None if image.edge_rows is None else encode_array(image.edge_rows, "i4"),
        "values": encode_array(cells),
        "shape": cells.shape,
        "binned": image.binned,
        "key": {"low": low, "high": float(cells.max()), "colors": colors if low < 0 else colors[2:]},
    }
    return {"data": [trace], "layout": layout, "meta": meta}


def _format_cell(value: float) -> str:
    text = f"{value:.0f}" if value.is_integer() and abs(value) < 1000 else f"{value:.2g}"
    return "" if value == 0 else text.replace("0.", ".", abs(value) < 1)
