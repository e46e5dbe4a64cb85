"""Small helpers for the loading tests, and a plain writer for each format."""

import io
import json
import random
from typing import NamedTuple

import networkx as nx
import openpyxl
import scipy.io
import xlwt

from eigencut.analysis.loading import SourceFile, read


def read_content(content, name="pasted.txt", nodes=None, **options):
    def make_file(name, content):
        return SourceFile(name, content.encode() if isinstance(content, str) else content)

    return read(make_file(name, content), nodes and make_file("second.csv", nodes), **options)


def get_edges(graph):
    """The edges as "a-b" or "a>b", each with its weight."""
    weights = {}
    for source, target, weight, two_way in zip(*graph.edges, strict=True):
        endpoints = [graph.ids[source], graph.ids[target]]
        weights["-".join(sorted(endpoints)) if two_way else ">".join(endpoints)] = weight
    return weights


def has_note(graph, words):
    return any(words in note for note in graph.report.notes)


def make_xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def make_xls(cells):
    """An .xls file, from its values by row and column."""
    book = xlwt.Workbook()
    sheet = book.add_sheet("edges")
    for (row, column), value in cells.items():
        sheet.write(row, column, value)
    book.save(file := io.BytesIO())
    return file.getvalue()


def make_random_graph(seed, format):
    """A weighted graph with awkward names, within what the format can hold."""
    rng, traits = random.Random(seed), FORMATS[format]
    directed = traits.directed and rng.random() < 0.5
    size = rng.randint(6, 12)
    graph = nx.gnm_random_graph(size, rng.randint(size, 2 * size), seed=seed, directed=directed)
    if not traits.isolated:
        graph.remove_nodes_from(list(nx.isolates(graph)))
    for *_, values in graph.edges(data=True):
        values["weight"] = rng.choice([0.25, 1.5, 2.0, 7.0, 1e-3, 1234.5]) if traits.weighted else 1
    awkward = [
        "NA",
        "007",
        "7",
        "12345678901234567890",
        "Köln",
        "北京",
        "a b",
        "x,y",
        "p;q",
        "<&>",
        "it's",
        "1.0",
    ]
    names = rng.sample(awkward, size) if traits.named else [str(node + 1) for node in range(size)]
    return nx.relabel_nodes(graph, dict(enumerate(names)))


def _wrap_writer(write, **options):
    def write_bytes(graph):
        write(graph, file := io.BytesIO(), **options)
        return file.getvalue()

    return write_bytes


def _to_edge_rows(graph):
    kind = "Directed" if graph.is_directed() else "Undirected"
    return [["Source", "Target", "Weight", "Type"], *([*edge, kind] for edge in graph.edges(data="weight"))]


def _to_matrix_rows(graph):
    return [
        ["", *graph],
        *([node, *row] for node, row in zip(graph, nx.to_numpy_array(graph).tolist(), strict=True)),
    ]


def _join_rows(rows, separator=","):
    return "".join(
        separator.join(f'"{cell}"' if separator in str(cell) else str(cell) for cell in row) + "\n"
        for row in rows
    )


def _to_dot(graph):
    kind, link = ("digraph", "->") if graph.is_directed() else ("graph", "--")
    edges = [
        f'"{source}" {link} "{target}" [weight={weight}];'
        for source, target, weight in graph.edges(data="weight")
    ]
    return "\n".join([kind + " {", *(f'"{node}";' for node in graph), *edges, "}"])


def _to_dl(graph):
    labels = ",".join(f'"{node}"' for node in graph)
    return f"dl n={len(graph)}\nlabels:\n{labels}\ndata:\n" + _join_rows(
        nx.to_numpy_array(graph).tolist(), " "
    )


def _to_metis(graph):
    lines = [
        " ".join(f"{other} {values['weight']}" for other, values in graph[node].items()) for node in graph
    ]
    return "\n".join([f"{len(graph)} {graph.number_of_edges()} 1", *lines, ""])


def _to_mtx(graph):
    scipy.io.mmwrite(file := io.BytesIO(), nx.to_scipy_sparse_array(graph))
    return file.getvalue()


def _to_sif(graph):
    return _join_rows([*([node] for node in graph), *([one, "pp", two] for one, two in graph.edges)], "\t")


def _to_freeform(graph):
    link = "->" if graph.is_directed() else "-"
    return "".join(
        f"{source} {link} {target}: {weight}\n" for source, target, weight in graph.edges(data="weight")
    )


class Format(NamedTuple):
    write: object
    directed: bool = True
    named: bool = True
    isolated: bool = True
    weighted: bool = True


FORMATS = {
    "edges.csv": Format(lambda graph: _join_rows(_to_edge_rows(graph)), isolated=False),
    "semicolons.csv": Format(lambda graph: _join_rows(_to_edge_rows(graph), ";"), isolated=False),
    "edges.tsv": Format(lambda graph: _join_rows(_to_edge_rows(graph), "\t"), isolated=False),
    "spaces.txt": Format(lambda graph: _join_rows(_to_edge_rows(graph), " "), isolated=False),
    "networkx.edgelist": Format(_wrap_writer(nx.write_edgelist), directed=False, named=False, isolated=False),
    "matrix.csv": Format(lambda graph: _join_rows(_to_matrix_rows(graph))),
    "edges.xlsx": Format(lambda graph: make_xlsx(edges=_to_edge_rows(graph)), isolated=False),
    "matrix.xls": Format(
        lambda graph: make_xls(
            {(i, j): cell for i, row in enumerate(_to_matrix_rows(graph)) for j, cell in enumerate(row)}
        )
    ),
    "matrix.xlsx": Format(lambda graph: make_xlsx(matrix=_to_matrix_rows(graph))),
    "graph.gml": Format(_wrap_writer(nx.write_gml)),
    "graph.graphml": Format(_wrap_writer(nx.write_graphml)),
    "graph.gexf": Format(_wrap_writer(nx.write_gexf)),
    "graph.net": Format(_wrap_writer(nx.write_pajek)),
    "graph.mtx": Format(_to_mtx, named=False),
    "links.json": Format(lambda graph: json.dumps(nx.node_link_data(graph))),
    "adjacency.json": Format(lambda graph: json.dumps(nx.adjacency_data(graph))),
    "cytoscape.json": Format(lambda graph: json.dumps(nx.cytoscape_data(graph))),
    "graph.dot": Format(_to_dot),
    "graph.dl": Format(_to_dl),
    "graph.sif": Format(_to_sif, directed=False, weighted=False),
    "graph.metis": Format(_to_metis, directed=False, named=False),
    "typed.txt": Format(_to_freeform, named=False, isolated=False),
}


def serialize_graph(graph, format):
    content = FORMATS[format].write(graph)
    return content.encode() if isinstance(content, str) else content


def corrupt_bytes(data, rng):
    """Truncate `data`, or delete, duplicate or replace up to four slices."""
    pieces = [
        b"",
        b'"',
        b"[",
        b"]",
        b"{",
        b"}",
        b"<",
        b">",
        b",",
        b";",
        b"\n",
        b" ",
        b"\t",
        b"-",
        b"0",
        b"#",
        b"*",
    ]
    pieces += [
        b"\xff",
        b"\0",
        b"9" * 30,
        b"1e999",
        b"null",
        b"nan",
        "²".encode(),
        b"\\ud800",
        b"\\",
        b":",
        b"=",
    ]
    if rng.random() < 0.25:
        return data[: rng.randrange(len(data) + 1)]
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 1, 1, 2, 5, 20])
        data = data[:start] + rng.choice([*pieces, data[start:end] * 2, data[:end][-30:]]) + data[end:]
    return data
