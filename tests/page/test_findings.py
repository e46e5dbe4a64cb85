"""A screen's text states only what its results support."""

import json

import networkx as nx
import pandas as pd
import pytest

import eigencut as ec
from eigencut.components.elements import iter_descendants
from tests.page.direct import DirectService, get_reply, get_text, render_text

DATED = pd.DataFrame(
    {
        "source": [*"aabc"],
        "target": [*"bbcd"],
        "weight": [1.5, 2, 1, 3],
        "date": pd.to_datetime(["2024-01-05", "2024-02-10", "2024-02-20", "2024-04-01"]),
    }
)


@pytest.fixture(scope="module")
def service():
    graphs = {
        "star": nx.star_graph(8),
        "complete": nx.complete_graph(7),
        "chain": nx.path_graph(4, nx.DiGraph),
        "women": nx.davis_southern_women_graph(),
        "dated": DATED,
    }
    return DirectService(**{name: ec.load(graph) for name, graph in graphs.items()})


def find_elements(service, tag, **link):
    work = get_reply(service, **link)["regions"]["work"]
    return [element for element in iter_descendants([work]) if element[0] == tag]


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ({"graph": "chain"}, "connected if direction is ignored"),
        ({"graph": "women"}, "The best connected is E8,"),
        ({"graph": "star", "view": "centrality"}, "Next: 8 nodes with 0.533 each."),
        ({"graph": "women", "view": "centrality"}, "Next: E9 (0.554)."),
        ({"graph": "star", "view": "partition", "rule": "local"}, "around 0 from the rest"),
        ({"graph": "complete", "view": "spectrum"}, "It is repeated"),
        ({"edits": '[["filter_core", 9]]', "filters": "analyze"}, "edits and filters leave no nodes"),
        ({"graph": "complete", "view": "spectrum", "matrix": "adjacency"}, "It is repeated"),
        ({"graph": "complete", "view": "spectrum", "matrix": "adjacency", "vector": 1}, "Its vector has"),
        ({"graph": "complete", "view": "clusters", "recipe": "leiden"}, "It holds 7 nodes."),
        (
            {"graph": "star", "view": "centrality", "mode": "compare", "middle": "core", "right": "core"},
            "only closeness tells the nodes apart",
        ),
    ],
)
def test_findings(service, link, expected):
    assert expected in render_text(service, **link)


def test_nodes_that_tie_share_a_rank(service):
    rows = find_elements(service, "tr", graph="star", view="centrality")[1:]
    assert [get_text(row[2]) for row in rows] == ["1"] + ["2"] * 8


def test_a_tie_among_estimates_is_attributed_to_sampling(service):
    link = {"graph": "complete", "view": "centrality", "samples": 4}
    text = render_text(service, **link)
    assert "by a rough estimate" in text and "The tie may come from sampling." in text
    assert "by a rough estimate" in render_text(service, **link, mode="compare", middle="harmonic")


def test_the_mode_column_is_the_truth_only_on_request(service):
    (column,) = service.graphs["women"].categories
    assert f"“{column}”" not in render_text(service, graph="women", view="partition")
    assert f"“{column}”" in render_text(service, graph="women", view="partition", column=column)
    assert f"Colored by {column}" in render_text(service, graph="women")


def test_node_color_overrides_the_views_color_column(service):
    regions = get_reply(service, node_color="(cluster)")["regions"]
    assert "Colored by" not in get_text(regions["work"])
    assert "as in Appearance" in get_text(regions["controls"])


def test_a_ranking_shortens_each_endpoint_of_an_edge(service):
    link = {"graph": "women", "view": "centrality", "measure": "betweenness", "on": "edges"}
    rows = find_elements(service, "tr", **link)[1:]
    assert rows and all(" – " in get_text(row[3]) for row in rows)


def test_a_long_networkx_call_is_collapsed(service):
    def is_collapsed(graph):
        details = find_elements(service, "details", graph=graph, view="centrality")
        return any("nx.closeness_centrality" in get_text(element) for element in details)

    assert is_collapsed("dated") and not is_collapsed("karate")


def test_a_filter_by_months_shows_its_first_and_last_day(service):
    edits = json.dumps([["filter_edges", "date", {"min": "2024-02", "max": "2024-02"}]])
    fields = (element[1] for element in find_elements(service, "input", graph="dated", edits=edits))
    assert [field["value"] for field in fields if field["type"] == "date"] == ["2024-02-01", "2024-02-29"]


def test_the_results_in_the_appearance_are_in_the_node_table(service):
    reply = get_reply(service, node_size="(betweenness)", node_color="(cluster)", node_label="(side)")
    assert {"betweenness", "cluster", "side"} <= {column["name"] for column in reply["columns"]}
