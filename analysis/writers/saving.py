"""Saving a graph, with any results, in the format that a file's name calls for."""

import gzip
import os
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..coercion import accept_any_source
from ..edges import concat_columns
from ..errors import EigencutError
from ..graph import Graph
from ..loading.exports import WEIGHT_COLUMNS
from ..result import Result
from ..text.wording import format_list
from ..transforms.node_values import Column, align_to_nodes, get_node_values
from .graphs import build_node_table, to_gexf, to_graphml, to_node_link
from .tables import to_csv, to_workbook

Columns = pd.DataFrame | Mapping[str, Column] | Result


@accept_any_source
def save(graph: Graph, path: str | os.PathLike[str], columns: Columns | None = None) -> None:
    """Write a graph as .graphml, .gexf, .json, .xlsx or .csv, compressed if the name ends in .gz.

    `columns` adds node columns: a table, a result, or several by name, as in `{"cluster": ec.cluster(g)}`.
    `load` reads the file back with its direction, weights and columns. A CSV file holds the edges alone.
    """
    file = Path(path).expanduser()
    suffix, is_gzipped = detect_format(file)
    data = _WRITERS[suffix](graph.with_text_ids(), _align_columns(graph, {} if columns is None else columns))
    try:
        file.write_bytes(gzip.compress(data, compresslevel=6, mtime=0) if is_gzipped else data)
    except OSError as error:
        raise EigencutError(f"“{path}” cannot be written ({error.strerror}).") from None


def detect_format(file: Path) -> tuple[str, bool]:
    """The format's suffix, and whether the name ends in .gz."""
    is_gzipped = file.suffix.lower() == ".gz"
    suffix = Path(file.stem if is_gzipped else file.name).suffix.lower()
    if suffix not in _WRITERS:
        raise EigencutError(
            f"The name “{file.name}” gives no format. End it in one of {format_list([*_WRITERS])}."
        )
    return suffix, is_gzipped


def _align_columns(graph: Graph, columns: Columns) -> pd.DataFrame:
    table = pd.DataFrame(index=graph.ids)
    named: Any = get_node_values(columns) if isinstance(columns, Result) else columns
    if not isinstance(named, Mapping | pd.DataFrame | pd.Series):
        raise EigencutError(
            f'columns cannot be a {type(named).__name__}. Give each a name, as in {{"cluster": labels}}.'
        )
    for name, values in (named.to_frame() if isinstance(named, pd.Series) else named).items():
        column = align_to_nodes(graph.nodes, values)
        if np.shape(column) != (len(graph),):
            raise EigencutError(
                f"The column “{name}” has shape {np.shape(column)}; "
                f"expected a value for each of the {len(graph):,} nodes."
            )
        table[str(name)] = pd.Series(column).array
    return table


def build_edge_sheet(graph: Graph, scores: pd.DataFrame | None = None) -> pd.DataFrame:
    """The rows of `edge_table`, indexed by source, in the layout that loading/exports.py recognizes.

    `scores` has further columns with a row for each of `graph.edges`.
    """
    edges, others = graph.round_trip_rows
    if scores is not None and scores.size:
        others = others.rename(columns={name: f"{name}_original" for name in scores})
        others = pd.concat([others, scores.iloc[graph.edge_of_row].reset_index(drop=True)], axis=1)
    table = pd.DataFrame({"source": graph.ids[edges.source], "target": graph.ids[edges.target]})
    table["Type"] = pd.Categorical.from_codes(
        edges.two_way.astype(np.int8), pd.Index(["Directed", "Undirected"])
    )
    if graph.has_weights or graph.weights != "strength" or others.size:
        is_capacity = graph.weights == "strength" and np.isinf(edges.weight).any()
        table["capacity" if is_capacity else WEIGHT_COLUMNS[graph.weights]] = (
            edges.weight if graph.has_weights else np.nan
        )
    return concat_columns(table, others).set_index("source")


def _to_csv(graph: Graph, columns: pd.DataFrame) -> bytes:
    has_isolated = len(np.unique(graph.edges[:2])) < len(graph)
    if columns.size:
        raise EigencutError("A CSV file of edges has no place for node columns. Save as .graphml or .xlsx.")
    if has_isolated or graph.attributes.size:
        warnings.warn("A CSV file of edges leaves out node columns and isolated nodes.", stacklevel=4)
    return to_csv(build_edge_sheet(graph))


def _to_excel(graph: Graph, columns: pd.DataFrame) -> bytes:
    nodes = build_node_table(graph, columns).rename_axis("id")
    return to_workbook({"Edges": build_edge_sheet(graph), "Nodes": nodes})


_WRITERS: dict[str, Callable[[Graph, pd.DataFrame], bytes]] = {
    ".graphml": to_graphml,
    ".gexf": to_gexf,
    ".json": to_node_link,
    ".xlsx": _to_excel,
    ".csv": _to_csv,
}
