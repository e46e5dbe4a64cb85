import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from lxml import html

import eigencut as ec
from eigencut.analysis.centrality import MEASURES
from eigencut.analysis.cuts import RULES
from eigencut.analysis.layouts import LAYOUTS
from eigencut.components.figures.base import escape_text

MARKUP = "<img src=x> $a$"
RESULTS = {
    **{item.name: lambda g, name=item.name: ec.centrality(g, name) for item in MEASURES},
    **{item.name: lambda g, name=item.name: ec.partition(g, name) for item in RULES},
    **{item.name: lambda g, name=item.name: ec.layout(g, name) for item in LAYOUTS if item.name != "file"},
    "graph": lambda g: g,
    "cluster": lambda g: ec.cluster(g, 2),
    "louvain": ec.louvain,
    "explain": lambda g: ec.explain(g, measure="betweenness", node="2"),
    "drawn": lambda g: ec.score_cut(g, np.arange(len(g)) % 2),
}
CHARTS = {
    "spectrum": (ec.spectrum, lambda result: result.values),
    "curve": (lambda g: ec.ari_curve(g, "club", dimensions=3), lambda result: result.values),
    "sweep": (ec.sweep, lambda result: result.ratio),
}


@pytest.fixture(scope="module")
def karate():
    return ec.load("karate")


def get_node_positions(figure):
    """Each drawn node's coordinates, by name."""
    traces = [trace for trace in figure.data if trace.mode == "markers" and trace.text is not None]
    return {name: (x, y) for item in traces for name, x, y in zip(item.text, item.x, item.y, strict=True)}


@pytest.mark.parametrize("name", RESULTS)
def test_a_figure_draws_every_node_and_edge_at_its_position(karate, name):
    result = RESULTS[name](karate)
    figure = ec.figure(result)
    expected = ec.layout(karate, name if name in LAYOUTS.selector.choices else "spring").values
    positions = get_node_positions(figure)
    np.testing.assert_allclose([positions[node] for node in karate.nodes], expected, rtol=1e-6, atol=1e-6)
    np.testing.assert_allclose(figure.data[0].x[::3], expected["x"].iloc[karate.edges.source], atol=1e-5)
    assert figure.layout.title.text
    assert len(repr(result)) < 200
    assert "karate" in result._repr_html_()


@pytest.mark.parametrize("name", CHARTS)
def test_a_chart_plots_the_values(karate, name):
    compute, values = CHARTS[name]
    result = compute(karate)
    assert list(values(result)) in [list(trace.y) for trace in ec.figure(result).data]
    assert len(repr(result)) < 200
    assert "karate" in result._repr_html_()


def test_colors_are_the_values(karate):
    scores, eigen = ec.centrality(karate, "betweenness"), ec.spectrum(karate, 4)
    vector = pd.Series(eigen.vectors[:, 2], karate.nodes)
    for figure, values in [(ec.figure(scores), scores.values), (ec.figure(eigen, vector=3), vector)]:
        trace = figure.data[1]
        np.testing.assert_array_equal(trace.marker.color, values[list(trace.text)])


def test_a_cut_shows_its_edges_and_sides(karate):
    cut = ec.partition(karate, "ratio")
    sizes = {trace.name: len(trace.x) for trace in ec.figure(cut).data}
    assert (sizes["cut edge"], sizes["side A"], sizes["side B"]) == (3 * cut.cut, *cut.sizes)


def test_arcs_have_arrowheads_and_large_graphs_use_webgl():
    arcs = ec.load(pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"]}), directed=True)
    assert [len(trace.x) for trace in ec.figure(arcs).data if trace.marker.symbol == "arrow"] == [2]
    figure = ec.figure(ec.partition(ec.generate("path", size=500), "mincut"), "circular")
    assert {trace.type for trace in figure.data} == {"scattergl"}
    assert len(get_node_positions(figure)) == 500


def test_a_figure_rejects_a_series_and_an_out_of_range_vector(karate):
    with pytest.raises(ec.EigencutError, match="whole result"):
        ec.figure(ec.centrality(karate).values)
    with pytest.raises(ec.EigencutError, match="from 1 up to 4"):
        ec.figure(ec.spectrum(karate, 4), vector=5)


def test_markup_in_names_is_escaped():
    assert escape_text("<a> & $x$ 5%") == "&lt;a&gt; &amp; &#36;x&#36; 5&#37;"
    edges = pd.DataFrame({"source": [MARKUP, "b"], "target": ["b", "c"]})
    graph = ec.load(edges, nodes=pd.DataFrame({"id": [MARKUP, "b", "c"], f"{MARKUP}!": [MARKUP, "x", "x"]}))
    for subject in (graph, ec.centrality(graph), ec.partition(graph, "st", source=MARKUP, target="c")):
        page = html.fromstring(subject._repr_html_())
        assert MARKUP in page.text_content()
        assert not page.xpath("//img")
        assert "&lt;img src=x&gt; &#36;a&#36;" in get_node_positions(ec.figure(subject))


def test_a_summary_ranks_and_is_short(karate):
    page = html.fromstring(ec.centrality(karate, "betweenness")._repr_html_())
    assert page.xpath("//tbody/tr/th/text()")[:3] == ["0", "33", "32"]
    assert "and 24 more rows" in page.text_content()


def test_a_figure_needs_no_dash():
    code = (
        "import sys, eigencut as ec; ec.figure(ec.load('karate')); print({'dash', 'flask'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True, timeout=120).strip() == "set()"
