"""JSON with lists of nodes and edges, as d3, networkx, Cytoscape, Neo4j, VOSviewer and others write it."""

import json
import re
import unicodedata
from functools import lru_cache
from itertools import chain, compress, zip_longest
from operator import itemgetter, not_
from typing import Any

import numpy as np

from ...errors import EigencutError
from ..records import Collector, Document, Records, as_text, make_parse_error
from ..tables.cells import to_rows
from ..tables.column_names import find_endpoints
from ..tables.shapes import read_table

_SURROGATE_OR_ACCENT = re.compile(r"\\u(d[89a-f]|03[0-6])", re.IGNORECASE)
_NOT_DELIMITERS = bytes(set(range(256)) - set(b'[]{}"'))
_NESTED = ("data", "attributes", "metadata", "position", "properties")
_ID_KEYS = ("id", "key", "_id", "name", "label")
_WRAPPERS = ("graph", "network", "data")
_NODE_LISTS, _EDGE_LISTS = ("nodes", "vertices", "items"), ("edges", "links", "relationships", "rels")
_find_endpoints = lru_cache(16)(find_endpoints)  # edges mostly have the same keys
_CONTAINERS = {dict, list}
Item = dict[str, Any]


def read_json(document: Document) -> Records:
    content = _parse_json(document)
    if isinstance(content, list) and all(map(_is_row, content)):  # edges, or a matrix
        cells = ([as_text(cell) or "" for cell in row] for row in content)
        return read_table(to_rows(cells, unit="row", format="JSON"), document.options, document.limits)
    collector = Collector(document.limits)
    graph = _find_graph(content, collector)
    nodes, edges = _extract_lists(graph)
    document.limits.check_nodes(len(nodes))
    document.limits.check_edges(len(edges))
    key = next((key for key in _ID_KEYS if nodes and all(key in node for node in nodes)), None)
    endpoint_names = (_find_endpoint_keys(edges[0]) if edges else None) or ("", "")
    has_d3_keys = all("source" in edge for edge in edges)
    endpoints = _pop_endpoints(edges, key)
    ids = [as_text(node[key]) for node in nodes] if key else []
    by_position = bool(nodes) and _are_positions(endpoints, len(nodes), set(ids), has_d3_keys)
    if not (key or by_position) and nodes:
        number = next(number for number, node in enumerate(nodes, 1) if "id" not in node)
        raise make_parse_error(f"node {number}", "it has no id. Give it one.")
    numbered = by_position and key not in ("id", "key")
    for position, node in enumerate(nodes):
        if numbered:
            collector.add_node(position, {name: value for name, value in node.items() if name != "index"})
        else:
            collector.add_node(node.pop(str(key)), node)

    kind = graph["options"].get("type") if isinstance(graph.get("options"), dict) else None
    directed = graph.get("directed", None if kind is None else kind != "undirected")
    if by_position and not numbered:
        endpoints = [[ids[position] for position in side] for side in endpoints]
    flags = [False if edge.pop("undirected", None) is True else edge.pop("directed", None) for edge in edges]
    collector.set_edges(
        endpoints[0], endpoints[1], edges, [flag if type(flag) is bool else None for flag in flags]
    )
    stated = None if directed is None else as_text(directed) in ("true", "1")
    records = collector.to_records("JSON", stated, declares_nodes=bool(nodes), numbered=numbered, unit="edge")
    records.y_down = "elements" in graph and '"position"' in document.text  # Cytoscape
    records.endpoint_names = endpoint_names
    records.node_strings, records.edge_strings = collector.list_string_columns()
    metadata = graph.get("graph")
    return records.set_weight_meaning(metadata.get("weights") if isinstance(metadata, dict) else None)


def _is_row(item: Any) -> bool:
    return isinstance(item, list) and not (item and isinstance(item[-1], dict))


