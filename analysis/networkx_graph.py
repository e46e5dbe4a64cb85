"""Conversion to a networkx graph."""

from typing import Any

import networkx as nx
import pandas as pd

from .edges import Edges


def build_networkx_graph(
    nodes: pd.Index,
    attributes: pd.DataFrame,
    edges: Edges,
    columns: pd.DataFrame,
    directed: bool,
    multigraph: bool,
    metadata: dict[str, str],
) -> nx.Graph:
    """`edges` and `columns` are those of `build_edge_list`."""
    classes = (nx.MultiGraph, nx.MultiDiGraph) if multigraph else (nx.Graph, nx.DiGraph)
    result = classes[directed](**metadata)
    result.add_nodes_from(zip(nodes.tolist(), _to_row_dicts(attributes), strict=True))
    sources, targets = nodes[edges.source].tolist(), nodes[edges.target].tolist()
    rows = zip(sources, targets, _to_row_dicts(columns), strict=True)
    if multigraph or not (directed and (edges.weight != 1).any() and edges.two_way.any()):
        result.add_edges_from(rows)
        return result
    for source, target, values in rows:  # merge an arc with a parallel undirected edge
        if result.has_edge(source, target):
            weights = values["weight"], result[source][target]["weight"]
            values |= {"weight": min(weights) if metadata["weights"] == "distance" else sum(weights)}
        result.add_edge(source, target)
        result[source][target].update(values)
    return result


def _to_row_dicts(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """Each row's values, without the missing ones."""
    rows: list[dict[Any, Any]] = [{} for _ in range(len(table))]
    for name, column in table.reset_index(drop=True).items():
        for row, value in zip(column.dropna().index, column.dropna().tolist(), strict=True):
            rows[row][name] = value
    return rows
