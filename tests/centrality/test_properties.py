"""Seeded comparisons with networkx, igraph, exact fractions and dense solvers."""

from fractions import Fraction

import igraph
import networkx as nx
import numpy as np
import pytest
from pytest import approx

import eigencut as ec
from eigencut.analysis.centrality import power_steps
from eigencut.analysis.centrality.kernels import krylov, neumann
from eigencut.analysis.centrality.kernels.arc_list import ArcList
from eigencut.analysis.compute import parallel
from tests.awkward import AWKWARD, build_test_graph
from tests.centrality.graphs import draw_real_weight, from_networkx, generate_network, score_nodes


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weight", [None, draw_real_weight, lambda rng: rng.integers(1, 4)])
@pytest.mark.parametrize("mean_degree", [1.2, 5])
def test_many_batches_agree_with_igraph(directed, weight, mean_degree):
    graph = from_networkx(generate_network(1, 700, mean_degree, directed, weight), "distance")
    peer = igraph.Graph(len(graph), np.column_stack(graph.edges[:2]).tolist(), directed=directed)
    lengths = graph.edges.weight.tolist()
    betweenness = peer.betweenness(weights=lengths)
    assert score_nodes(graph, "betweenness", scale="raw") == approx(betweenness, rel=1e-9)
    harmonic = peer.harmonic_centrality(mode="in", weights=lengths, normalized=False)
    assert score_nodes(graph, "harmonic") == approx(harmonic, rel=1e-9)


@pytest.mark.parametrize("weights", ["strength", "distance"])
@pytest.mark.parametrize("pool", ["1 2 3 4 6", "0.1 0.2 0.3 0.5 0.7", "1e-9 2e-9 3e-9 6e-9 1 2 5e8 1e9"])
@pytest.mark.parametrize("seed", range(4))
def test_ties_and_extreme_weights_agree_with_exact_fractions(weights, pool, seed):
    network = generate_network(seed, 24, 3.5, seed % 2 == 1, lambda rng: float(rng.choice(pool.split())))
    for edge in network.edges.values():
        edge["length"] = Fraction(str(edge["weight"])) ** (1 if weights == "distance" else -1)
    graph = from_networkx(network, weights)
    betweenness = nx.betweenness_centrality(network, weight="length", normalized=False)
    assert score_nodes(graph, "betweenness", scale="raw") == approx(list(betweenness.values()))
    closeness = [float(value) for value in nx.closeness_centrality(network, distance="length").values()]
    assert score_nodes(graph, "closeness") == approx(closeness, rel=1e-12, abs=0)


@pytest.mark.parametrize("directed", [False, True])
def test_a_tiny_length_difference_breaks_a_tie_between_long_paths(directed):
    rows = [("s", "p", 1e-9), ("s", "q", 2e-9), ("p", "t", 1e9), ("q", "t", 1e9)]
    graph = build_test_graph(rows, directed=directed, weights="distance")
    scores = ec.centrality(graph, "betweenness", scale="raw").values
    assert (scores["p"], scores["q"]) == (1, 0)


def draw_extreme_weight(rng):
    return 10 ** rng.uniform(-9, 9)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("size", [12, 150])
@pytest.mark.parametrize("weight", [draw_real_weight, draw_extreme_weight])
@pytest.mark.parametrize("seed", range(3))
def test_walk_measures_solve_their_equations(directed, size, weight, seed):
    graph = from_networkx(generate_network(seed, size, 3, directed, weight))
    transpose = graph.adjacency.T.toarray()
    vector = score_nodes(graph, "eigenvector")
    eigenvalue = vector @ transpose @ vector
    assert vector.min() >= 0
    assert transpose @ vector == approx(eigenvalue * vector, abs=1e-9 * transpose.max())
    katz = ec.centrality(graph, "katz")
    if weight is draw_real_weight or not directed:  # where the dense solvers can be trusted
        assert eigenvalue == approx(np.linalg.eigvals(transpose).real.max())
        walks = np.linalg.solve(np.eye(size) - 0.85 / eigenvalue * transpose, np.ones(size))
        assert katz.values.to_numpy() == approx(walks / np.linalg.norm(walks))


def test_slowly_converging_sums():
    network = nx.lollipop_graph(5, 300)
    graph, matrix = from_networkx(network), nx.to_numpy_array(network)
    alpha = 0.99999 / np.linalg.eigvalsh(matrix)[-1]
    walks = np.linalg.solve(np.eye(305) - alpha * matrix, np.ones(305))
    assert score_nodes(graph, "katz", alpha=alpha) == approx(walks / np.linalg.norm(walks), rel=1e-5)
    visits = np.linalg.solve(np.eye(305) - 0.9999 * matrix / matrix.sum(axis=0), np.ones(305))
    assert score_nodes(graph, "pagerank", damping=0.9999) == approx(visits / visits.sum())