def _parse_json(document: Document) -> Any:
    delimiters = re.sub(rb'\\[\\"]', b"", document.text.encode()).translate(None, _NOT_DELIMITERS)
    brackets = np.frombuffer(delimiters, np.uint8)
    brackets = brackets[~(np.logical_xor.accumulate(is_quote := brackets == ord('"')) | is_quote)]  # unquoted
    steps = np.where((brackets == ord("[")) | (brackets == ord("{")), np.int8(1), np.int8(-1))
    depths, text = steps.cumsum(dtype=np.int32), document.text
    document.limits.check_depth(int(depths.max(initial=0)))
    items = (steps > 0) & (depths == (2 if brackets[:1].tobytes() == b"[" else 3))
    document.limits.check_edges(int(items.sum()) - document.limits.nodes - 1000)
    if np.count_nonzero(depths == 0) > 1:  # JSON Lines
        text = "[" + re.sub(r"(?<=[]}])(?=[ \t]*+\n\s*+[\[{])", ",", text) + "]"
    try:
        content = json.loads(text, strict=False)
        if _SURROGATE_OR_ACCENT.search(document.text):  # normalize to NFC, and replace lone surrogates
            text = unicodedata.normalize("NFC", json.dumps(content, ensure_ascii=False))
            return json.loads(text.encode(errors="replace"))
    except json.JSONDecodeError as error:
        raise make_parse_error(
            error.lineno,
            f"the JSON is broken at column {error.colno} ({error.msg.lower()}). "
            "Correct it, or check that the file was saved completely.",
        ) from None
    except ValueError, RecursionError:
        raise EigencutError("This JSON has a number or a nesting too large to read. Simplify it.") from None
    return content


def _find_graph(content: Any, collector: Collector) -> Item:
    if isinstance(content, list):
        return {"elements": content}
    if isinstance(content, dict):
        if content.keys() & {"nodes", "elements", *_EDGE_LISTS}:
            return content
        graphs = content["graphs"] if isinstance(content.get("graphs"), list) else []
        for name, inner in [*content.items(), *(("graph", first) for first in graphs[:1])]:
            if name in _WRAPPERS and isinstance(inner, dict) and inner.keys() & {"nodes", *_EDGE_LISTS}:
                collector.warn_if_several(len(graphs))
                is_json_graph = name == "graph" and "edges" in inner  # whose schema makes arcs the default
                return {"directed": True} | inner if is_json_graph else inner
        if edges := _from_pandas(content):
            return {"edges": edges}
        if edges := _from_neighbors(content):
            return {"nodes": list(content), "edges": edges}
    raise EigencutError(
        "This JSON holds no single graph. It needs a list of “nodes” and one of “edges” or “links”."
    )


def _from_pandas(content: Item) -> list[Any]:
    """The rows of a table of edges that is written by column, by row, or as "columns" and "data"."""
    parts = [list(part.values()) if isinstance(part, dict) else part for part in content.values()]
    names, rows = content.get("columns"), content.get("data")
    if not all(isinstance(part, list) for part in parts):
        return []
    if any(isinstance(cell, str) and cell in content for part in content.values() for cell in part):
        return []  # the keys are nodes, which may be called u and v
    if _find_endpoint_keys(content):
        return [dict(zip(content, row, strict=True)) for row in zip_longest(*parts)]
    if isinstance(names, list) and isinstance(rows, list) and all(map(_is_row, rows)):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    rows = rows or list(content.values())
    has_objects = isinstance(rows, list) and rows and isinstance(rows[0], dict)
    return rows if has_objects and _find_endpoint_keys(rows[0]) else []


def _from_neighbors(content: Item) -> list[Any]:
    """Each node's neighbors, as a list or as an object with their weights or attributes."""
    if all(isinstance(others, dict) and others.keys() <= content.keys() for others in content.values()):
        return [[node, *other] for node, others in content.items() for other in others.items()]
    if all(isinstance(others, list) for others in content.values()):
        pairs = [[node, other] for node, others in content.items() for other in others]
        return [] if any(isinstance(other, dict | list) for _, other in pairs) else pairs
    return []


def _extract_lists(graph: Item) -> tuple[list[Item], list[Item]]:
    """The nodes and the edges, each as one flat object."""
    elements = graph.get("elements", graph)
    if isinstance(elements, list):
        items = _flatten_items(elements, "edge")
        is_edge = [
            item.keys() >= {"directed", "start", "end"} or ("source" in item and "target" in item)
            for item in items
        ]
        if not any(is_edge):
            is_edge = [_find_endpoint_keys(item) is not None for item in items]
        if not any(is_edge) and not all("id" in item for item in items):
            raise EigencutError("This JSON lists no edges. Name each edge's ends “source” and “target”.")
        return [*compress(items, map(not_, is_edge))], [*compress(items, is_edge)]
    if not isinstance(elements, dict):
        raise EigencutError(
            "“elements” in this JSON should hold its nodes and edges. Export the graph again."
        )
    entries: Any = next(filter(None, map(elements.get, _NODE_LISTS)), [])
    if isinstance(entries, dict):
        nodes = [
            _flatten_item(node if isinstance(node, dict) else {}, "node") | {"id": name}
            for name, node in entries.items()
        ]
    else:
        nodes = _flatten_items(_as_list(entries, "nodes"), "node")
    if "adjacency" in elements:
        lists = _as_list(elements["adjacency"], "adjacency")
        return nodes, _from_adjacency(nodes, lists, bool(graph.get("directed")))
    if not elements.keys() & _EDGE_LISTS and "elements" not in graph:
        raise EigencutError("This JSON has nodes but no list named “edges” or “links”. Add or rename it.")
    edges = _as_list(next(filter(None, map(elements.get, _EDGE_LISTS)), []), "edges")
    return nodes, _flatten_items(edges, "edge")


