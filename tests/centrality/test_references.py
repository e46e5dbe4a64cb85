"""Published values, closed forms, and the small graphs that other tools get wrong."""

import pickle
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from pytest import approx

import eigencut as ec
from eigencut.analysis.centrality import MEASURES
from eigencut.analysis.centrality.kernels.gauss_seidel import try_gauss_seidel
from tests.awkward import AWKWARD, build_test_graph
from tests.centrality.graphs import CASES, from_networkx, score_nodes


@pytest.mark.parametrize(
    ("name", "measure", "scale", "node", "expected"),
    [
        ("karate", "closeness", "standard", "0", 0.568966),
        ("karate", "closeness", "textbook", "0", 1 / 58),
        ("karate", "betweenness", "standard", "0", 0.437635),
        ("karate", "betweenness", "raw", "0", 231.071429),
        ("karate", "betweenness", "textbook", "0", 0.411892),
        ("karate", "eigenvector", "standard", "33", 0.373363),
        ("football", "closeness", "standard", "LouisianaTech", 0.436782),
        ("football", "betweenness", "standard", "NotreDame", 0.033533),
        ("football", "eigenvector", "standard", "Nevada", 0.127693),
    ],
)
def test_highest_score(name, measure, scale, node, expected):
    scores = ec.centrality(ec.load(name), measure, scale=scale).values
    assert (scores.idxmax(), scores.max()) == (node, approx(expected, abs=5e-7))


def test_karate_zeros_and_second_highest_score():
    karate = ec.load("karate")
    assert (score_nodes(karate, "betweenness") == 0).sum() == 12
    assert ec.centrality(karate, "eigenvector").values["0"] == approx(0.355491, abs=5e-7)


@pytest.mark.parametrize(
    ("file", "weights", "expected"),
    [
        ("weight-strength-or-distance", "strength", {"strong": 1, "weak": 0}),
        ("weight-strength-or-distance", "distance", {"strong": 0, "weak": 1}),
        ("weight-strength-or-distance", "ignore", {"strong": 0.5, "weak": 0.5}),
        ("betweenness-float-tie", "distance", {"s": 1, "p": 0.5, "q": 0.5, "t": 0}),
    ],
)
def test_betweenness_cases(file, weights, expected):
    scores = ec.centrality(ec.load(CASES / f"{file}.csv", weights=weights), "betweenness", scale="raw").values
    assert scores[list(expected)].to_dict() == approx(expected)


@pytest.mark.parametrize("length", [1, 0.1])
def test_path_counts_overflow_floats(length):
    chain = ec.load(CASES / "betweenness-path-count-overflow.csv")
    pairs = zip(chain.nodes[chain.edges.source], chain.nodes[chain.edges.target], strict=True)
    graph = build_test_graph([(*pair, length) for pair in pairs], weights="distance")
    expected = {"j0": 0.5, "j1": 9262, "j515": 2387026, "u0": 1544, "u514": 1192739}
    scores = ec.centrality(graph, "betweenness", scale="raw").values
    assert scores[list(expected)].to_dict() == approx(expected, rel=1e-10)


