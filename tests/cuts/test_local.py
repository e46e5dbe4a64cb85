"""The local cut, its PageRank, and its locality."""

import networkx as nx
import numpy as np
import pytest

import eigencut as ec
from eigencut.analysis.cuts.kernels.push import push_pagerank
from tests.cuts.oracles import WEIGHTS, approx_relative, make_random_graph


def get_group(result):
    return set(result.labels.index[result.labels == 0])


def test_push_approximates_pagerank_within_tolerance():
    graph = make_random_graph(3, 80)
    matrix, degrees = graph.undirected, graph.undirected.sum(axis=1)
    nodes, ranks, _ = push_pagerank(matrix.indptr, matrix.indices, matrix.data, degrees, 5, 0.1, 1e-5, 10**7)
    exact = nx.pagerank(nx.from_scipy_sparse_array(matrix), 0.9, {5: 1}, tol=1e-13, max_iter=1000)
    error = np.array([*exact.values()]) - np.bincount(nodes, ranks, len(graph))
    assert (error >= -1e-10).all()
    assert (error <= 1e-5 * degrees).all()


def test_it_stops_at_the_first_group_and_reads_no_more_of_a_larger_graph():
    small, large = (ec.partition(nx.ring_of_cliques(count, 8), "local", source=83) for count in (40, 900))
    assert get_group(small) == get_group(large) == set(range(80, 88))
    assert len(small.curve) == len(large.curve) < 100


def test_it_finds_a_planted_group():
    graph = nx.planted_partition_graph(12, 60, 0.3, 0.004, seed=0)
    assert get_group(ec.partition(graph, "local", source=130)) == set(range(120, 180))


def test_a_small_component_is_a_group():
    result = ec.partition(nx.disjoint_union(nx.karate_club_graph(), nx.path_graph(3)), "local", source=35)
    assert (get_group(result), result.cut) == ({34, 35, 36}, 0)


def test_without_a_clear_minimum_it_warns():
    result = ec.partition(nx.complete_graph(30), "local", source=0)
    assert [note.level for note in result.notes] == ["warning"]


@pytest.mark.parametrize("weights", WEIGHTS)
def test_the_curve_scores_each_prefix(weights):
    graph = make_random_graph(1, 25, weights)
    result = ec.partition(graph, "local", source="4")
    assert result.curve.index[0] == "4"
    for size in range(1, result.place + 1):
        drawn = ec.score_cut(graph, ~graph.nodes.isin(result.curve.index[:size]))
        assert result.curve.iloc[size - 1].tolist() == approx_relative(
            [drawn.cut, drawn.ratio, drawn.conductance]
        )
