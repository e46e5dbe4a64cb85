"""The edges' other columns, row by row, from the file through every change and back to a file."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import eigencut as ec
from tests.loading.samples import get_edges, has_note, read_content

CONTACTS = """source,target,weight,kind,date,urgent,ticket
ann,bo,1,mail,2024-01-02,true,007
bo,ann,2,call,2024-02-03,false,008
bo,bo,9,mail,2024-02-04,true,009
bo,cy,3,mail,2024-03-04,,010
cy,di,4,call,2024-04-05,TRUE,011
"""
MIRRORED = "source,target,weight,seen\na,b,2,1\nb,a,2,2\nb,c,3,3\nc,b,3,4\n"
UNWEIGHTED = "source,target,kind\na,b,x\na,b,y\nb,c,x\n"


def test_each_repeat_keeps_its_row_and_each_column_its_type():
    graph = read_content(CONTACTS)
    table = graph.edge_table
    assert table[["source", "target", "weight", "kind", "ticket"]].to_numpy().tolist() == [
        ["ann", "bo", 1, "mail", "007"],
        ["bo", "ann", 2, "call", "008"],
        ["bo", "cy", 3, "mail", "010"],
        ["cy", "di", 4, "call", "011"],
    ]
    assert table["urgent"].tolist() == [True, False, pd.NA, True]
    assert table["date"].dt.month.tolist() == [1, 2, 3, 4]
    assert graph.edge_of_row.tolist() == [0, 0, 1, 2]
    assert graph.edge_attributes["kind"].tolist() == ["mail", "mail", "call"]


@pytest.mark.parametrize(
    ("dates", "months"),
    [
        (["01/02/2024", "25/03/2024"], [2, 3]),
        (["01/02/2024", "03/25/2024"], [1, 3]),
        (["01/02/2024"] * 2, None),
    ],
)
def test_dates_are_read_only_where_their_spelling_is_certain(dates, months):
    column = read_content("source,target,date\na,b,{}\nb,c,{}".format(*dates)).edge_table["date"]
    assert (column.dt.month.tolist() if months else column.tolist()) == (months or dates)


@pytest.mark.parametrize(
    ("text", "options", "keep", "expected"),
    [
        (CONTACTS, {}, [0, 1, 1, 0], {"ann-bo": 2, "bo-cy": 3}),
        (CONTACTS, {"weights": "distance"}, [1, 1, 0, 0], {"ann-bo": 1}),
        (MIRRORED, {}, [1, 1, 1, 0], {"a-b": 2, "b-c": 3}),
        (UNWEIGHTED, {}, [1, 1, 0], {"a-b": 1}),
        (UNWEIGHTED, {"repeats": "count"}, [1, 1, 0], {"a-b": 2}),
    ],
)
def test_chosen_rows_merge_by_the_files_own_rule(text, options, keep, expected):
    filtered = read_content(text, **options).keep_rows(keep)
    assert (get_edges(filtered), len(filtered.edge_table)) == (expected, sum(keep))


def test_rows_follow_subgraphs_edits_and_new_options():
    graph = read_content(CONTACTS)
    assert graph.subgraph(["bo", "cy", "di"]).edge_table["ticket"].tolist() == ["010", "011"]
    steps = [["remove_edge", "bo", "cy"], ["set_edge", "ann", "bo", 6], ["set_edge", "ann", "di", 5]]
    table = ec.edit(graph, steps).edge_table
    assert table["weight"].tolist() == [2, 4, 4, 5]
    assert table["kind"].isna().tolist() == [False, False, False, True]
    pd.testing.assert_frame_equal(ec.load(graph, weights="distance").edge_table, graph.edge_table)


GRAPHS = {
    "columns": lambda: read_content(
        CONTACTS, nodes="id,vip,age\nann,true,30\nbo,false,41\ncy,,52\ndi,true,9\ned,,1"
    ),
    "distances": lambda: read_content(CONTACTS, weights="distance", directed=True),
    "mirrored, then filtered": lambda: read_content(MIRRORED).keep_rows([1, 1, 1, 0]),
    "counted once, then edited": lambda: ec.edit(read_content(UNWEIGHTED), [["set_edge", "b", "c", 3]]),
    "mixed": lambda: read_content("*Vertices 3\n*Arcs\n1 2 2 c Red\n*Edges\n1 2 5\n2 3 1 c Blue"),
    "infinite": lambda: read_content("source,target,capacity\na,b,inf\nb,c,2"),
    "tuples": lambda: ec.load(nx.grid_2d_graph(2, 3)),
}


@pytest.mark.parametrize("suffix", [".graphml", ".gexf", ".json", ".xlsx", ".graphml.gz"])
@pytest.mark.parametrize("make", GRAPHS.values(), ids=GRAPHS)
def test_a_saved_graph_loads_as_itself(make, suffix, tmp_path):
    graph = make()
    ec.save(graph, tmp_path / f"graph{suffix}")
    again = ec.load(tmp_path / f"graph{suffix}")
    assert again.digest == graph.digest
    pd.testing.assert_frame_equal(
        again.attributes, graph.with_text_ids().attributes, check_like=True, check_column_type=False
    )
    for name, column in graph.edge_rows.columns.items():
        assert set(again.edge_table[name].dropna()) == set(column.dropna())


def test_results_are_saved_by_node(tmp_path):
    graph = ec.load(nx.grid_2d_graph(2, 3))
    degrees = ec.centrality(graph, "degree", scale="raw").values
    ec.save(graph, tmp_path / "grid.graphml", {"degree": degrees.sort_values(), "order": range(6)})
    assert nx.read_graphml(tmp_path / "grid.graphml").nodes["(0, 1)"] == {"degree": 3, "order": 1}


def test_a_csv_file_says_what_it_leaves_out(tmp_path):
    graph = GRAPHS["distances"]()
    ec.save(graph, tmp_path / "edges.csv")
    pd.testing.assert_frame_equal(ec.load(tmp_path / "edges.csv").edge_table, graph.edge_table)
    ec.save([("@ann", "=bo")], tmp_path / "handles.csv")
    assert "'@ann" in (tmp_path / "handles.csv").read_text(encoding="utf-8")
    assert list(ec.load(tmp_path / "handles.csv").nodes) == ["@ann", "=bo"]
    with pytest.warns(UserWarning, match="leaves out node columns"):
        ec.save("karate", tmp_path / "karate.csv")


@pytest.mark.parametrize(
    ("name", "columns", "message"),
    [
        ("g.docx", None, "graphml"),
        ("no/g.gexf", None, "cannot be written"),
        ("g.gexf", {"a": [1]}, "each of the 6"),
    ],
)
def test_saving_is_refused_with_the_cause(name, columns, message, tmp_path):
    with pytest.raises(ec.EigencutError, match=message):
        ec.save("six", tmp_path / name, columns)
    assert not list(tmp_path.iterdir())


def test_a_capacity_comes_before_a_weight_and_may_be_infinite():
    graph = read_content("source,target,weight,capacity\ns,a,1,inf\na,t,2,4\ns,t,3,5")
    assert get_edges(graph) == {"a-s": np.inf, "a-t": 4, "s-t": 5}
    assert graph.edge_table["weight_original"].tolist() == [1, 2, 3]
    with pytest.raises(ec.EigencutError, match="infinite capacity"):
        ec.spectrum(graph)
    with pytest.raises(ec.EigencutError, match="not a finite number"):
        read_content("source,target,weight\na,b,inf\nb,c,1")


def test_a_weight_that_is_true_or_false_says_whether_there_is_a_tie():
    assert get_edges(ec.load(nx.Graph([("a", "b", {"weight": True}), ("b", "c", {"weight": False})]))) == {
        "a-b": 1
    }


def test_in_networkx_an_edge_without_a_capacity_has_no_limit():
    graph = ec.load(nx.DiGraph([("s", "a"), ("a", "t", {"capacity": 4})]))
    assert get_edges(graph) == {"s>a": np.inf, "a>t": 4}
    assert has_note(graph, "infinite capacity")
