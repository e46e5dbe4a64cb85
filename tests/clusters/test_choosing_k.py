"""The default without k, its levels, and the cases in which modularity alone misleads."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn import datasets
from sklearn.metrics.pairwise import rbf_kernel

import eigencut as ec
from benchmarks.graphs import generate_power_law, generate_roads
from eigencut.analysis.clusters.selection import scan
from eigencut.analysis.clusters.selection.structure import (
    MAX_COPY_COUNT,
    compute_separation,
    run_structure_test,
)
from tests.awkward import AWKWARD
from tests.spectra.graphs import CASES, add_random_weights, make_block_model, make_disjoint_union

RANDOM_GRAPHS = {
    "uniform": lambda size, seed: nx.gnm_random_graph(size, 4 * size, seed),
    "preferential": lambda size, seed: nx.barabasi_albert_graph(size, 2, seed),
    "regular": lambda size, seed: nx.random_regular_graph(3, size, seed),
}


def compute_ari(result, truth):
    return ec.agreement(result.labels.to_numpy() + 1, truth).ari


def count_cluster_components(result):
    network, labels = nx.Graph(result.graph.adjacency), result.labels.to_numpy()
    subgraphs = (network.subgraph(np.flatnonzero(labels == label)) for label in range(result.k))
    return list(map(nx.number_connected_components, subgraphs))


@pytest.mark.parametrize("kind", RANDOM_GRAPHS)
@pytest.mark.parametrize("size", [60, 400, 2000])
def test_a_random_graph_has_no_groups(kind, size):
    result = ec.cluster(RANDOM_GRAPHS[kind](size, 5))
    assert result.k == 1
    assert "no division" in result.reason
    assert [level.k for level in ec.cluster_levels(result.graph)] == [1]
    assert ec.cluster(result.graph, 3).k == 3


def test_tree_like_communities_do_not_widen_the_null_distribution_of_a_power_law_graph():
    graph = generate_power_law(10_000, 50_000, groups=10, inside=0.65)
    null = run_structure_test(graph, MAX_COPY_COUNT).result.null_distribution
    assert null.max() < 1.2 * null.min()
    assert ec.suggest_k(graph) == 10


def test_a_dangling_community_does_not_raise_the_separation_of_a_large_random_graph():
    assert compute_separation(generate_power_law(100_000, 500_000, seed=1).undirected) < 1.6


def test_random_weights_make_no_groups():
    assert ec.suggest_k(add_random_weights(nx.gnm_random_graph(300, 1500, 0), 2)) == 1
    assert ec.suggest_k(add_random_weights(nx.complete_graph(80), 1)) == 1


def test_weights_alone_can_make_groups():
    truth = np.arange(90) % 3
    weights = np.triu(np.random.default_rng(0).uniform(1, 2, (90, 90)) + 0.3 * (truth[:, None] == truth), 1)
    assert compute_ari(ec.cluster(sparse.csr_array(weights + weights.T)), truth) == 1


@pytest.mark.parametrize(
    ("sizes", "degree", "mixing", "min_ari"),
    [
        ([300] * 2, 14, 0.3, 0.95),
        ([25] * 80, 14, 0.25, 0.99),
        ([500, 120, 40], 14, 0.15, 0.95),
        ([900] * 3, 7, 0.4, 0.7),
    ],
)
def test_planted_groups_are_counted(sizes, degree, mixing, min_ari):
    graph, truth = make_block_model(sizes, degree, mixing)
    result = ec.cluster(graph)
    assert result.k == ec.suggest_k(graph) == len(sizes)
    assert compute_ari(result, truth) > min_ari


@pytest.mark.parametrize("cliques", [3, 100, 1200])
def test_a_ring_of_cliques_has_no_resolution_limit(cliques):
    assert compute_ari(ec.cluster(nx.ring_of_cliques(cliques, 5)), np.arange(5 * cliques) // 5) == 1


@pytest.mark.parametrize(("name", "k"), [("karate", 2), ("dolphins", 2), ("football", 12), ("polblogs", 2)])
def test_k_of_benchmark_graphs(name, k):
    graph = ec.load(name)
    result = ec.cluster(graph)
    assert result.k == k
    assert f"k = {k} " in result.reason
    assert result.labels.equals(ec.cluster(graph, k).labels)


@pytest.mark.parametrize("k", [None, 7, 150])
def test_clusters_are_connected(k):
    assert set(count_cluster_components(ec.cluster(ec.load("power"), k))) == {1}


def test_a_detached_clique_is_a_cluster_and_a_detached_pair_is_not():
    result = ec.cluster(
        make_disjoint_union(nx.ring_of_cliques(70, 6), nx.complete_graph(6), nx.path_graph(2))
    )
    assert result.k == ec.suggest_k(result.graph) == 71
    assert result.labels.tolist()[-8:] == [70] * 6 + [-1] * 2


def test_levels_find_both_scales_of_a_hierarchy():
    fine = np.arange(480) // 30
    probs = np.select([fine[:, None] == fine, fine[:, None] // 4 == fine // 4], [0.5, 0.05], 0.002)
    upper = sparse.csr_array(np.triu(np.random.default_rng(0).random(probs.shape) < probs, 1) * 1.0)
    graph = ec.load(upper + upper.T)
    levels = ec.cluster_levels(graph)
    assert len(levels) <= 6
    assert all(coarse.k < finer.k for coarse, finer in pairwise(levels))
    assert min(max(compute_ari(level, truth) for level in levels) for truth in (fine, fine // 4)) > 0.98
    assert levels[levels.chosen].labels.equals(ec.cluster(graph).labels)
    for level in levels:
        assert ec.cluster(graph, level=level.parameters["level"]).labels.equals(level.labels)


def test_level_must_exist_and_excludes_k():
    with pytest.raises(ec.EigencutError, match="has 1 level"):
        ec.cluster(AWKWARD["star"], level=2)
    with pytest.raises(ec.EigencutError, match="own k"):
        ec.cluster(ec.load("karate"), 2, level=1)


@pytest.mark.parametrize("name", ["rings-affinity", "two-components-k2"])
def test_well_separated_groups_of_unequal_size_are_recovered(name):
    graph = ec.load(CASES / f"{name}.csv", nodes=CASES / f"{name}.nodes.csv")
    assert compute_ari(ec.cluster(graph, 2), graph.attributes["group"]) == 1


@pytest.mark.parametrize("k", [None, 2])
def test_blobs_of_60_and_10(k):
    points, truth = datasets.make_blobs([60, 10], centers=[[0, 0], [7, 0]], random_state=0)
    assert compute_ari(ec.cluster(sparse.csr_array(rbf_kernel(points, gamma=1) - np.eye(70)), k), truth) == 1


@pytest.mark.parametrize("k", [None, 2])
def test_points(k):
    for points, truth in (
        datasets.make_moons(600, noise=0.07, random_state=0),
        datasets.make_blobs([900, 100], centers=[[0, 0], [6, 0]], random_state=1),
    ):
        assert compute_ari(ec.cluster(ec.load(points, shape="points"), k), truth) > 0.95


@pytest.mark.parametrize("columns", [2, 8])
def test_one_gaussian_is_one_cluster(columns):
    assert ec.suggest_k(ec.load(np.random.default_rng(0).normal(size=(700, columns)), shape="points")) == 1


def test_the_short_scan_of_large_graphs_recovers_from_a_poor_first_run(monkeypatch):
    graph = ec.generate("planted", groups=12, size=40, inside=0.4, between=0.005)
    leiden = scan.run_leiden

    def run_degraded_leiden(network, resolution, *arguments):
        labels = leiden(network, resolution, *arguments)
        return np.minimum(labels, 9) if resolution == 1 and len(network) == len(graph) else labels

    monkeypatch.setattr(scan, "_LARGE_GRAPH_NNZ", 0)
    monkeypatch.setattr(scan, "run_leiden", run_degraded_leiden)
    assert compute_ari(ec.cluster(graph), graph.attributes["group"]) == 1


@pytest.mark.parametrize("options", [{}, {"level": 1}, {"k": 5}, {"recipe": "regularized"}])
def test_a_result_names_the_method_that_repeats_it(options):
    result = ec.cluster("lesmis", **options)
    assert result.method == ("regularized" if "k" in options else "auto")
    assert ec.cluster("lesmis", recipe=result.method, **result.parameters).labels.equals(result.labels)


@pytest.mark.parametrize("side", [10, 20, 50])
@pytest.mark.parametrize("k", [2, 3])
def test_a_clique_on_a_grid_is_a_cluster(side, k):
    network = nx.disjoint_union(nx.grid_2d_graph(side, side), nx.complete_graph(5))
    network.add_edge(side * side // 2 + side // 2, side * side)
    result = ec.cluster(network, k)
    assert result.k == k
    assert np.flatnonzero(result.labels == result.labels.iloc[-1]).tolist() == list(network)[-5:]


@pytest.mark.parametrize(("size", "seed"), [(3000, 10), (10_000, 0)])
def test_a_dead_end_of_a_road_network_is_no_cluster(size, seed):
    assert ec.cluster(generate_roads(size, seed), 10).loads.min() > size / 100


def test_a_less_isolated_clique_does_not_hide_a_satellite():
    network = nx.disjoint_union_all([nx.grid_2d_graph(20, 20), nx.complete_graph(5), nx.complete_graph(5)])
    network.add_edges_from([(210, 400), (50, 405), (51, 406)])
    labels = ec.cluster(network, 2).labels
    assert labels.index[labels == labels[400]].tolist() == [*range(400, 405)]