def _as_list(value: Any, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise EigencutError(f"“{name}” in this JSON should be a list. Export the graph again.")
    return value


def _from_adjacency(nodes: list[Item], lists: list[Any], directed: bool) -> list[Item]:
    edges = []
    for node, neighbors in zip(nodes, lists, strict=False):
        for neighbor in _flatten_items(_as_list(neighbors, "adjacency"), "node"):
            source, target = node.get("id"), neighbor.pop("id", None)
            if directed or str(source) <= str(target):  # an undirected edge is listed twice
                edges.append(neighbor | {"source": source, "target": target})
    return edges


def _flatten_items(items: list[Any], kind: str) -> list[Item]:
    values = chain.from_iterable(map(dict.values, items))
    is_flat = {*map(type, items)} == {dict} and _CONTAINERS.isdisjoint(map(type, values))
    return items if is_flat else [_flatten_item(item, kind) for item in items]


def _flatten_item(item: Any, kind: str) -> Item:
    if isinstance(item, list) and (kind == "edge" or not _is_row(item)):  # perhaps with attributes last
        cells, values = (item, {}) if _is_row(item) else (item[:-1], item[-1])
        keys = ("source", "target", "weight") if kind == "edge" else ("id",)
        return values | dict(zip(keys, cells, strict=False))
    if not isinstance(item, dict):
        return {"id": item}
    if _CONTAINERS.isdisjoint(map(type, item.values())):
        return item
    if item.get("type") in ("node", "relationship") and item.keys() & {"labels", "start"}:  # from Neo4j
        item |= {"directed": True} if item.pop("type") == "relationship" else {}
    inner = {name: item.pop(name) for name in _NESTED if isinstance(item.get(name), dict)}
    if "data" in inner and item.keys().isdisjoint(("id", "source", "key")):
        item = {}  # outside "data", a Cytoscape element has only display state
    if "key" in item and "id" not in item:
        item["id"] = item.pop("key")
    flat: Item = {}
    endpoint_keys = _find_endpoint_keys(item) or ()
    for group, part in [("", item), *inner.items()]:
        for name, value in part.items():
            columns = {name: value} if name in endpoint_keys else _flatten_value(name, value)
            flat |= {f"{group} {title}" if title in flat else title: cell for title, cell in columns.items()}
    return flat


def _flatten_value(name: str, value: Any) -> Item:
    """An object gives a column for each entry, a pair `pos` gives x and y, and a list its items."""
    if isinstance(value, dict) and name not in ("source", "target"):
        return {f"{name} {key}": cell for key, cell in value.items()}
    if isinstance(value, list) and name == "pos" and len(value) == 2:
        return dict(zip("xy", value, strict=True))
    is_list = isinstance(value, list) and name not in ("id", "source", "target")
    return {name: ", ".join(map(str, value)) if is_list else value}


def _find_endpoint_keys(edge: Item) -> tuple[str, str] | None:
    if "source" in edge and "target" in edge:
        return "source", "target"
    names = tuple(edge)
    ends = _find_endpoints(names)
    return ends and (names[ends[0]], names[ends[1]])


def _pop_endpoints(edges: list[Item], key: str | None) -> list[list[Any]]:
    """The sources and the targets."""
    names: list[Any] = [*map(_find_endpoint_keys, edges)]
    if None in names:
        cause = "it needs both a “source” and a “target”. Add the missing one."
        raise make_parse_error(f"edge {names.index(None) + 1:,}", cause)
    sides = (map(dict.pop, edges, map(itemgetter(index), names), strict=True) for index in (0, 1))
    return [[end.get(key or "index") if type(end) is dict else end for end in side] for side in sides]


def _are_positions(endpoints: list[list[Any]], count: int, ids: set[str | None], has_d3_keys: bool) -> bool:
    """Whether `endpoints` are indices into the node list, as in older d3 and networkx, and not ids.

    A few unknown endpoints may be unlisted nodes. Indices, however, start from 0.
    """
    if not all(type(end) is int and 0 <= end < count for side in endpoints for end in side):
        return False
    named = {*map(str, {*endpoints[0], *endpoints[1]})}
    unknown = named - ids
    return not ids or len(unknown) > len(named) / 2 or (has_d3_keys and "0" in unknown)