def test_path_counts_overflow_across_wide_layers():
    width, layers = 5, 450  # 5^448 paths from end to end
    rows = [
        (node, node // width * width + width + k)
        for node in range(width * (layers - 1))
        for k in range(width)
    ]
    scores = score_nodes(build_test_graph(rows, range(width * layers)), "betweenness", scale="raw")[::width]
    before = np.arange(layers)
    # Pairs on either side share this layer's nodes; a pair within a neighboring layer shares two layers'.
    expected = width * before * before[::-1] + width * (width - 1) / (2 * width)
    assert scores[2:-2] == approx(expected[2:-2], rel=1e-10)


def test_path_counts_overflow_with_trees_attached():
    chain = ec.load(CASES / "betweenness-path-count-overflow.csv")
    rows = [*zip(chain.nodes[chain.edges.source], chain.nodes[chain.edges.target], strict=True)]
    graph = build_test_graph([*rows, ("left", "j0"), ("right", "j1030")])
    # Each side of j515 grows from 1,545 nodes to 1,546.
    assert ec.centrality(graph, "betweenness", scale="raw").values["j515"] == approx(1546**2 + 1, rel=1e-10)


def test_zero_length_error_names_the_edge():
    with pytest.raises(ec.EigencutError, match="p–q"):
        ec.centrality(ec.load(CASES / "betweenness-zero-length.csv", weights="distance"), "betweenness")


def test_closeness_with_direction_and_components():
    graph = ec.load(CASES / "closeness-direction-and-components.gml")
    assert score_nodes(graph, "closeness", direction="out") == approx([0.45, 4 / 15, 0.2, 0, 0.2, 0])
    assert score_nodes(graph, "closeness") == approx([0, 0.2, 0.4, 0.36, 0, 0.2])
    textbook = ec.centrality(graph, "closeness", scale="textbook")
    assert not textbook.values.any()
    assert "infinite" in textbook.notes[0]


def test_eigenvector_of_a_bipartite_path():
    scores = ec.centrality(ec.load(CASES / "eigenvector-bipartite-path.csv"), "eigenvector").values
    wave = np.sin(np.array([int(node[1:]) for node in scores.index]) * np.pi / 26)
    assert scores.to_numpy() == approx(wave / np.linalg.norm(wave))


@pytest.mark.parametrize(
    ("file", "reason"),
    [("eigenvector-tied-components.csv", "not unique"), ("eigenvector-dag.gml", "not defined")],
)
def test_eigenvector_errors_offer_measures_that_work(file, reason):
    graph = ec.load(CASES / file)
    with pytest.raises(ec.EigencutError, match=reason) as raised:
        ec.centrality(graph, "eigenvector")
    offered = [ec.centrality(graph, **remedy).method for remedy in raised.value.remedies.values()]
    assert offered == ["pagerank", "katz"]


def test_katz_alpha():
    graph = ec.load(CASES / "katz-alpha-too-large.csv")
    with pytest.raises(ec.EigencutError, match=r"below 0\.090846"):
        ec.centrality(graph, "katz", alpha=0.1)
    assert ec.centrality(graph, "katz").parameters["alpha"] == approx(0.85 * 0.090846, rel=1e-5)
    assert ec.centrality(AWKWARD["DAG"], "katz").parameters["alpha"] == 0.1


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("mean_degree", [3, 20])
@pytest.mark.parametrize("fraction", [0.05, 0.4, 0.99])
def test_katz_solves_its_system_for_a_small_or_large_alpha(fraction, mean_degree, weighted):
    graph = ec.load(nx.gnm_random_graph(120, 60 * mean_degree, seed=0))
    if weighted:
        weights = np.random.default_rng(0).uniform(0.1, 9, graph.edge_count)
        graph = replace(graph, edges=graph.edges._replace(weight=weights), weights="strength")
    dense = graph.adjacency.toarray()
    alpha = fraction / np.linalg.eigvalsh(dense)[-1]
    walks = np.linalg.solve(np.eye(len(graph)) - alpha * dense, np.ones(len(graph)))
    assert (try_gauss_seidel(graph, alpha) is not None) == (fraction < 0.5)
    shuffled = graph.edges.take(np.random.default_rng(0).permutation(graph.edge_count))
    for case in (graph, replace(graph, edges=shuffled)):
        assert score_nodes(case, "katz", alpha=alpha) == approx(walks / np.linalg.norm(walks), rel=1e-11)


def test_a_long_cycle_has_a_closed_form():
    graph = from_networkx(nx.cycle_graph(601))
    assert score_nodes(graph, "betweenness", scale="raw") == approx([299 * 300 / 2] * 601)


def test_a_long_path_has_closed_forms():
    size = 1500
    graph, left = from_networkx(nx.path_graph(size)), np.arange(size)
    right = left[::-1]
    assert score_nodes(graph, "betweenness", scale="raw") == approx(left * right)
    closeness = 2 / (left * (left + 1) + right * (right + 1))
    assert score_nodes(graph, "closeness", scale="raw") == approx(closeness)
    wave = np.sin((left + 1) * np.pi / (size + 1))
    assert score_nodes(graph, "eigenvector") == approx(wave / np.linalg.norm(wave), rel=1e-7)


@pytest.mark.parametrize("measure", MEASURES.selector.choices)
def test_mutating_a_result_does_not_change_later_results(measure):
    graph = ec.load("karate")
    first = ec.centrality(graph, measure, scale="raw", direction="out")
    expected = pickle.loads(pickle.dumps(first))
    first.values.iloc[:] = -1
    assert ec.centrality(graph, measure, scale="raw", direction="out").values.equals(expected.values)


@pytest.mark.parametrize(
    ("graph", "parameters", "message"),
    [
        (AWKWARD["no nodes"], {}, "no nodes"),
        (AWKWARD["path"], {"measure": "katz", "scale": "huge"}, "scale cannot be"),
        (AWKWARD["path"], {"measure": "degree", "alpha": 1}, "no parameter"),
        (build_test_graph([("a", "b", 1e300), ("b", "c", 1)]), {}, "Rescale"),
    ],
)
def test_invalid_input_raises(graph, parameters, message):
    with pytest.raises(ec.EigencutError, match=message):
        ec.centrality(graph, **parameters)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("measure", MEASURES.selector.choices)
def test_every_measure_accepts_one_underflowing_weight(measure):
    scores = score_nodes(ec.load(CASES / "affinity-underflow.csv"), measure)
    assert np.isfinite(scores).all()
    assert measure != "pagerank" or scores.max() == approx(0.147, abs=5e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("measure", MEASURES.selector.choices)
def test_the_smallest_subnormal_weight(measure):
    rows = [("a", "b", 1), ("b", "c", 2), ("c", "d", 1)]
    chord, bridge = (build_test_graph([*rows, ("a", end, 5e-324)]) for end in "de")
    if MEASURES[measure].search:
        assert score_nodes(chord, measure) == approx(score_nodes(build_test_graph(rows), measure))
        with pytest.raises(ec.EigencutError, match="a–e"):
            ec.centrality(bridge, measure)
    else:
        assert np.isfinite(score_nodes(bridge, measure)).all()


@pytest.mark.parametrize(
    ("measure", "scale", "formula"),
    [
        ("closeness", "standard", "c(i) = (n − 1) / Σⱼ d(i, j)"),
        ("closeness", "textbook", "c(i) = 1 / Σⱼ d(i, j)"),
        ("betweenness", "standard", "b(i) = 2 / ((n − 1)(n − 2)) · Σⱼₖ σ(i; j, k) / σ(j, k)"),
        ("betweenness", "textbook", "b(i) = 2 / (n(n − 1)) · Σⱼₖ σ(i; j, k) / σ(j, k)"),
        ("betweenness", "raw", "b(i) = Σⱼₖ σ(i; j, k) / σ(j, k)"),
        ("degree", "standard", "k(i) = Σⱼ Aᵢⱼ / (n − 1)"),
    ],
)
def test_the_formula_follows_the_scale(measure, scale, formula):
    assert ec.centrality("karate", measure, scale=scale).formula == formula
