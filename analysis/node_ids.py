"""Conversion of nodes to a pandas index, and to string ids."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

_DTYPES: dict[str, Any] = {"string": "str", "empty": "str", "boolean": bool}


def to_node_index(nodes: Iterable[object]) -> pd.Index:
    """An index without coercion: a tuple stays one node, and 1 beside 2.5 stays an integer."""
    if isinstance(nodes, pd.Index | pd.Series | np.ndarray) and nodes.ndim == 1 and nodes.dtype != object:
        return pd.Index(nodes)
    objects = np.fromiter(nodes, dtype=object)
    kind = pd.api.types.infer_dtype(objects, skipna=False)
    if kind == "integer":
        return pd.Index(objects.tolist())
    return pd.Index(objects, dtype=_DTYPES.get(kind, object))


def format_ids(nodes: pd.Index) -> pd.Index:
    if nodes.dtype == "str":
        return nodes
    if nodes.dtype.kind in "iu":
        return pd.Index(pd.array(pa.array(nodes.to_numpy()).cast(pa.large_string()), dtype="str"))
    return pd.Index(list(map(format_id, nodes)), dtype="str")


def format_id(node: object) -> str:
    return str(to_python_scalars(node))


def to_python_scalars(node: object) -> object:
    """JSON rejects NumPy scalars, and a tuple prints them as np.int64(1)."""
    if type(node) is tuple:
        return tuple(map(to_python_scalars, node))
    return node.item() if isinstance(node, np.integer | np.float64 | np.str_) else node
