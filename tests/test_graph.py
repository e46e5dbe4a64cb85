"""The graph type: its matrices, the caller's own nodes, and what follows a subgraph."""

import inspect
import pickle
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csgraph

import eigencut as ec
from eigencut.analysis.memo import memoize_on_graph
from eigencut.analysis.transforms.merging import build_graph
from tests.awkward import build_test_graph

OWN = {
    "integers": nx.karate_club_graph(),
    "tuples": nx.grid_2d_graph(4, 5),
    "mixed": nx.cycle_graph([1, 2.5, "x", (0, 1), frozenset([3]), 10**30]),
}


def test_adjacency_is_a_copy():
    graph = ec.load("karate")
    graph.adjacency.data[:] = 7
    assert ec.centrality(graph, "degree", scale="raw").values["33"] == 17


@pytest.mark.parametrize("seed", range(12))
def test_matrices_and_components_equal_their_definitions(seed):
    rng = np.random.default_rng(seed)
    source, target = rng.integers(30, size=(2, 10 + 8 * seed))
    weight, two_way = rng.integers(1, 9, len(source)) / 4, rng.random(len(source)) < seed % 3 / 2
    graph = build_graph(range(30), source, target, weight, directed=seed % 2 == 0, two_way=two_way)
    listed, back = np.zeros((2, 30, 30))
    np.add.at(listed, (source, target), weight * (source != target))
    np.add.at(back, (target, source), weight * (source != target) * (two_way | (not graph.directed)))
    for same in (graph, replace(graph, edges=graph.edges.take(rng.permutation(graph.edge_count)))):
        np.testing.assert_array_equal(same.arcs.toarray(), listed + back)
        np.testing.assert_array_equal(same.undirected.toarray(), listed + listed.T)
        assert (np.diff(same.arcs.tocoo().row * 30 + same.arcs.indices) > 0).all()
        count, labels = csgraph.connected_components(listed, directed=False)
        assert same.component_count == count == len(set(zip(labels, same.components, strict=True)))
        assert (np.diff(np.bincount(same.components)) <= 0).all()


@pytest.mark.parametrize(("weights", "expected"), [("strength", 7), ("distance", 1 / 2), ("ignore", 1)])
@pytest.mark.parametrize("sizes", [(2, 5), (5, 2)])
def test_an_edge_parallel_to_an_arc_has_equal_strength_in_both_matrices(weights, expected, sizes):
    rows = [("a", "b", size) for size in sizes]
    graph = build_test_graph(rows, directed=True, two_way=[False, True], weights=weights)
    assert graph.arcs[0, 1] == graph.undirected[0, 1] == pytest.approx(expected)


@pytest.mark.parametrize("original", OWN.values(), ids=OWN)
def test_results_are_indexed_by_the_callers_own_nodes(original):
    degrees = ec.centrality(ec.load(original, weights="ignore"), "degree", scale="raw").values.to_dict()
    assert degrees == dict(original.degree)
    assert list(map(type, degrees)) == list(map(type, original))
    sides = ec.partition(original).labels
    assert ec.score_cut(ec.load(original), dict(reversed(sides.to_dict().items()))).labels.equals(sides)


@pytest.mark.parametrize("original", OWN.values(), ids=OWN)
def test_a_node_is_found_by_itself_and_by_its_text(original):
    graph = ec.load(original)
    for index, node in enumerate(original):
        assert graph.position(node) == graph.position(str(node)) == index
    as_text = graph.with_text_ids()
    assert (list(as_text.nodes), as_text.digest) == (list(map(str, original)), graph.digest)


@pytest.mark.parametrize("original", OWN.values(), ids=OWN)
def test_subgraph_by_ids_or_boolean_mask(original):
    graph, some = ec.load(original), list(original)[4:0:-1]
    mask = pd.Series([node in some for node in original], graph.nodes)
    for nodes in (some, set(some), map(str, some), mask, mask.iloc[::-1], mask.tolist()):
        part = graph.subgraph(nodes).to_networkx()
        assert list(part) == some[::-1]
        assert nx.utils.edges_equal(part.edges, original.subgraph(some).edges)
    with pytest.raises(ec.EigencutError, match="no node “99”"):
        graph.subgraph([some[0], 99])


def test_original_ids_survive_new_options_and_a_node_table():
    table = pd.DataFrame({"id": [2, 7, 0], "age": [31, 32, 33]})
    graph = ec.load(ec.load(nx.path_graph(3)), table, unmatched="keep", directed=True)
    assert graph.attributes["age"].dropna().to_dict() == {0: 33, 2: 31, 7: 32}


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiDiGraph])
def test_networkx_round_trip(kind):
    original = kind()
    original.add_node((0, 1), vip=True, age=30.5)
    original.add_node("alone", vip=False)
    original.add_edges_from([((0, 1), 2, {"weight": 2.0, "kind": "x"}), (2, 3, {"weight": 0.5, "new": True})])
    original.add_edge(2, 3, weight=4.0, kind="y")
    back = ec.load(original).to_networkx(multigraph=original.is_multigraph())
    assert type(back) is kind
    assert (dict(back.nodes), back.adj) == (dict(original.nodes), original.adj)


def test_networkx_positions_become_x_and_y():
    original = nx.random_geometric_graph(9, 0.5, seed=0)
    assert ec.load(original).attributes.loc[4, ["x", "y"]].tolist() == original.nodes[4]["pos"]


def test_pickling_drops_the_memo():
    graph = ec.generate("moons")
    memoize_on_graph(len)(graph)
    assert graph.memo
    again = pickle.loads(pickle.dumps(graph))
    assert (again.memo, again.digest, again.points.shape) == ({}, graph.digest, (200, 2))


@pytest.mark.parametrize("name", ["centrality", "partition", "spectrum", "cluster", "layout"])
@pytest.mark.parametrize(
    "other", ["six", nx.path_graph(6), np.ones((6, 6))], ids=["name", "networkx", "array"]
)
def test_a_function_takes_whatever_load_takes(name, other):
    assert getattr(ec, name)(other).graph.digest == ec.load(other).digest


def test_every_public_function_of_a_graph_loads_it_first():
    functions = {name: getattr(ec, name) for name in ec.__all__ if name.islower()}
    of_a_graph = [
        name for name, item in functions.items() if next(iter(inspect.signature(item).parameters)) == "graph"
    ]
    assert {"sweep", "score_cut", "louvain", "explain", "save"} <= set(of_a_graph)
    for name in of_a_graph:
        required = [
            item
            for item in inspect.signature(functions[name]).parameters.values()
            if item.default is item.empty and item.kind == item.POSITIONAL_OR_KEYWORD
        ]
        with pytest.raises(ec.EigencutError, match="cannot be opened"):
            functions[name]("no such file", *["x"] * (len(required) - 1))


@pytest.mark.parametrize("node", [7, "7", np.int64(7)])
def test_a_numbered_node_is_found_by_its_number_or_its_text(node):
    graph = ec.load(nx.path_graph([3, 7, -1]))
    assert (graph.position(node), graph.position("-1"), graph.label(1)) == (1, 2, "7")
    for unknown in ("07", " 7", "7_0", "x", 10**30):
        with pytest.raises(ec.EigencutError, match="no node"):
            graph.position(unknown)
