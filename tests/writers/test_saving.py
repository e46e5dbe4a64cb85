"""What `save` takes and writes, beyond the round trips of every format."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import eigencut as ec


def test_infinity_is_saved_as_standard_json_and_read_back(tmp_path):
    pipes = pd.DataFrame({"source": [*"abc"], "target": [*"bca"], "capacity": [1, np.inf, 2]})
    ec.save(graph := ec.load(pipes), path := tmp_path / "pipes.json")
    json.loads(path.read_text(), parse_constant=pytest.fail)
    assert ec.load(path).digest == graph.digest


def test_repeated_edges_gain_no_column_in_json(tmp_path):
    mails = pd.DataFrame({"source": [*"aab"], "target": [*"bbc"], "topic": [*"xyx"]})
    ec.save(ec.load(mails), path := tmp_path / "mails.json")
    assert list(ec.load(path).edge_table) == ["source", "target", "topic"]


@pytest.mark.parametrize("directed", [False, True])
def test_networkx_reads_saved_json_as_the_graph(tmp_path, directed):
    names = ['a"\\', "é\n]", "007"]
    table = pd.DataFrame(
        {
            "source": names,
            "target": np.roll(names, 1),
            "weight": [0.1 + 0.2, 1e-20, 3],
            'x"': ["p", None, "q"],
        }
    )
    ec.save(graph := ec.load(table, directed=directed), path := tmp_path / "graph.json")
    actual = nx.node_link_graph(json.loads(path.read_text("utf-8")), edges="edges")
    assert nx.utils.graphs_equal(actual, graph.to_networkx())


def test_a_result_stands_for_its_column(tmp_path):
    graph, path = ec.load("six"), tmp_path / "six.graphml"
    cut = ec.partition(graph, "sign")
    ec.save(graph, path, {"half": cut})
    assert ec.load(path).attributes["half"].tolist() == cut.labels.tolist()
    ec.save(graph, path, ec.layout(graph))
    assert list(ec.load(path).attributes) == ["x", "y"]


def test_columns_without_names_are_refused(tmp_path):
    with pytest.raises(ec.EigencutError, match="a name"):
        ec.save("six", tmp_path / "six.graphml", [1, 2, 3, 4, 5, 6])


@pytest.mark.parametrize("values", [[2**70, 1, 2], [[1, 2], [], {"a": 1}], [1, True, 1.0], [0, False, None]])
def test_json_keeps_the_python_values_of_an_added_column(tmp_path, values):
    columns = pd.DataFrame({"value": pd.Series(values, dtype=object)})
    ec.save(ec.load(nx.path_graph(3)), path := tmp_path / "graph.json", columns)
    assert repr([node.get("value") for node in json.loads(path.read_bytes())["nodes"]]) == repr(values)
