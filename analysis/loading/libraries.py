"""Graph objects as records: Eigencut's own, networkx's and igraph's."""

from itertools import chain, compress
from operator import methodcaller
from typing import Any

import numpy as np
import pandas as pd

from ..edges import concat_columns
from ..errors import EigencutError
from ..graph import Graph, Ints
from ..node_ids import format_ids, to_node_index
from .limits import Limits
from .records import Records, quote_text, to_texts


def from_graph(graph: Graph) -> Records:
    written, columns = graph.round_trip_rows
    if graph.has_weights:
        columns = concat_columns(pd.DataFrame({"weight": written.weight}), columns)
    return Records(
        graph.report.format,
        pd.Series(written.source),
        pd.Series(written.target),
        columns,
        pd.Series(graph.ids),
        graph.attributes,
        graph.directed,
        written.two_way,
        unordered=not graph.directed,
        declares_nodes=True,
        y_down=graph.report.y_down,
        keeps_unmatched=not graph.declares_nodes,
        original_ids=graph.nodes,
        points=graph.points,
        image_shape=graph.image_shape,
        is_neighbor_graph=graph.is_neighbor_graph,
        origin=graph.origin,
        node_strings=list(graph.attributes.select_dtypes(exclude="number").columns),
        edge_strings=list(columns.columns),
    ).set_weight_meaning(graph.weights)


def from_networkx(graph: Any, limits: Limits) -> Records:
    limits.check_nodes(len(graph))
    source, target, values = _extract_edges(graph)
    limits.check_edges(len(values))
    node_columns = _to_frame([columns for _, columns in graph.nodes(data=True)])
    library = "networkx" + " multigraph" * graph.is_multigraph()
    nodes, edge_columns = to_node_index(graph), _to_frame(values)
    records = _build_records(library, nodes, node_columns, source, target, edge_columns, graph.is_directed())
    records.edge_defaults["capacity"] = "inf"  # networkx's own convention
    return records.set_weight_meaning(str(graph.graph.get("weights")))


def from_igraph(graph: Any, limits: Limits) -> Records:
    limits.check_nodes(graph.vcount())
    limits.check_edges(graph.ecount())
    node_columns, edge_columns = (
        pd.DataFrame({name: part[name] for name in part.attributes()}) for part in (graph.vs, graph.es)
    )
    nodes: pd.Index = pd.RangeIndex(graph.vcount())
    if "name" in node_columns and node_columns["name"].is_unique and not node_columns["name"].hasnans:
        nodes, node_columns = to_node_index(graph.vs["name"]), node_columns.drop(columns="name")
    source, target = np.array(graph.get_edgelist(), np.int32).reshape(-1, 2).T
    return _build_records("igraph", nodes, node_columns, source, target, edge_columns, graph.is_directed())


def _build_records(
    library: str,
    nodes: pd.Index,
    node_columns: pd.DataFrame,
    source: np.ndarray,
    target: np.ndarray,
    edge_columns: pd.DataFrame,
    directed: bool,
) -> Records:
    ids = format_ids(nodes)
    if nodes.dtype == object and ids.has_duplicates:
        raise EigencutError(
            f"Two nodes are both written {quote_text(ids[ids.duplicated()][0])}, so that no page or file "
            "could tell them apart. Rename one."
        )
    return Records(
        library,
        pd.Series(source),
        pd.Series(target),
        _convert_columns(edge_columns),
        pd.Series(ids),
        _convert_columns(_split_positions(node_columns)),
        directed,
        unordered=not directed,
        declares_nodes=True,
        original_ids=nodes,
        unit="edge",
        node_strings=_list_string_columns(node_columns),
        edge_strings=_list_string_columns(edge_columns),
    )


def _extract_edges(graph: Any) -> tuple[Ints, Ints, list[Any]]:
    """The endpoints and attributes of `graph.edges`, several times faster than that view."""
    position = {node: index for index, node in enumerate(graph)}
    nodes, lists = zip(*graph.adjacency(), strict=True) if len(graph) else ((), ())
    source = np.repeat(np.fromiter(map(position.get, nodes), np.int32), np.fromiter(map(len, lists), np.intp))
    target = np.fromiter(map(position.get, chain.from_iterable(lists)), np.int32)
    once = graph.is_directed() | (source <= target)
    values = list(compress(chain.from_iterable(map(methodcaller("values"), lists)), once.tolist()))
    if not graph.is_multigraph():
        return source[once], target[once], values
    counts = np.fromiter(map(len, values), np.intp)
    values = [data for keyed in values for data in keyed.values()]
    return source[once].repeat(counts), target[once].repeat(counts), values


def _to_frame(rows: list[Any]) -> pd.DataFrame:
    return pd.DataFrame(rows, dtype=object) if any(rows) else pd.DataFrame()


def _split_positions(columns: pd.DataFrame) -> pd.DataFrame:
    """networkx's generators and layouts put a pair of coordinates in `pos`."""
    if "pos" not in columns or {"x", "y"} & set(columns):
        return columns
    pairs = columns["pos"].tolist()
    if not all(isinstance(pair, tuple | list | np.ndarray) and len(pair) == 2 for pair in pairs):
        return columns
    return columns.drop(columns="pos").join(pd.DataFrame(map(list, pairs), columns=["x", "y"]))


def _list_string_columns(table: pd.DataFrame) -> list[str]:
    return [str(name) for name, cells in table.items() if pd.api.types.infer_dtype(cells) == "string"]


def _convert_columns(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({str(name): _convert_column(cells) for name, cells in table.items()})


def _convert_column(cells: pd.Series) -> pd.Series:
    """Numbers if all values are numeric. Otherwise strings."""
    if cells.dtype != object:
        return cells
    kind = pd.api.types.infer_dtype(cells.dropna())
    if kind in ("floating", "mixed-integer-float") or (
        kind == "integer" and cells.dropna().abs().max() < 2**53
    ):
        return pd.to_numeric(cells)
    return to_texts(cells)