@pytest.mark.parametrize(("size", "decades"), [(300, 0.3), (2, 9), (7, 9), (100, 9)])
def test_a_weighted_ring_has_the_geometric_mean_as_its_eigenvalue(size, decades):
    strengths = 10 ** np.random.default_rng(0).uniform(-decades, decades, size)
    graph = build_test_graph(
        [(node, (node + 1) % size, strengths[node]) for node in range(size)], directed=True
    )
    vector = score_nodes(graph, "eigenvector")
    eigenvalue = np.exp(np.log(strengths).mean())
    assert strengths * vector / np.roll(vector, -1) == approx(eigenvalue, abs=0, rel=1e-6)


@pytest.mark.parametrize("bridge", [30, 200])
def test_distant_equal_cliques_get_equal_scores(bridge):
    result = ec.centrality(from_networkx(nx.barbell_graph(10, bridge)), "eigenvector")
    assert result.values.to_numpy() == approx(result.values.to_numpy()[::-1], abs=1e-9)
    assert "nearly not unique" in result.notes[0]


def test_tiny_eigenvector_scores_have_small_relative_errors():
    graph = from_networkx(nx.lollipop_graph(10, 100))
    result = ec.centrality(graph, "eigenvector")
    vector = result.values.to_numpy()
    assert vector[-1] < 1e-90
    assert graph.adjacency @ vector / vector == approx(vector @ graph.adjacency @ vector)
    assert not result.notes


def test_of_two_equal_cycles_the_one_downstream_scores():
    graph = build_test_graph(["ab", "ba", "bc", "cd", "dc", "de"], directed=True)
    assert score_nodes(graph, "eigenvector") == approx(np.array([0, 0, 1, 1, 1]) / 3**0.5)
    assert score_nodes(graph, "eigenvector", direction="out") == approx(np.array([1, 1, 0, 0, 0]) / 2**0.5)


def test_only_the_leading_component_scores():
    result = ec.centrality(AWKWARD["disconnected"], "eigenvector")
    assert set(result.values.index[result.values == 0]) == {"alone", "x", "y"}
    assert "3 nodes" in result.notes[0]


def test_katz_overflow_offers_an_alpha_that_works():
    chain = build_test_graph([(node, node + 1, 1e9) for node in range(60)], directed=True)
    with pytest.raises(ec.EigencutError, match="too large") as raised:
        ec.centrality(chain, "katz")
    assert score_nodes(chain, "katz", **next(iter(raised.value.remedies.values()))).argmax() == 60


def test_power_steps_approach_the_eigenvector():
    karate = ec.load("karate")
    steps, degrees = power_steps(karate, 80), score_nodes(karate, "degree")
    assert steps.shape == (81, 34)
    assert steps[1] == approx(degrees / np.linalg.norm(degrees))
    assert steps[-1] == approx(score_nodes(karate, "eigenvector"))
    assert not power_steps(AWKWARD["DAG"])[-1].any()


@pytest.mark.parametrize("measure", ["harmonic", "betweenness"])
def test_results_are_bitwise_equal_for_any_core_count(measure, monkeypatch):
    network, results = nx.gnm_random_graph(1500, 30000, seed=0), []
    for cores in (1, 3):
        monkeypatch.setattr(parallel, "count_cores", lambda cores=cores: cores)
        results.append(score_nodes(from_networkx(network), measure))
    assert np.array_equal(*results)


def test_the_eigenvector_note_follows_the_direction():
    graph = ec.load(nx.DiGraph([(0, 1), (1, 2), (2, 0), (2, 3)]))
    assert not ec.centrality(graph, "eigenvector").notes
    (note,) = ec.centrality(graph, "eigenvector", direction="out").notes
    assert "that lead to it can score, which leaves 1 node at 0" in note


def test_lanczos_gives_the_same_vector_when_its_basis_does_not_fit(monkeypatch):
    network = nx.barabasi_albert_graph(500, 2, seed=0)
    monkeypatch.setattr(krylov, "_MAX_BASIS_BYTES", 8 * 500 * 5)
    value, vector = krylov.run_lanczos(ArcList.from_graph(ec.load(network)), 240)
    expected_values, expected = np.linalg.eigh(nx.to_numpy_array(network))
    assert value == approx(expected_values[-1], rel=1e-13)
    assert np.abs(vector) == approx(np.abs(expected[:, -1]), abs=1e-12)


@pytest.mark.parametrize(
    ("network", "is_factored"),
    [(nx.grid_2d_graph(30, 30), True), (nx.random_regular_graph(4, 900, 0), False)],
)
def test_a_large_small_world_is_never_factored(monkeypatch, network, is_factored):
    monkeypatch.setattr(neumann, "_MAX_DENSE_CYCLES", 500)
    monkeypatch.setattr(neumann, "_MAX_DENSE_NODES", 500)
    solution = neumann.solve_directly(ec.load(network).adjacency / 5, np.ones(900))
    assert np.isfinite(solution).all() == is_factored
