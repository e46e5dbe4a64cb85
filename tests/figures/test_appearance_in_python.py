"""`ec.figure` accepts every appearance option, and draws what a link specifies."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import eigencut as ec
from eigencut.components.export.figure import build_figure_arguments
from eigencut.components.figures.network.framing import build_group_labels, compute_frame
from eigencut.components.figures.scales import ColorScale
from eigencut.components.figures.scene import Groups
from eigencut.components.specs.context import RequestContext
from eigencut.components.theme import DARK, LIGHT
from eigencut.components.views.registry import resolve_view_spec
from tests.page.direct import DirectService, get_provenance, get_reply, render_text

LINKS = [
    {},
    {"node_color": "(edges)", "layout": "circular"},
    {"color": "(none)", "node_size": "(pagerank)", "edges": "false"},
    {"view": "centrality", "measure": "degree", "node_color": "(cluster)"},
    {"view": "centrality", "measure": "betweenness", "on": "edges"},
    {"view": "partition", "edits": '[["filter_core", 3]]'},
    {"view": "clusters", "k": 3, "edge_color": "(group)"},
    {"view": "clusters", "paint": "truth", "edge_width": "(betweenness)"},
    {"view": "clusters", "k": 3, "paint": "truth", "against": "recipe=leiden"},
    {"view": "graph", "node_color": "(side)", "place": 5},
    {"view": "spectrum", "vector": 3, "node_color": "club"},
    {"map": "true", "opened": 1, "node_size": "gone"},
]


@pytest.fixture(scope="module")
def karate():
    return ec.load("karate")


@pytest.fixture(scope="module")
def service():
    return DirectService()


def build_node_table(figure):
    """A row per drawn node."""
    traces = [item for item in figure.data if item.text is not None and "open" not in str(item.marker.symbol)]
    columns = [{"group": item.name, "size": item.marker.size, "x": item.x, "y": item.y} for item in traces]
    return pd.concat(pd.DataFrame(table, item.text) for table, item in zip(columns, traces, strict=True))


def get_legend(figure):
    return [trace.name for trace in figure.data if trace.showlegend]


def test_color_by_cluster_and_size_by_centrality(karate):
    labels, scores = ec.cluster(karate, 3).labels, ec.centrality(karate, "betweenness").values
    figure = ec.figure(karate, color=labels, size=scores.sample(frac=1, random_state=0))
    actual = build_node_table(figure).loc[karate.nodes]
    assert (actual["group"].str[-1].astype(int) == labels).all()
    assert (np.diff(actual["size"].iloc[np.argsort(scores.to_numpy())]) >= 0).all()
    assert actual["size"].max() > 2 * actual["size"].min()


def test_custom_positions_moved_nodes_and_zoom(karate):
    positions = nx.circular_layout(karate.nodes[::-1].tolist())
    figure = ec.figure(karate, positions, moved={"5": (3, 4)}, zoom=(3, 4, 2))
    expected = [(3, 4) if node == "5" else positions[node] for node in karate.nodes]
    np.testing.assert_allclose(build_node_table(figure).loc[karate.nodes, ["x", "y"]], expected, atol=1e-6)
    assert [np.mean(figure.layout[axis].range) for axis in ("xaxis", "yaxis")] == pytest.approx([3, 4])


def test_hiding_edges_does_not_change_the_layout():
    edges = pd.DataFrame({"source": list("abca"), "target": list("bcdd"), "weight": [1, 2, 3, 9]})
    graph = ec.load(edges.assign(year=[2001, 2002, 2003, 2004]))
    nodes = build_node_table(ec.figure(graph, hide=[["filter_edges", "year", {"min": 2002}]]))
    np.testing.assert_allclose(nodes[["x", "y"]], ec.layout(graph).values.loc[nodes.index], atol=1e-5)


def test_edge_columns_negative_edges_and_two_modes():
    edges = pd.DataFrame(
        {"source": list("aabb"), "target": list("xyxz"), "weight": [1, -2, 3, 9], "kind": list("ppqq")}
    )
    nodes = pd.DataFrame({"id": list("abxyz"), "mode": ["person"] * 2 + ["event"] * 3})
    figure = ec.figure(ec.load(edges, nodes=nodes), "circular", edge_color="kind", color="(none)")
    assert {"p", "q", "negative (1)", "weight 9", "person", "event"} <= set(get_legend(figure))
    lines = [trace for trace in figure.data if trace.mode == "lines" and trace.x[0] is not None]
    assert len({trace.line.width for trace in lines}) == 4
    assert sum(bool(trace.line.dash) for trace in lines) == 1
    [nodes] = [trace for trace in figure.data if trace.text is not None]
    assert sorted(nodes.text[nodes.marker.symbol == "square"]) == ["a", "b"]


def test_dates_and_years_are_formatted_in_scales():
    edges = pd.DataFrame({"source": list("abc"), "target": list("bcd"), "year": [1998, 2004, 2019]})
    edges["day"] = pd.to_datetime(["1969-07-20", None, "2020-02-29"])
    graph = ec.load(edges, source_column="source", target_column="target")
    figure = ec.figure(graph, edge_color="day", edge_width=edges["year"])
    assert {"year 1998", "year 2019"} <= set(get_legend(figure))
    assert [text.text for text in figure.layout.annotations[:2]] == ["day: 1969-07-20", "2020-02-29"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"color": "clubs"}, "no node column “clubs”. It has club"),
        ({"size": "club"}, "needs numbers"),
        ({"color": [1, 2]}, "each of the 34 nodes"),
        ({"edge_width": [1, 2]}, "each of the 78 edges"),
        ({"layout": {"0": (0, 0)}}, "two finite numbers for each"),
        ({"moved": {"zero": (0, 0)}}, "no node"),
        ({"palette": ["red", "blue"]}, "written like"),
        ({"plot_area": (6, 6, 420, 380), "width": 400}, "plot_area must be .* within 400 × 560"),
        ({"plot_area": (6, 6, 420)}, "plot_area must be"),
        ({"stretch": 0.5}, "stretch must be at least 1"),
    ],
)
def test_an_invalid_argument_raises_a_specific_error(karate, arguments, message):
    with pytest.raises(ec.EigencutError, match=message):
        ec.figure(karate, **arguments)


@pytest.mark.parametrize(
    "link", [{"node_color": "gone"}, {"node_size": "club"}, {"moved": '{"0": 1}'}, {"edge_color": "(x)"}]
)
def test_a_bad_link_shows_the_network_and_a_warning(service, link):
    assert get_reply(service, **link)["status"] == "ready"
    assert any(text in render_text(service, **link) for text in ("is not shown", "cannot be read"))


def find_network(tree):
    if isinstance(tree, list):
        figures = [tree[1]["figure"]] if tree[1].get("name") == "network-0" else map(find_network, tree[2:])
        return next(filter(None, figures), None)
    return None


@pytest.mark.parametrize("link", LINKS, ids=json.dumps)
def test_the_scripts_figure_matches_the_page(service, link):
    link = {name: str(value) for name, value in link.items()} | {"moved": '{"3": [9, 9]}'}
    variables = {}
    exec(get_provenance(RequestContext(service, link))["script"], variables)
    figure = variables["figure"]
    page = find_network(get_reply(service, **link)["regions"]["work"])

    def collect_styles(traces):
        for trace in (trace for trace in traces if len(trace.get("x", "ab"))):
            style = trace.get("marker") or trace["line"]
            yield trace["name"], str(style.get("colorscale") or style["color"]), style.get("width")

    actual = [item.to_plotly_json() for item in figure.data if not len(item.x) or item.x[0] is not None]
    expected = [item for item in page["data"] if item["meta"].get("members", {}).get("bdata") != ""]
    expected_styles = {style for style in collect_styles(expected) if style[0] != "most stretched"}
    assert set(collect_styles(actual)) == expected_styles
    if "3" in build_node_table(figure).index:
        assert tuple(build_node_table(figure).loc["3", ["x", "y"]]) == (9, 9)


def test_a_selection_is_ringed(service):
    context = RequestContext(service, {"select": "0.33"})
    assert build_figure_arguments(context, resolve_view_spec(context))["rings"] == {"selected": ["0", "33"]}


def test_only_heavy_tails_get_a_log_scale():
    rng = np.random.default_rng(0)
    heavy = rng.pareto(1.2, 5000)
    assert not ColorScale.from_values(rng.normal(10, 1, 5000)).log
    assert not ColorScale.from_values(heavy[:100]).log
    assert 0.1 < np.quantile(ColorScale.from_values(heavy).normalize(heavy), 0.9) < 0.5


@pytest.mark.parametrize("style", [LIGHT, DARK])
def test_the_largest_groups_have_colors_of_their_own_and_the_rest_are_gray(style):
    colors = style.assign_colors(np.arange(40))
    assert len({*colors[-16:], style.other}) == 17 and set(colors[:-16]) == {style.other}


def test_clusters_past_the_palette_take_tints_and_share_one_entry_of_the_legend():
    cliques = ec.load(nx.ring_of_cliques(40, 5))
    figure = ec.figure(cliques, color=np.arange(200) // 5)
    traces = [trace for trace in figure.data if trace.mode == "markers" and len(trace.x) > 1]
    assert {trace.marker.color for trace in traces} == {*LIGHT.groups, *LIGHT.tints}
    assert [trace.name for trace in traces if trace.showlegend][16:] == ["24 smaller groups"]


def test_the_frame_excludes_only_outliers():
    points = np.random.default_rng(0).random((2000, 2))
    np.testing.assert_allclose(compute_frame(points), [[0, 1], [0, 1]], atol=0.01)
    points[:3] = 50
    np.testing.assert_allclose(compute_frame(points), [[0, 1], [0, 1]], atol=0.1)


def test_only_spatially_concentrated_groups_are_labeled():
    rng = np.random.default_rng(0)
    codes = np.repeat(np.arange(6), 300)
    points = rng.normal(size=(1800, 2)) + 10 * np.minimum(codes, 2)[:, None]
    names = build_group_labels(LIGHT, Groups(codes, list("abcdef")), points)
    assert {name["text"]: codes[name["node"]] for name in names} == {"a": 0, "b": 1}


def test_a_map_has_the_edges_between_groups():
    graph = ec.load(nx.ring_of_cliques(20, 4))
    figure = ec.figure(graph, "circular", color=np.arange(80) // 4, map=True)
    assert len(build_node_table(figure)) == 20 and len(figure.data[0].x) == 3 * 20
