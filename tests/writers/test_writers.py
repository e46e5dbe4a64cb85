import io

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

import eigencut as ec
from eigencut.analysis.writers import to_csv, to_excel, to_gexf, to_graphml
from tests.loading.samples import read_content

NAMES = ["007", '<a & "b">', "=1+1", "Köln\t北京"]
TABLE = pd.DataFrame(
    {
        "label": ["Bond", None, "@sum", "_x0041_"],
        "team name": pd.Categorical(["x", "y", "x", None]),
        "group": pd.Categorical([1, 1, 2, 2]),
        "score": [0.1 + 0.2, -1e-300, np.nan, 3.0],
    },
    index=NAMES,
)
WRITERS = pytest.mark.parametrize(("write", "read"), [(to_graphml, nx.read_graphml), (to_gexf, nx.read_gexf)])


def make_awkward_graph(kinds, **options):
    edges = pd.DataFrame({"source": NAMES[:2], "target": NAMES[1:3], "weight": [1 / 3, 2], "type": kinds})
    return ec.load(edges, TABLE, **options)


@WRITERS
@pytest.mark.parametrize("weights", ["strength", "distance", "ignore"])
@pytest.mark.parametrize("kinds", [["undirected"] * 2, ["directed"] * 2, ["directed", "undirected"]])
def test_a_graph_round_trips(write, read, weights, kinds):
    graph = make_awkward_graph(kinds, weights=weights)
    columns = pd.DataFrame({"degree": [1, 2, 1, 0], "x": [0.5, 1, 2, 3], "y": [0.25, 0, 0, 1]}, index=NAMES)
    data = write(graph, columns[::-1])

    again = read_content(data)
    assert again.digest == graph.digest
    pd.testing.assert_frame_equal(again.attributes, graph.attributes.join(columns), check_like=True)

    peer = read(io.BytesIO(data))
    assert (list(peer), peer.is_directed()) == (NAMES, graph.directed)
    assert (nx.to_scipy_sparse_array(peer) != make_awkward_graph(kinds).adjacency).nnz == 0
    first = peer.nodes["007"]
    assert (first["label"], first["team name"], first["group"], first["score"]) == ("Bond", "x", 1, 0.1 + 0.2)
    assert (first["viz"]["position"] if write is to_gexf else first)["y"] == 0.25


@WRITERS
def test_a_graph_without_columns_or_edges(write, read):
    for graph in (ec.load("six"), ec.load(nx.empty_graph(2))):
        data = write(graph, pd.DataFrame())
        assert read_content(data).digest == graph.digest
        assert list(read_content(data).attributes) == []
        assert read(io.BytesIO(data)).number_of_edges() == graph.edge_count


def test_a_computed_column_does_not_hide_the_graphs_own():
    graph = make_awkward_graph("directed")
    again = read_content(to_graphml(graph, pd.DataFrame({"score": 7.5}, index=NAMES)))
    assert again.attributes.loc[NAMES[3], ["score", "score_original"]].tolist() == [7.5, 3]


def test_csv_keeps_numbers_exact_and_escapes_formulas():
    data = to_csv(TABLE.rename(columns={"group": "=group"}))
    table = pd.read_csv(io.BytesIO(data), dtype={"id": str}, engine="python")
    assert list(table) == ["id", "label", "team name", "'=group", "score"]
    assert table["id"].tolist() == ["007", '<a & "b">', "'=1+1", "Köln\t北京"]
    assert table["label"][2] == "'@sum"
    np.testing.assert_array_equal(table["score"], TABLE["score"])


def test_excel_stores_text_as_text_and_numbers_as_numbers():
    data = to_excel(TABLE)
    sheet = openpyxl.load_workbook(io.BytesIO(data)).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [(name, "s") for name in ["id", *NAMES]]
    assert [cell.value for cell in sheet[3]] == [NAMES[1], None, "y", 1, -1e-300]
    assert read_content("007,=1+1", nodes=data).attributes["label"].iloc[-1] == "_x0041_"


def test_excel_takes_no_text_for_markup_or_a_link():
    names = ["<r>a & b</r>", "{=1+1}", "https://example.org"]
    sheet = openpyxl.load_workbook(io.BytesIO(to_excel(pd.DataFrame(index=names)))).active
    assert [(cell.value, cell.hyperlink) for cell in sheet["A"][1:]] == [(name, None) for name in names]
