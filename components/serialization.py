"""Encodings of arrays, graphs and node sets for the browser and the link."""

import base64
from collections.abc import Sized
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..analysis.graph import Bools, Floats, Graph, Ints

_MAX_UNSAMPLED_EDGE_COUNT = 1_500_000
_EDGE_SAMPLE_SIZE = 500_000
_HUGE_NODE_COUNT = 500_000
_MAX_HUGE_COLUMN_COUNT = 2


def is_huge(graph: Sized) -> bool:
    """Whether there are too many nodes to send a value for each in full precision."""
    return len(graph) > _HUGE_NODE_COUNT


def get_edge_stride(graph: Graph) -> int:
    """The browser receives, and figures draw, only `edges[::stride]`."""
    return 1 if graph.edge_count <= _MAX_UNSAMPLED_EDGE_COUNT else -(-graph.edge_count // _EDGE_SAMPLE_SIZE)


def encode_array(values: ArrayLike, dtype: str = "f4") -> dict[str, Any]:
    """An array in Plotly's binary form, which is much faster than a JSON list. "i4" narrows if it can."""
    array = np.asarray(values)
    if dtype == "i4" and array.size:
        magnitude = max(int(array.max()), -int(array.min()))
        dtype = "i1" if magnitude < 2**7 else "i2" if magnitude < 2**15 else dtype
    content = np.ascontiguousarray(array, dtype=f"<{dtype}").tobytes()
    return {"dtype": dtype, "bdata": base64.b64encode(content).decode()}


def quantize_array(values: Floats, dtype: str) -> dict[str, Any]:
    """`values` quantized uniformly to the unsigned `dtype`, whose maximum encodes NaN."""
    finite, nan_code = np.isfinite(values), np.iinfo(dtype).max
    low, high = (float(values[finite].min()), float(values[finite].max())) if finite.any() else (0, 0)
    step = (high - low) / (nan_code - 1) or 1
    steps = np.where(finite, np.rint((values - low) / step), nan_code)
    return encode_array(steps, dtype) | {"low": low, "step": step}


def encode_index_set(indices: Ints) -> dict[str, Any]:
    """Ascending indices, as a bit set where that is shorter."""
    if len(indices) <= max(1000, indices.max(initial=0) / 32):
        return encode_array(indices, "i4")
    bits = np.zeros(indices.max() + 1, dtype=bool)
    bits[indices] = True
    return encode_array(np.packbits(bits), "u1") | {"members": len(indices)}


def encode_coordinates(x: Floats, y: Floats) -> dict[str, Any]:
    return {"x": _encode_axis(x), "y": _encode_axis(y)}


def _encode_axis(values: Floats) -> dict[str, Any]:
    return quantize_array(values, "u2") if is_huge(values) else encode_array(values)


def encode_column(column: pd.Series, from_file: bool = False) -> dict[str, Any]:
    """Numbers as an array, other values as codes into `texts`. `from_file` turns off display rounding."""
    if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column):
        values = column.to_numpy(float, na_value=np.nan)
        is_integer = bool(((values == np.rint(values)) & (np.abs(values) < 2**31)).all())
        dtype = "i4" if is_integer else "f4" if is_huge(values) else "f8"
        return {"name": str(column.name), "values": encode_array(values, dtype), "fromFile": from_file}
    codes, texts = pd.factorize(column)
    return {"name": str(column.name), "values": encode_array(codes, "i4"), "texts": [*map(str, texts)]}


def _encode_edges(graph: Graph, indices: Any) -> dict[str, Any]:
    edges = graph.edges.take(indices)
    return {
        "tails": encode_array(edges.source, "i4"),
        "heads": encode_array(edges.target, "i4"),
        "weight": encode_array(edges.weight, "f8") if graph.weighted else None,
        "twoWay": encode_array(edges.two_way, "u1") if graph.directed else None,
    }


def _encode_ids(ids: list[str]) -> list[str] | dict[str, Any]:
    """The ids of a huge graph take half the bytes as an array, if all are canonical integers."""
    if not is_huge(ids) or not (text := "".join(ids)).isascii() or not text.isdecimal():
        return ids
    is_canonical = all(0 < len(name) < 10 and (name[0] != "0" or name == "0") for name in ids)
    return encode_array(np.array(ids, dtype=np.int32), "i4") if is_canonical else ids


def _encode_columns(graph: Graph) -> list[dict[str, Any]]:
    """The listed node columns or, for a huge graph, the first few categorical ones."""
    names = [str(name) for name in graph.listed_attributes if name != "label"]
    if is_huge(graph):
        names = [name for name in names if name in graph.categories][:_MAX_HUGE_COLUMN_COUNT]
    return [encode_column(graph.attributes[name], from_file=True) for name in names]


def encode_graph(graph: Graph) -> dict[str, Any]:
    stride = get_edge_stride(graph)
    return {
        "ids": _encode_ids(graph.ids.tolist()),
        "labels": graph.labels if "label" in graph.attributes else None,
        "prefersIds": graph.prefers_ids,
        "edges": _encode_edges(graph, slice(None, None, stride)),
        "edgeStride": stride,
        "partial": stride > 1 or is_huge(graph),
        "columns": _encode_columns(graph),
    }


def encode_selected_node(graph: Graph, selection: str) -> dict[str, Any] | None:
    """What `encode_graph` omits about a single selected node: its unsampled edges and its table row."""
    stride = get_edge_stride(graph)
    if (stride == 1 and not is_huge(graph)) or (mask := unpack_nodes(selection, len(graph))).sum() != 1:
        return None
    node = int(mask.argmax())
    edges = np.flatnonzero((graph.edges.source == node) | (graph.edges.target == node))
    columns = (column for name, column in graph.listed_attributes.items() if name != "label")
    row = [encode_column(column.iloc[[node]], from_file=True) for column in columns]
    unsampled = edges[edges % stride > 0][:_EDGE_SAMPLE_SIZE]
    return {"node": node, "edges": _encode_edges(graph, unsampled), "row": row}


def pack_nodes(mask: Bools) -> str:
    return "~" + base64.urlsafe_b64encode(np.packbits(mask).data).decode().rstrip("=")


def unpack_nodes(text: str, node_count: int) -> Bools:
    """A mask from a link's node indices: "0.31", or "~" and a base64url bit set. Invalid input is ignored."""
    mask = np.zeros(node_count, dtype=bool)
    if text.startswith("~"):
        try:
            packed = base64.urlsafe_b64decode(text[1:] + "==")
        except ValueError:
            return mask
        bits = np.unpackbits(np.frombuffer(packed, dtype=np.uint8))[:node_count]
        mask[: len(bits)] = bits
    else:
        indices = [int(word) for word in text.split(".") if word.isdecimal() and len(word) < 10]
        mask[[index for index in indices if index < node_count]] = True
    return mask
