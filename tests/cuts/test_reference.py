"""Known values: the karate club, the six-node example and the cases."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import eigencut as ec
from eigencut.analysis.cuts import FIEDLER_RULES, RULES, bounds, score_cut, sweep
from tests.awkward import AWKWARD, build_test_graph

CASES = Path(__file__).parents[1] / "cases"
KARATE = {weights: ec.load("karate", weights=weights) for weights in ("ignore", "strength")}


def find_misassigned(result):
    """The nodes on the other side from their club."""
    club = result.graph.attributes["club"]
    return set(club.index[(club == club.iloc[0]) != (result.labels == 0)])


def get_smaller_side(result):
    return list(result.labels.index[result.labels == np.argmin(result.sizes)])


@pytest.mark.parametrize(
    ("weights", "rule", "sizes", "cut", "misassigned"),
    [
        ("ignore", "sign", (15, 19), 10, {"2", "8"}),
        ("ignore", "median", (17, 17), 11, set()),
        ("ignore", "ratio", (16, 18), 10, {"8"}),
        ("strength", "sign", (16, 18), 22, {"8"}),
        ("strength", "median", (17, 17), 25, set()),
        ("strength", "st", (16, 18), 22, {"8"}),
    ],
)
def test_karate_splits(weights, rule, sizes, cut, misassigned):
    result = ec.partition(KARATE[weights], rule)
    assert (result.sizes, result.cut, result.undecided) == (sizes, cut, ())
    assert find_misassigned(result) == misassigned


@pytest.mark.parametrize(
    ("rule", "parameters", "score", "unweighted", "weighted"),
    [
        ("ratio", {}, "ratio", 0.625, 1.375),
        ("conductance", {}, "conductance", 0.131579, 0.1),
        ("gap", {}, "cut", 2, 6),
        ("mincut", {}, "cut", 1, 3),
        ("st", {"source": "0", "target": "33"}, "cut", 10, 22),
        ("exact", {}, "ratio", 10 / 17, 23 / 17),
        ("exact", {"objective": "conductance"}, "conductance", 10 / 78, 0.1),
    ],
)
def test_karate_scores(rule, parameters, score, unweighted, weighted):
    results = [ec.partition(graph, rule, **parameters) for graph in KARATE.values()]
    assert [getattr(result, score) for result in results] == pytest.approx([unweighted, weighted], abs=5e-7)
    assert [result.proven for result in results] == [True if rule == "exact" else None] * 2


def test_karate_single_nodes():
    assert get_smaller_side(ec.partition(KARATE["ignore"], "gap")) == ["16"]
    assert get_smaller_side(ec.partition(KARATE["ignore"], "mincut")) == ["11"]
    assert len(get_smaller_side(ec.partition(KARATE["strength"], "gap"))) == 1


def test_karate_ties_and_default_terminals():
    result = ec.partition(KARATE["ignore"], "st")
    assert result.parameters == {"source": "0", "target": "33"}
    assert result.undecided == ("2", "9")
    assert result.labels[["0", "2", "9", "33"]].tolist() == [0, 0, 0, 1]
    assert "from 0 to 33" in result.notes[0]
    assert "2 and 9" in result.notes[1]


@pytest.mark.parametrize(
    ("weights", "laplacian", "normalized"), [("ignore", 0.468525, 0.132272), ("strength", 1.187107, 0.110074)]
)
def test_karate_bounds(weights, laplacian, normalized):
    expected = (laplacian, normalized, laplacian / 2, normalized / 2, (2 * normalized) ** 0.5)
    assert bounds(KARATE[weights]) == pytest.approx(expected, abs=2e-6)


@pytest.mark.parametrize("rule", [*FIEDLER_RULES, "exact"])
def test_six_node_example(rule):
    graph = build_test_graph(["12", "13", "15", "23", "34", "45", "46", "56"], nodes="123456")
    result = ec.partition(graph, rule)
    assert (result.labels.tolist(), result.cut, result.conductance) == ([0, 0, 0, 1, 1, 1], 2, 0.25)


def test_real_capacities():
    result = ec.partition(ec.load(CASES / "st-cut-float-capacity.csv"), "st", source="s", target="t")
    assert result.cut == pytest.approx(2.3)
    assert get_smaller_side(result) == ["t"]


@pytest.mark.parametrize(
    ("case", "phrase"),
    [("fiedler-near-repeated", "nearly coincide"), ("spectrum-repeated-eigenvalues", "not unique")],
)
def test_ill_conditioned_vectors_are_noted(case, phrase):
    assert phrase in " ".join(ec.partition(ec.load(CASES / f"{case}.csv")).notes)


@pytest.mark.parametrize("rule", [*FIEDLER_RULES, "exact"])
def test_other_components_are_left_out(rule):
    result = ec.partition(AWKWARD["disconnected"], rule)
    assert result.labels.tolist() == [-1, -1, -1, 0, 0, 0, 1, 1, 1]
    assert "leaves out 3 nodes" in " ".join(result.notes)


@pytest.mark.parametrize("rule", RULES.selector.choices)
def test_results_can_be_pickled_and_mutated(rule):
    result = ec.partition(KARATE["ignore"], rule)
    copied = pickle.loads(pickle.dumps(result))
    result.labels.iloc[:] = 7
    assert copied.method == rule
    assert copied.labels.equals(ec.partition(KARATE["ignore"], rule).labels)
    assert not sweep(KARATE["ignore"]).order.flags.writeable


def test_a_drawn_cut_keeps_its_side_numbers_and_drops_unlabeled_nodes():
    result = score_cut(AWKWARD["complete"], np.array([1, 1, 0, 0, 0, -1]))
    assert result.labels.tolist() == [1, 1, 0, 0, 0, -1]
    assert (result.cut, result.sizes, result.volumes) == (6, (3, 2), (12, 8))
    assert (result.ratio, result.conductance) == (3, 0.75)


@pytest.mark.parametrize(
    ("labels", "phrase"),
    [([0, 0], "empty"), ([1, -1], "empty"), ([0, 2], "0, 1 or -1"), ([0, 1, 1], "each of the 2")],
)
def test_invalid_labels_are_rejected(labels, phrase):
    with pytest.raises(ec.EigencutError, match=phrase):
        score_cut(AWKWARD["two nodes"], labels)


@pytest.mark.parametrize(
    ("rule", "parameters", "phrase"),
    [
        ("st", {"source": 3, "target": "3"}, "two different nodes"),
        ("st", {"source": "nobody"}, "no node “nobody”"),
        ("sign", {"matrix": "adjacency"}, "one of laplacian"),
        ("mincut", {"source": "0"}, "no parameter"),
        ("exact", {"time_limit": 121}, "up to 120"),
        ("best", {}, "one of sign"),
    ],
)
def test_invalid_parameters_are_rejected(rule, parameters, phrase):
    with pytest.raises(ec.EigencutError, match=phrase):
        ec.partition(KARATE["ignore"], rule, **parameters)


def test_weights_that_overflow_are_rejected():
    with pytest.raises(ec.EigencutError, match="too large"):
        ec.partition(build_test_graph([("a", "b", 1e308), ("b", "c", 1e308)]), "mincut")
