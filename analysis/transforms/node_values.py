"""Per-node values from a result, a Series, a mapping or an array."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..errors import EigencutError
from ..graph import Ints
from ..node_ids import format_ids, to_node_index
from ..result import Result

Column = ArrayLike | Mapping[Any, Any] | Result


def get_node_values(result: Result) -> pd.Series | pd.DataFrame:
    """A result's per-node labels, confidence or values."""
    for name in ("labels", "confidence", "values"):
        values = getattr(result, name, None)
        if isinstance(values, pd.Series | pd.DataFrame) and values.index.equals(result.graph.nodes):
            return values
    raise EigencutError(f"This {type(result).__name__} has no value for each node.")


def align_to_nodes(nodes: pd.Index, values: Column) -> Any:
    """Match a Series or a mapping to the nodes by id, with NaN for a node that it lacks.

    Anything else is already in order, and so is a Series whose index only counts its rows.
    A result stands for its labels or its values.
    """
    if isinstance(values, Result):
        values = get_node_values(values)
    column: Any = (
        pd.Series(list(values.values()), to_node_index(values)) if isinstance(values, Mapping) else values
    )
    if not isinstance(column, pd.Series) or column.index.equals(nodes):
        return column
    ids, names = format_ids(column.index), format_ids(nodes)
    known = ids.isin(names)
    if not isinstance(values, Mapping) and column.index.equals(pd.RangeIndex(len(nodes))) and not known.all():
        return column
    if not known.any() or ids.has_duplicates:
        raise EigencutError("These labels cannot be matched to the nodes. Index them by node id, each once.")
    return column.set_axis(ids).reindex(names).set_axis(nodes)


def encode_groups(values: Any) -> Ints:
    """A number from 0 for each group, and -1 for a value that is missing or -1.

    Integers up to `len(values)` are their own codes. Other groups are numbered in sorted order.
    """
    array = np.asarray(values)
    if array.ndim != 1:
        raise EigencutError(
            f"labels has {array.ndim} dimensions; expected a list, array, Series or dict with one per node."
        )
    if array.dtype.kind not in "iuf":
        return pd.Categorical(values).codes.astype(np.int64)
    array = np.where(np.isfinite(array), array, np.int8(-1))
    if ((array == array.round()) & (array >= -1) & (array <= len(array))).all():
        return array.astype(np.int64)
    return pd.factorize(np.where(array == -1, np.nan, array), sort=True)[0]
