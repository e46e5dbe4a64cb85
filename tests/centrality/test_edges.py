"""Edge betweenness, against the definition, igraph and closed forms."""

import math
from collections import Counter
from itertools import pairwise

import igraph
import networkx as nx
import numpy as np
import pytest
from pytest import approx

import eigencut as ec
from eigencut.analysis.centrality import EDGE_MEASURES, edge_centrality, explain_edge
from tests.awkward import AWKWARD, build_test_graph
from tests.centrality.definitions import find_shortest_paths
from tests.centrality.graphs import CASES, draw_real_weight, from_networkx, generate_network
from tests.contract import check_contract
from tests.definitions import build_strengths


def check_edges(graph, method, options):
    result, fractions = edge_centrality(graph, method, **options), Counter()
    for _, paths in find_shortest_paths(build_strengths(graph, "out")).values():
        for arc in (arc for path in paths for arc in pairwise(path)):
            fractions[arc] += 1 / len(paths)
    divisor = 1 if options["scale"] == "raw" else (math.perm if graph.directed else math.comb)(len(graph), 2)
    assert len(result.values) == np.count_nonzero(build_strengths(graph, "out")) / (
        1 if graph.directed else 2
    )
    for (source, target), value in result.values.items():
        assert value == approx(fractions[graph.position(source), graph.position(target)] / divisor)
        explanation = explain_edge(graph, method, source, target, **options)
        assert explanation.value == value
        assert sum(term.amount for term in explanation.terms) == approx(value * divisor)
    assert len(result.by_edge) == graph.edge_count
    return result


@pytest.mark.parametrize("name", AWKWARD)
def test_contract(name):
    check_contract(check_edges, EDGE_MEASURES["betweenness"], name)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weight", [None, draw_real_weight, lambda rng: rng.integers(1, 4)])
@pytest.mark.parametrize("mean_degree", [1.2, 5])
def test_many_batches_agree_with_igraph(directed, weight, mean_degree):
    graph = from_networkx(generate_network(1, 400, mean_degree, directed, weight), "distance")
    peer = igraph.Graph(len(graph), np.column_stack(graph.edges[:2]).tolist(), directed=directed)
    expected = peer.edge_betweenness(weights=graph.edges.weight.tolist())
    assert edge_centrality(graph, scale="raw").values.to_numpy() == approx(expected, rel=1e-9)


def test_the_edges_add_up_to_all_distances_when_path_counts_overflow():
    graph = ec.load(CASES / "betweenness-path-count-overflow.csv")
    distances = 1 / ec.centrality(graph, "closeness", scale="raw").values
    assert edge_centrality(graph, scale="raw").values.sum() == approx(distances.sum() / 2, rel=1e-10)


def test_an_edge_is_explained_by_its_top_pairs_and_is_in_their_paths():
    network = generate_network(2, 22, 4)
    graph = from_networkx(network)
    for edge, endpoints in list(enumerate(zip(*graph.edges[:2], strict=True)))[::5]:
        fractions = [
            sum(endpoints in pairwise(path) for path in paths) / len(paths)
            for _, paths_by_target in nx.all_pairs_all_shortest_paths(network)
            for paths in paths_by_target.values()
        ]
        terms = [term for term in explain_edge(graph, "betweenness", *endpoints).terms if term.nodes]
        assert [term.amount for term in terms] == approx(sorted(filter(None, fractions), reverse=True)[:9])
        assert all(edge in term.edges for term in terms)


def test_an_estimate_is_unbiased_and_its_error_is_calibrated():
    graph = from_networkx(generate_network(0, 300, 4))
    exact = edge_centrality(graph).values
    results = [edge_centrality(graph, samples=64, seed=seed) for seed in range(12)]
    assert np.mean([result.values.sum() for result in results]) == approx(exact.sum(), rel=0.03)
    assert 0.2 < np.median([(result.values - exact).abs().max() / result.error for result in results]) < 1.2


def test_explaining_a_missing_edge_raises():
    with pytest.raises(ec.EigencutError, match="No edge leads from “b” to “a”"):
        explain_edge(build_test_graph(["ab"], directed=True), "betweenness", "b", "a")
