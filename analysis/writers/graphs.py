"""A graph with its results, as GraphML, GEXF or node-link JSON.

All keep the weights in the file's own unit and state their meaning.
"""

import json
import re

import pandas as pd
import pyarrow as pa

from ..edges import build_edge_list, concat_columns
from ..graph import Graph
from .markup import DECLARATION, concat_rows, escape_text, format_json, format_values, get_xml_type, to_bytes


def to_graphml(graph: Graph, columns: pd.DataFrame) -> bytes:
    """`columns` holds computed node columns by node id, with positions as x and y."""
    ids = format_values(graph.ids.to_series())
    nodes = build_node_table(graph, columns.rename(columns=_to_nmtoken))
    source, target, edges = _build_edge_table(graph, ids)
    keys = ['<key id="weights" for="graph" attr.name="weights" attr.type="string"/>\n']
    data: dict[str, list[pa.Array]] = {"node": [], "edge": []}
    for domain, table in (("node", nodes), ("edge", edges)):
        for name, column in table.items():
            key = f"d{len(keys)}"
            declaration = f'attr.name="{escape_text(str(name))}" attr.type="{get_xml_type(column)}"'
            keys.append(f'<key id="{key}" for="{domain}" {declaration}/>\n')
            data[domain].append(concat_rows(f'<data key="{key}">', format_values(column), "</data>"))
    return to_bytes(
        DECLARATION,
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n',
        *keys,
        f'<graph edgedefault="{_format_direction(graph)}">\n<data key="weights">{graph.weights}</data>\n',
        concat_rows('<node id="', ids, '">', *data["node"], "</node>\n"),
        concat_rows('<edge source="', source, '" target="', target, '">', *data["edge"], "</edge>\n"),
        "</graph>\n</graphml>\n",
    )


def to_gexf(graph: Graph, columns: pd.DataFrame) -> bytes:
    """`columns` holds computed node columns by node id, with positions as x and y."""
    ids, nodes = format_values(graph.ids.to_series()), build_node_table(graph, columns)
    source, target, edges = _build_edge_table(graph, ids)
    label, weight, position = "" if "label" in nodes else concat_rows(' label="', ids, '"'), "", ""
    if "label" in nodes and "label" not in graph.categories:
        label = concat_rows(' label="', format_values(nodes.pop("label")), '"')
    if all(axis in nodes and get_xml_type(nodes[axis]) in ("double", "long") for axis in "xy"):
        x, y = (format_values(nodes.pop(axis)) for axis in "xy")
        position = concat_rows('<viz:position x="', x, '" y="', y, '" z="0"/>')
    if "weight" in edges:
        weight = concat_rows(' weight="', format_values(edges.pop("weight")), '"')
    node_titles, node_values = _format_attributes(nodes, "node")
    edge_titles, edge_values = _format_attributes(edges, "edge")
    edge_ids = format_values(pd.Series(range(len(source))))
    endpoints = ('" source="', source, '" target="', target, '"')
    return to_bytes(
        DECLARATION,
        '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2" '
        'xmlns:viz="http://www.gexf.net/1.2draft/viz">\n',
        f"<meta><creator>Eigencut</creator><keywords>weights={graph.weights}</keywords></meta>\n",
        f'<graph defaultedgetype="{_format_direction(graph)}" mode="static">\n',
        f"{node_titles}{edge_titles}<nodes>\n",
        concat_rows('<node id="', ids, '"', label, ">", node_values, position, "</node>\n"),
        "</nodes>\n<edges>\n",
        concat_rows('<edge id="', edge_ids, *endpoints, weight, ">", edge_values, "</edge>\n"),
        "</edges>\n</graph>\n</gexf>\n",
    )


def to_node_link(graph: Graph, columns: pd.DataFrame) -> bytes:
    """As `networkx.node_link_data` has it, but without a multigraph's keys, which would load as a column."""
    ids = format_json(graph.ids.to_series())
    nodes = concat_columns(pd.DataFrame({"id": graph.ids}, graph.ids), build_node_table(graph, columns))
    source, target, edges = _build_edge_table(graph, ids)
    edges = edges.rename(columns={name: f"{name}_original" for name in ("source", "target", "key")})
    metadata = {"name": graph.name, "weights": graph.weights}
    header = {"directed": graph.directed, "multigraph": len(source) > graph.edge_count, "graph": metadata}
    return b'%s,"nodes":[%s\n],"edges":[%s\n]}\n' % (
        json.dumps(header)[:-1].encode(),
        _format_objects(nodes.drop(columns="id"), '"id":', ids),
        _format_objects(edges, '"source":', source, ',"target":', target),
    )


def _format_objects(table: pd.DataFrame, *prefix: str | pa.Array) -> bytes:
    """A JSON object for each row, without its missing values."""
    members = (concat_rows(f",{json.dumps(str(name))}:", format_json(cells)) for name, cells in table.items())
    return to_bytes(concat_rows(",\n{", *prefix, *members, "}"))[1:]


def _to_nmtoken(name: object) -> str:
    """GraphML's schema allows no spaces or brackets in a column's name."""
    return "_".join(re.findall(r"[\w.:-]+", str(name)))


def _format_direction(graph: Graph) -> str:
    return "directed" if graph.directed else "undirected"


def build_node_table(graph: Graph, columns: pd.DataFrame) -> pd.DataFrame:
    """The graph's node columns and `columns`. On a collision the graph's gets the suffix `_original`.

    y points up in every format that is written, so a y in screen coordinates is negated.
    """
    table, computed = graph.attributes.copy(), columns.reindex(graph.nodes).rename(columns=str)
    if graph.report.y_down and "y" in table and "y" not in computed:
        computed["y"] = 0 - pd.to_numeric(table["y"].astype(object), errors="coerce")  # avoids -0.0
    for name, column in computed.items():
        if name in table and not table[name].equals(column):
            table[f"{name}_original"] = table[name]
        table[name] = column
    return table


def _build_edge_table(graph: Graph, ids: pa.Array) -> tuple[pa.Array, pa.Array, pd.DataFrame]:
    edges, columns = build_edge_list(*graph.round_trip_rows, graph.directed, graph.has_weights)
    return ids.take(edges.source), ids.take(edges.target), columns


def _format_attributes(table: pd.DataFrame, domain: str) -> tuple[str, str | pa.Array]:
    """The declarations of a table's columns, and each row's values."""
    if not len(table.columns):
        return "", ""
    titles, values = [], []
    for key, (name, column) in enumerate(table.items()):
        title = escape_text(str(name))
        titles.append(f'<attribute id="{key}" title="{title}" type="{get_xml_type(column)}"/>\n')
        values.append(concat_rows(f'<attvalue for="{key}" value="', format_values(column), '"/>'))
    declarations = f'<attributes class="{domain}" mode="static">\n{"".join(titles)}</attributes>\n'
    return declarations, concat_rows("<attvalues>", *values, "</attvalues>")
