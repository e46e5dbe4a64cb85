"""The Centrality and Graph views on the awkward graphs, and on one that is large enough to sample."""

import networkx as nx
import pytest

import eigencut as ec
from eigencut.analysis.centrality.declaration import SAMPLES
from tests.awkward import AWKWARD
from tests.contract import UNUSABLE
from tests.page.direct import DirectService, get_reply, render_text


@pytest.mark.parametrize("name", sorted(set(AWKWARD) - UNUSABLE - {"no nodes"}))
def test_edges_and_scores_that_can_be_missing_are_shown(name):
    service, pair = DirectService(mine=AWKWARD[name]), "0.1" if len(AWKWARD[name]) > 1 else "0"
    for link in (
        {"measure": "betweenness", "on": "edges"},
        {"measure": "betweenness", "on": "edges", "select": pair},
        {"measure": "constraint", "select": "0"},
        {"mode": "compare", "left": "constraint", "middle": "core", "right": "clustering"},
    ):
        assert get_reply(service, graph="mine", view="centrality", **link)["status"] == "ready", link


def test_sampled_edge_betweenness_is_marked_as_an_estimate():
    link = {"view": "centrality", "measure": "betweenness", "on": "edges", SAMPLES.name: 16}
    text = render_text(DirectService(), graph="football", **link)
    assert "highest betweenness: about" in text and "at the edge where they are widest" in text
    assert "the true order could differ" in text


def test_the_distances_of_a_large_graph_are_marked_as_estimates():
    service = DirectService(mine=ec.load(nx.fast_gnp_random_graph(50_000, 8e-5, seed=0)))
    text = render_text(service, graph="mine", layout="circular")
    assert "Diameter ≥" in text and "Mean distance ≈" in text
