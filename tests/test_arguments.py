"""Nodes and labels in the forms that a notebook has them in, and results that a caller goes on to change."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import eigencut as ec
from eigencut.analysis.clusters import modularity

KARATE = ec.load("karate")
SIDES = ec.partition(KARATE, "sign").labels
CLUB = KARATE.attributes["club"]
FORMS = {
    "sorted Series": lambda column: column.sort_values(),
    "dict": lambda column: column.sort_index().to_dict(),
    "integer ids": lambda column: column.rename(int).sort_index(),
    "list": lambda column: column.tolist(),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_labels_are_matched_to_nodes_by_id(form):
    assert ec.score_cut(KARATE, form(SIDES)).cut == 10
    assert modularity(KARATE, form(SIDES)) == modularity(KARATE, SIDES.to_numpy())
    assert ec.agreement(SIDES, form(CLUB)).ari == pytest.approx(adjusted_rand_score(CLUB, SIDES))


def test_a_series_that_only_counts_its_rows_is_in_file_order():
    six = ec.load("six")  # its ids are 1 to 6
    assert ec.score_cut(six, ec.partition(six).labels.reset_index(drop=True)).cut == 2


@pytest.mark.parametrize(
    "truth",
    [
        ["b", "b", "a", "a", None],
        pd.Categorical(["b", "b", "a", "a", None]),
        [0.7, 0.7, 0.2, 0.2, np.nan],
        [10**12, 10**12, -5, -5, -1],
        pd.array([1, 1, 0, 0, None]),
    ],
)
def test_true_groups_can_have_any_names(truth):
    result = ec.agreement([0, 0, 1, 1, 1], truth)
    assert (result.ari, result.scored, result.match.tolist()) == (1, 4, [1, 0])


def test_a_node_that_the_truth_lacks_is_not_scored():
    assert ec.agreement(SIDES, CLUB.iloc[4:]).scored == 30


@pytest.mark.parametrize("labels", [SIDES.add_prefix("x"), pd.concat([SIDES, SIDES]), [0, 1], "club"])
def test_labels_that_do_not_match_the_nodes_raise(labels):
    for score, against in ((ec.score_cut, KARATE), (modularity, KARATE), (ec.agreement, SIDES)):
        with pytest.raises(ec.EigencutError, match="node"):
            score(against, labels)


@pytest.mark.parametrize(("first", "last"), [(np.int64(0), np.uint8(33)), ("n0", "n33")])
def test_a_node_can_be_a_number_or_a_label(first, last):
    graph = replace(KARATE, attributes=KARATE.attributes.assign(label="n" + KARATE.nodes))
    assert ec.partition(graph, "st", source=first, target=last).parameters == {"source": "0", "target": "33"}
    assert ec.explain(graph, "degree", last).total == 17
    assert ec.edit(graph, [["remove_nodes", first, last]]).edge_count == 78 - 16 - 17
    with pytest.raises(ec.EigencutError, match="two different"):
        ec.edit(graph, [["set_edge", first, "0"]])


@pytest.mark.parametrize(
    "compute",
    [
        lambda graph: ec.centrality(graph, "eigenvector").values,
        lambda graph: ec.centrality(graph, "harmonic").values,
        lambda graph: ec.partition(graph).labels,
        lambda graph: ec.cluster(graph).labels,
        lambda graph: ec.louvain(graph).labels,
        lambda graph: ec.layout(graph, "spectral").values,
    ],
)
def test_changing_a_result_changes_no_later_one(compute):
    graph = replace(KARATE)
    changed = compute(graph)
    before = changed.to_csv()
    changed.iloc[:] = 7
    changed.index.name = "mine"
    assert compute(graph).to_csv() == before
