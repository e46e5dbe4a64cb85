"""The Fiedler rules against dense eigenvectors and cuts summed one by one."""

from itertools import pairwise

import numpy as np
import pytest

import eigencut as ec
from eigencut.analysis.cuts import FIEDLER_RULES, bounds, score_cut, sweep
from tests.awkward import AWKWARD, build_test_graph
from tests.cuts.oracles import WEIGHTS, approx_relative, find_best_score, make_random_graph


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("matrix", ["laplacian", "normalized", "regularized"])
def test_every_threshold_is_scored_as_a_drawn_cut(weights, matrix):
    graph = make_random_graph(1, 25, weights)
    swept = sweep(graph, matrix)
    assert (np.diff(swept.entries) >= 0).all()
    for place in range(1, len(graph)):
        drawn = score_cut(graph, np.isin(np.arange(len(graph)), swept.order[place:]))
        scores = [column[place - 1] for column in (swept.cut, swept.ratio, swept.conductance, swept.volume)]
        assert scores == approx_relative([drawn.cut, drawn.ratio, drawn.conductance, drawn.volumes[0]], 1e-13)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("rule", FIEDLER_RULES)
def test_rules_follow_their_definitions(seed, rule):
    graph = make_random_graph(seed, 30)
    matrix = graph.undirected.toarray()
    masses = matrix.sum(axis=1) if rule == "conductance" else np.ones(30)
    laplacian = np.diag(matrix.sum(axis=1)) - matrix
    vector = np.linalg.eigh(laplacian / np.sqrt(np.outer(masses, masses)))[1][:, 1] / np.sqrt(masses)
    entries = np.sort(vector)

    def score_threshold(threshold):
        below = vector <= threshold
        return matrix[below][:, ~below].sum() / min(masses[below].sum(), masses[~below].sum())

    thresholds = {"sign": 0, "median": entries[14], "gap": entries[np.diff(entries).argmax()]}
    below = vector <= thresholds.get(rule, min(entries[:-1], key=score_threshold))
    result = ec.partition(graph, rule)
    assert result.labels.tolist() == (below != below[0]).tolist()
    lower = result.labels.iloc[sweep(graph, **result.parameters).order[: result.place]]
    assert result.sizes[lower.iloc[0]] == len(lower) == (lower == lower.iloc[0]).sum()


@pytest.mark.parametrize("size", [3, 7, 101])
def test_a_zero_entry_joins_the_negative_side(size):
    assert ec.partition(build_test_graph(pairwise(range(size)))).sizes == (size // 2 + 1, size // 2)


@pytest.mark.parametrize("nodes", ["abcde", "edcba"])
def test_the_middle_node_joins_the_side_that_cuts_less(nodes):
    graph = build_test_graph([("a", "b", 3), ("b", "c", 2), ("c", "d", 3), ("d", "e", 3)], nodes)
    assert ec.partition(graph, "median").cut == 2


@pytest.mark.parametrize("weights", WEIGHTS)
def test_bounds_enclose_the_optimum(weights):
    for seed in range(40):
        graph = make_random_graph(seed, 2 + seed % 9, weights)
        result, matrix = bounds(graph), graph.undirected.toarray()
        assert 0 <= result.ratio_low <= find_best_score(matrix, "ratio") * (1 + 1e-9)
        conductance = find_best_score(matrix, "conductance")
        assert 0 <= result.conductance_low <= conductance * (1 + 1e-9)
        assert conductance <= result.conductance_high * (1 + 1e-9)


@pytest.mark.parametrize("matrix", ["laplacian", "normalized", "regularized"])
def test_the_sign_finds_a_bridge_far_weaker_than_rounding(matrix):
    assert ec.partition(AWKWARD["extreme weights"], "sign", matrix=matrix).cut == 1e-9


def test_a_sweep_along_a_custom_order():
    graph = ec.load("lesmis")
    scores = ec.centrality(graph, "pagerank").values.iloc[5:]
    by_scores = sweep(graph, order=scores)
    by_ids = sweep(graph, order=scores.sort_values(kind="stable").index)
    assert by_scores.order.tolist() == by_ids.order.tolist()
    drawn = score_cut(
        graph, (scores.rank(method="first") > 30).astype(int).reindex(graph.nodes, fill_value=-1)
    )
    assert [by_ids.cut[29], by_ids.conductance[29]] == approx_relative([drawn.cut, drawn.conductance])
    with pytest.raises(ec.EigencutError, match="twice"):
        sweep(graph, order=[graph.nodes[0]] * 2)


def test_a_sweep_can_follow_a_result():
    scores = ec.centrality(karate := ec.load("karate"), "pagerank", source="0")
    assert ec.sweep(karate, order=scores).order.tolist() == np.argsort(scores.values, kind="stable").tolist()
