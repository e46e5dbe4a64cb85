"""A node column as the tests read it: groups or numbers, on the nodes that have a value."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..declarations import Parameter
from ..errors import EigencutError
from ..graph import Floats, Graph
from ..memo import memoize_on_graph
from ..text.wording import format_count, format_list

COLUMN = Parameter("column", "Node column", "column", help="By default, the first that can be tested.")


class NodeColumn(NamedTuple):
    """`values` has a number or a group's code for each node, and NaN where it is missing."""

    name: str
    values: Floats
    groups: list[str] | None  # None for numbers and dates

    @property
    def notes(self) -> tuple[str, ...]:
        count = int(np.isnan(self.values).sum())
        return (f"Left out {format_count(count, 'node')} without a value of “{self.name}”.",) * bool(count)


@memoize_on_graph
def list_testable_columns(graph: Graph, /) -> list[str]:
    """Those that vary, with the categories first. Text that seldom repeats is a name and no group."""
    names, categories = [], set(graph.categories)
    for name, cells in graph.listed_attributes.items():
        is_grouping = name in categories or cells.dtype.kind in "iufMb"
        if (count := cells.nunique()) > 1 and (is_grouping or count <= cells.count() / 2):
            names.append(str(name))
    return sorted(names, key=lambda name: name not in categories)


def read_column(graph: Graph, name: str | None) -> NodeColumn:
    name = next(iter(list_testable_columns(graph)), None) if name is None else name
    if name is None or name not in graph.attributes:
        cause = "No node column can be tested" if name is None else f"There is no node column “{name}”"
        names = format_list([*graph.attributes], 8)
        raise EigencutError(f"{cause}. {f'The graph has {names}.' if names else 'Add a node table.'}")
    cells, groups = graph.attributes[name], None
    if cells.dtype.kind == "M":
        cells = (cells.dt.tz_localize(None) - pd.Timestamp(0)) / pd.Timedelta(days=1)
    if cells.dtype.kind in "iuf":
        values = cells.to_numpy(float, na_value=np.nan)
        values = np.where(np.isfinite(values), values, np.nan)
    else:
        codes, uniques = pd.factorize(cells, sort=True)
        values, groups = np.where(codes < 0, np.nan, codes), [*map(str, uniques)]
    if pd.Series(values).nunique() < 2:
        raise EigencutError(f"The node column “{name}” has fewer than 2 values. Choose one that varies.")
    return NodeColumn(name, values, groups)
