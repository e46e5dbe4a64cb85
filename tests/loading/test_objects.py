"""Frames, arrays and lists take the same path as files, and keep the caller's ids."""

import io
from collections import namedtuple

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import eigencut as ec
from eigencut.analysis.loading import Question
from tests.loading.fields import TABLES
from tests.loading.samples import get_edges, read_content

TRIPLES = [(1, 2, 1.5), (2, 3, 2), (3, 4, 4), (4, 2, 1)]
EDGES = pd.DataFrame(TRIPLES, columns=["source", "target", "weight"])
CLOUD = np.random.default_rng(0).normal(size=(30, 3))


@pytest.mark.parametrize(
    "name", ["bank_transfers", "contact_tracing", "pedigree", "movie_ratings", "online_form"]
)
@pytest.mark.parametrize("library", [pd, pl], ids=["pandas", "polars"])
def test_a_frame_gives_the_graph_of_its_file(name, library):
    text, _ = TABLES[name]()
    assert ec.load(library.read_csv(io.StringIO(text))).digest == read_content(text).digest


@pytest.mark.parametrize(
    "source",
    [
        TRIPLES,
        iter(TRIPLES),
        [*map(list, TRIPLES)],
        [(one, two, {"weight": weight}) for one, two, weight in TRIPLES],
        [namedtuple("Edge", "weight target source")(*edge[::-1]) for edge in TRIPLES],
        EDGES.to_dict("records"),
        np.array(TRIPLES),
        EDGES.sort_values("weight"),
        EDGES.set_index(["source", "target"])["weight"],
        pl.from_pandas(EDGES).lazy(),
        igraph.Graph.TupleList(TRIPLES, weights=True),
    ],
    ids=lambda source: type(source).__name__,
)
def test_edges_in_any_container_keep_their_ids(source):
    graph = ec.load(source)
    assert get_edges(graph) == {"1-2": 1.5, "2-3": 2, "3-4": 4, "2-4": 1}
    assert sorted(graph.nodes) == [1, 2, 3, 4]


def test_pairs_may_hold_any_nodes():
    grid = nx.grid_2d_graph(2, 3)
    assert set(ec.load(grid.edges).nodes) == set(grid)
    assert ec.load([("NA", "b"), ("b", "c")]).nodes.tolist() == ["NA", "b", "c"]
    with pytest.raises(ec.EigencutError, match="both written"):
        ec.load([(1, "1"), ("1", 2)])


def test_lists_in_cells_are_several_edges():
    frame = pd.DataFrame({"name": [*"abc"], "friends": [["b", "c"], ["c"], []]})
    assert get_edges(ec.load(frame)) == {"a-b": 1, "a-c": 1, "b-c": 1}


def test_a_frames_columns_keep_their_types():
    frame = EDGES.assign(day=pd.date_range("2024-01-01", periods=4), paid=[True, False] * 2)
    table = ec.load(frame).edge_table
    assert (table["day"].dtype.kind, table["paid"].dtype.kind) == ("M", "b")


def test_points_are_named_by_the_frames_index():
    frame = pd.DataFrame(CLOUD, index=range(100, 130), columns=[*"abc"])
    assert ec.load(frame).nodes.tolist() == [*range(100, 130)]
    assert ec.load(frame.rename(index="p{}".format)).nodes[0] == "p100"
    assert (
        ec.load(CLOUD, neighbors=4).digest
        == ec.load(sparse.csr_array(CLOUD), shape="points", neighbors=4).digest
    )
    assert len(ec.load(CLOUD[:3], shape="points").points) == 3


def test_a_crosstab_of_two_kinds_of_node():
    table = pd.crosstab(pd.Series([*"aabc"], name="who"), pd.Series([*"xyxy"], name="what"))
    assert get_edges(ec.load(table)) == {"a-x": 1, "a-y": 1, "b-x": 1, "c-y": 1}


def test_a_sparse_matrix_that_is_not_square_is_asked_about():
    with pytest.raises(Question) as question:
        ec.load(matrix := sparse.csr_array(np.eye(3, 4)))
    assert len(ec.load(matrix, **question.value.remedies["Two kinds of node"])) == 7


def test_a_polars_node_table():
    graph = ec.load(EDGES, nodes=pl.DataFrame({"id": [1, 2, 3, 4], "team": [*"xxyy"]}))
    assert graph.attributes["team"].to_dict() == {1: "x", 2: "x", 3: "y", 4: "y"}


@pytest.mark.parametrize("mode", ["r", "rb"])
def test_an_open_file_is_read_as_by_its_path(tmp_path, mode):
    (path := tmp_path / "ties.csv").write_text("from,to\na,b\nb,c\n")
    with path.open(mode) as file:
        graph = ec.load(file)
    assert (graph.name, graph.digest) == ("ties.csv", ec.load(path).digest)
