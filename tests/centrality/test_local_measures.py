"""Core numbers, clustering, constraint, personalized PageRank and a graph's statistics, against networkx."""

import networkx as nx
import numpy as np
import pytest
from pytest import approx

import eigencut as ec
from eigencut.analysis.centrality import explain, statistics
from eigencut.analysis.centrality.statistics import summarize_distances
from eigencut.analysis.compute import triangles
from tests.awkward import AWKWARD
from tests.centrality.graphs import draw_real_weight, from_networkx, generate_network, score_nodes


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weight", [None, draw_real_weight])
@pytest.mark.parametrize(("size", "mean_degree"), [(300, 2), (250, 8), (40, 15)])
def test_triangles_and_cores_on_sparse_and_dense_graphs(directed, weight, size, mean_degree, monkeypatch):
    monkeypatch.setattr(triangles, "_MIN_PARALLEL_EDGE_COUNT", 900)
    network = generate_network(5, size, mean_degree, directed, weight)
    graph = from_networkx(network)
    assert score_nodes(graph, "core").tolist() == list(nx.core_number(network).values())
    assert score_nodes(graph, "clustering") == approx(list(nx.clustering(network, weight="weight").values()))
    expected = list(nx.constraint(network, weight="weight").values())
    assert score_nodes(graph, "constraint") == approx(expected, nan_ok=True)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("size", [30, 600])
def test_personalized_pagerank(directed, size):
    network = generate_network(1, size, 2.5, directed, draw_real_weight)
    graph = from_networkx(network)
    expected = nx.pagerank(network, personalization={3: 1}, tol=1e-16, max_iter=1000)
    assert score_nodes(graph, "pagerank", source=3) == approx(list(expected.values()), abs=1e-12)
    for node in (3, next(iter(network[3]))):
        explanation = explain(graph, "pagerank", node, source=3)
        assert explanation.total == approx(expected[node])


def test_personalized_scores_below_the_noise_floor_get_a_note():
    result = ec.centrality(from_networkx(nx.path_graph(500)), "pagerank", source=0)
    assert (np.diff(result.values[1:]) <= 0).all()
    assert f"{(result.values == 0).sum()} nodes" in result.notes[0]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("mean_degree", [1.5, 6])
def test_statistics(directed, mean_degree):
    network = generate_network(4, 150, mean_degree, directed, draw_real_weight)
    result = statistics(from_networkx(network))
    hops = [d for _, row in nx.all_pairs_shortest_path_length(network) for d in row.values() if d]
    assert (result.diameter, result.mean_distance, result.samples) == (max(hops), approx(np.mean(hops)), None)
    assert result.clustering == approx(nx.average_clustering(network))
    assert result.assortativity == approx(nx.degree_assortativity_coefficient(network))
    assert result.reciprocity == (approx(nx.reciprocity(network)) if directed else None)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
def test_statistics_are_numbers_or_undefined(name):
    result = statistics(AWKWARD[name])
    assert not np.isinf(result.to_frame()["value"]).any()
    assert (result.diameter is None) == (AWKWARD[name].edge_count == 0)
    assert name not in ("complete", "two nodes") or result.assortativity is None


def test_sampled_distances_find_the_diameter_of_a_grid():
    diameter, mean = summarize_distances(from_networkx(nx.grid_2d_graph(40, 40)), samples=64)
    assert (diameter, mean) == (78, approx(80 / 3, rel=0.05))
