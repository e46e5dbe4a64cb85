"""The balanced cut against every cut, against METIS, and on graphs with a known answer."""

import sys

import networkx as nx
import numpy as np
import pytest

import eigencut as ec
from eigencut.analysis.transforms.merging import build_graph
from tests.cuts.oracles import WEIGHTS, approx_relative, enumerate_cuts, make_random_graph


def get_max_size(graph, imbalance):
    return int((1 + imbalance) * -(-len(graph) // 2))


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("imbalance", [0, 0.3])
def test_a_small_graph_gets_its_optimum(weights, imbalance):
    for seed in range(6):
        graph = make_random_graph(seed, 9 + seed, weights)
        sides, cuts = enumerate_cuts(graph.undirected.toarray())
        fits = np.maximum(sides.sum(axis=1), (~sides).sum(axis=1)) <= get_max_size(graph, imbalance)
        result = ec.partition(graph, "balanced", imbalance=imbalance)
        assert max(result.sizes) <= get_max_size(graph, imbalance)
        assert result.cut == approx_relative(cuts[fits].min(), rel=1e-6)


@pytest.mark.parametrize(
    "network",
    [
        nx.powerlaw_cluster_graph(1500, 3, 0.5, seed=1),
        nx.random_geometric_graph(1500, 0.05, seed=1),
        nx.star_graph(600),
    ],
)
def test_it_is_no_worse_than_metis_or_the_median(network):
    pymetis = pytest.importorskip("pymetis")
    graph = ec.edit(network, [["keep_largest"]])
    matrix = pymetis.CSRAdjacency(graph.undirected.indptr, graph.undirected.indices)
    result = ec.partition(graph, "balanced")
    assert max(result.sizes) <= get_max_size(graph, 0.03)
    assert result.cut <= pymetis.part_graph(2, matrix, options=pymetis.Options(ufactor=30)).edge_cuts
    assert result.cut <= ec.partition(graph, "median").cut


def test_it_finds_the_optimum_of_a_grid_without_pymetis(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymetis", None)
    assert ec.partition(nx.grid_2d_graph(12, 30), "balanced").cut == 12


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_real_weights_decide_where_a_grid_is_cut(scale):
    grid = nx.grid_2d_graph(20, 40)
    for a, b in grid.edges:  # the longer cut has the lower weight
        grid.edges[a, b]["weight"] = scale * (0.0123 if {a[0], b[0]} == {9, 10} else 0.77)
    result = ec.partition(grid, "balanced", imbalance=0)
    assert (result.sizes, result.cut) == ((400, 400), approx_relative(40 * 0.0123 * scale))


def make_cycles(*sizes):
    starts = np.cumsum([0, *sizes])
    source = np.arange(starts[-1])
    target = source + 1
    target[starts[1:] - 1] = starts[:-1]
    return build_graph([str(node) for node in source], source, target)


@pytest.mark.parametrize(
    ("sizes", "cut"),
    [((30, 30, 20, 20, 20), 0), ((50, *[1] * 50), 0), ((7,) * 40, 0), ((40, 40, 40), 2), ((90, 5, 4, 1), 2)],
)
def test_components_are_packed_before_any_is_cut(sizes, cut):
    result = ec.partition(make_cycles(*sizes), "balanced", imbalance=0)
    assert (result.cut, result.sizes) == (cut, (sum(sizes) // 2,) * 2)


def test_small_components_balance_an_uneven_cut_of_the_large_one():
    graph = nx.disjoint_union(nx.complete_graph(40), nx.complete_graph(12))
    graph.add_edge(0, 40)
    graph.add_nodes_from(range(100, 130))
    result = ec.partition(graph, "balanced")
    assert (result.cut, result.sizes) == (1, (41, 41))
