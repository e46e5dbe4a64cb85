import networkx as nx
import numpy as np
import pytest
from pytest import approx

import eigencut as ec
from eigencut.analysis.centrality import affordable_samples
from eigencut.analysis.compute.progress import report_progress_to
from eigencut.analysis.transforms.merging import build_graph
from tests.awkward import build_test_graph
from tests.centrality.graphs import draw_real_weight, from_networkx, generate_network, score_nodes

PATH_MEASURES = ["closeness", "harmonic", "betweenness"]


@pytest.mark.parametrize("measure", PATH_MEASURES)
@pytest.mark.parametrize(("directed", "weight"), [(False, None), (True, draw_real_weight)])
def test_estimates_are_unbiased_and_their_error_is_calibrated(measure, directed, weight):
    graph = from_networkx(generate_network(0, 400, 5, directed, weight))
    exact = score_nodes(graph, measure)
    estimates = [ec.centrality(graph, measure, samples=64, seed=seed) for seed in range(12)]
    ratios = np.array([np.abs(estimate.values - exact).max() / estimate.error for estimate in estimates])
    assert 0.2 < np.median(ratios) < 1.2
    assert np.mean([estimate.values.sum() for estimate in estimates]) == approx(exact.sum(), rel=0.03)
    assert estimates[0].samples == 64
    assert "estimate" in estimates[0].notes[0]


@pytest.mark.parametrize("measure", PATH_MEASURES)
def test_small_components_are_exact(measure):
    graph = from_networkx(nx.disjoint_union(nx.path_graph(5), nx.cycle_graph(100)))
    assert score_nodes(graph, measure, samples=8)[:5] == approx(score_nodes(graph, measure)[:5])
    result = ec.centrality(graph, measure, samples=100)
    assert (result.samples, result.error) == (None, None)


def test_row_order_does_not_change_the_sample():
    rows = list(nx.karate_club_graph().edges)
    first, second = (ec.centrality(build_test_graph(order), samples=8).values for order in (rows, rows[::-1]))
    assert first.to_dict() == approx(second.to_dict())


def test_a_new_scale_or_harmonic_after_closeness_reuses_the_search():
    graph, stages = from_networkx(nx.path_graph(9)), []
    with report_progress_to(lambda stage, _: stages.append(stage)):
        ec.centrality(graph)
        report_count = len(stages)
        ec.centrality(graph, scale="raw")
        ec.centrality(graph, "harmonic")
    assert len(stages) == report_count > 0


def test_widely_spread_weights_lead_to_sampling():
    size, rng = 25_000, np.random.default_rng(0)
    names, endpoints = [str(node) for node in range(size)], rng.integers(size, size=(2, 5 * size))
    narrow, wide = (10 ** rng.uniform(-decades, decades, 5 * size) for decades in (0.001, 6))
    tree = np.arange(1, size), rng.integers(np.arange(1, size))
    assert affordable_samples(build_graph(names, *tree, narrow[: size - 1]), "closeness") is None
    assert affordable_samples(build_graph(names, *endpoints, wide), "closeness") < size / 10


def test_only_costly_work_is_sampled():
    size = 200_000
    names, rng = [str(node) for node in range(size)], np.random.default_rng(0)
    expander = build_graph(names, *rng.integers(size, size=(2, 3 * size)))
    matching = build_graph(names, np.arange(0, size, 2), np.arange(1, size, 2))
    assert all(16 <= affordable_samples(expander, measure) < size / 10 for measure in PATH_MEASURES)
    assert affordable_samples(expander, "pagerank") is None
    assert affordable_samples(matching, "betweenness") is None
    assert affordable_samples(ec.load("football"), "betweenness") is None
